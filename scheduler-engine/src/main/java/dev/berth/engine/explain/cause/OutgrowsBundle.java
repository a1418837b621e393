package dev.berth.engine.explain.cause;

import static dev.berth.engine.wording.Words.code;
import static dev.berth.engine.wording.Words.codes;

import dev.berth.engine.cluster.Resources;
import dev.berth.engine.collect.Lists;
import dev.berth.engine.explain.evidence.FindingPhrases;
import dev.berth.engine.explain.evidence.PlanEvidence;
import dev.berth.engine.explain.evidence.SelectorRemedies;
import dev.berth.engine.finding.Finding;
import dev.berth.engine.finding.FindingSummary;
import dev.berth.engine.finding.Remedy;
import dev.berth.engine.finding.RuleId;
import dev.berth.engine.input.Quantity;
import dev.berth.engine.label.Selector;
import dev.berth.engine.origin.Field;
import dev.berth.engine.origin.Origin;
import dev.berth.engine.origin.SourceChange;
import dev.berth.engine.plan.UnitPlacements;
import dev.berth.engine.plan.WorkloadOutcome;
import dev.berth.engine.workload.Demand;
import dev.berth.engine.workload.Workload;
import java.util.Arrays;
import java.util.Comparator;
import java.util.List;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/** Work inside a placement group that its bundles cannot hold. It never leaves the group, however idle the cluster is. */
final class OutgrowsBundle {
    private OutgrowsBundle() {}

    static Finding find(PlanEvidence evidence, WorkloadOutcome outcome, Demand.Inside inside, WorkloadOutcome group) {
        Workload workload = outcome.workload();
        Origin at = workload.origin().place(Field.SCHEDULING_STRATEGY);
        Selector selector = inside.singles().selectors().get(0);
        if (group.units()
                .distinctNodes()
                .noneMatch(node -> inside.singles().selectors().stream()
                        .anyMatch(evidence.fleet().node(node)::passes))) {
            return RuleId.NO_MATCH
                    .error(
                            at,
                            FindingPhrases.cannotRun(workload) + "no node of its group " + code(group.name())
                                    + " matches "
                                    + code(selector)
                                    + ", and its selector does not steer the group.")
                    .summarisedAs(FindingSummary.of("No node of its group matches its selector")
                            .codes("Wants", selector.clauses())
                            .fact("Group", code(group.name()))
                            .advising("Its selector does not steer the group."))
                    .adding("Put it in the group's `bundle_label_selector`.")
                    .curedBy(SelectorRemedies.select("Select on the bundles too", group.workload(), selector.toMap()));
        }
        List<Resources> bundles = group.workload().bundles();
        Resources need = inside.singles().required();
        int[] left = IntStream.range(0, outcome.units().size())
                .filter(unit -> outcome.units().node(unit) == UnitPlacements.NOWHERE)
                .toArray();
        int index = inside.bundleOf(left[0]);
        List<WorkloadOutcome> members = evidence.plan.outcomes().stream()
                .filter(other -> other.workload().demand() instanceof Demand.Inside theirs
                        && theirs.group().equals(group.name())
                        && !other.ended()
                        && other.units().placed() > 0
                        && (index < 0
                                || theirs.bundles().isEmpty()
                                || theirs.bundles().contains(index)))
                .toList();
        String where = index < 0 || index >= bundles.size()
                ? (bundles.size() == 1
                        ? "the one bundle of " + code(group.name()) + " (" + bundles.get(0) + ") does not have"
                        : "no bundle of " + code(group.name()) + " has")
                : "bundle " + index + " of " + code(group.name()) + " (" + bundles.get(index) + ") does not have";
        String holders = members.isEmpty()
                ? ""
                : " It is held by "
                        + codes(members.stream().map(WorkloadOutcome::name).toList(), 4) + ".";
        String name = need.amounts().keySet().stream()
                .max(Comparator.comparing(Resources.DEVICES::contains))
                .orElse(Resources.CPU);
        double free = evidence.fleet().alive().stream()
                .mapToDouble(node -> evidence.fleet().free(node, name))
                .sum();
        Finding finding = RuleId.OUTGROWS_BUNDLE
                .error(
                        at,
                        code(workload.name()) + " hangs: it needs " + need + ", and " + where + " that left." + holders
                                + " The " + Resources.describe(name, free)
                                + " free outside the group are of no use to it.")
                .summarisedAs(FindingSummary.of("It hangs: its group's bundles have too little left")
                        .fact("Needs", need)
                        .fact("Group", code(group.name()))
                        .fact(
                                "Bundle",
                                index >= 0 && index < bundles.size()
                                        ? "number " + index + ", of " + bundles.get(index)
                                        : bundles.size() == 1
                                                ? "one, of " + bundles.get(0)
                                                : "any of " + bundles.size())
                        .codes("Held by", Lists.map(members, WorkloadOutcome::name))
                        .fact("Outside", Resources.describe(name, free) + " free, of no use to it"))
                .adding("Enlarge the bundle, add one, or leave the group.");
        int target = index >= 0
                ? index
                : IntStream.range(0, bundles.size())
                        .filter(each -> bundles.get(each).covers(need))
                        .findFirst()
                        .orElse(0);
        long more = inside.singles().takeTurns()
                ? 1
                : Arrays.stream(left)
                        .filter(unit -> inside.bundleOf(unit) == index)
                        .count();
        return finding.curedBy(enlarge(group.workload(), target, need.times((int) more)))
                .curedBy("Leave the group", new SourceChange.Remove(at));
    }

    private static Remedy enlarge(Workload group, int index, Resources by) {
        Resources larger =
                index < group.bundles().size() ? group.bundles().get(index).plus(by) : by;
        Stream<SourceChange> changes = by.amounts().keySet().stream()
                .flatMap(name -> group.origin().field(Field.BUNDLES, String.valueOf(index), name).stream()
                        .map(at -> new SourceChange.Replace(at, Quantity.plain(larger.get(name)))));
        return new Remedy("Enlarge bundle " + index + " of " + group.name() + " to " + larger, changes.toList());
    }
}
