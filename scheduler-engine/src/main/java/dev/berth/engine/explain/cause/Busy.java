package dev.berth.engine.explain.cause;

import static dev.berth.engine.wording.Words.code;
import static dev.berth.engine.wording.Words.codes;

import dev.berth.engine.cluster.Resources;
import dev.berth.engine.explain.evidence.FindingPhrases;
import dev.berth.engine.explain.evidence.PlanEvidence;
import dev.berth.engine.explain.evidence.ResourceShortage;
import dev.berth.engine.finding.Finding;
import dev.berth.engine.finding.FindingSummary;
import dev.berth.engine.finding.RuleId;
import dev.berth.engine.plan.WorkloadOutcome;
import dev.berth.engine.wording.Words;
import dev.berth.engine.workload.Bundle;
import dev.berth.engine.workload.Demand;
import dev.berth.engine.workload.Workload;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.function.Function;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** Work that fits once other work ends. */
final class Busy {
    private static final int MOST_HOLDERS = 4;

    private Busy() {}

    static Finding find(PlanEvidence evidence, WorkloadOutcome outcome) {
        Workload workload = outcome.workload();
        Bundle bundle = Stream.concat(
                        Stream.ofNullable(outcome.trace().stuck()),
                        workload.demand().allNeeds())
                .filter(need -> !evidence.fleet().feasible(need).isEmpty())
                .findFirst()
                .orElseThrow();
        ResourceShortage shortage = evidence.shortage(bundle);
        String name = shortage.resource();
        Optional<String> waited = workload.liveMetadata()
                .waited(evidence.cluster)
                .filter(time -> !time.isZero())
                .map(Words::duration);
        String start = code(workload.name())
                + waited.map(time -> " has waited " + time + ": ").orElse(" waits: ");
        Function<String, FindingSummary> because =
                cause -> FindingSummary.of(cause).fact("Waited", waited.orElse(""));
        if (name.startsWith(Resources.HIDDEN_PREFIX)) {
            String cap = "the nodes with room are at its `max_replicas_per_node`";
            return RuleId.BUSY
                    .error(workload.place(), start + cap + ".")
                    .summarisedAs(because.apply("It waits for a node without its replicas")
                            .fact("Limit", cap))
                    .adding("Raise that, or add nodes.");
        }
        if (workload.demand() instanceof Demand.Slices slices && bundle.equals(slices.head())) {
            String needs = Words.count(slices.slices(), "slice") + " of " + slices.shape();
            List<String> rivals = rivals(evidence, outcome, slices);
            return RuleId.BUSY
                    .error(
                            workload.place(),
                            start + "it needs " + needs + ", and the head resources of all " + shortage.nodes()
                                    + " are taken" + (rivals.isEmpty() ? "" : ", by " + codes(rivals, MOST_HOLDERS))
                                    + ".")
                    .summarisedAs(because.apply("It waits for a free slice")
                            .fact("Needs", needs)
                            .fact("Taken", "the head resources of all " + shortage.nodes())
                            .codes("Held by", rivals))
                    .adding("End a reservation, or add a slice.");
        }
        int left = outcome.units().size() - outcome.units().placed();
        String each = Resources.describe(name, bundle.resources().get(name));
        String need = left == 1
                ? "its " + (outcome.units().size() == 1 ? "" : "last ")
                        + workload.spec().unit() + " needs " + each
                : left + (left < outcome.units().size() ? " more " : " ")
                        + workload.spec().unit() + "s need up to " + each + " each";
        if (workload.demand() instanceof Demand.Gangs gangs
                && gangs.primary().needs().size() > 1
                && gangs.primary().bundles().contains(bundle)) {
            need = "the group is stuck on bundle " + gangs.primary().bundles().indexOf(bundle) + " ("
                    + bundle.resources() + "), which needs " + each;
        }
        String only = code(evidence.fleet()
                .node(evidence.fleet().feasible(bundle).nextSetBit(0))
                .shortName());
        String most = "at most " + Resources.format(name, shortage.mostFree()) + " on one";
        String room = shortage.nodes() == 1
                ? "the one node" + FindingPhrases.matching(bundle.selector()) + " that is large enough, " + only
                        + ", has " + Resources.format(name, shortage.free()) + " free"
                : "the " + shortage.nodes() + " nodes" + FindingPhrases.matching(bundle.selector())
                        + " that are large enough have " + Resources.format(name, shortage.free()) + " free, " + most;
        List<String> holders = holders(evidence, shortage, workload);
        return RuleId.BUSY
                .error(workload.place(), start + need + ", and " + room + ".")
                .adding(
                        holders.isEmpty()
                                ? ""
                                : "The " + name + " is held by " + Words.list(holders, holders.size()) + ".")
                .summarisedAs(because.apply("It waits for " + name + " that is in use")
                        .fact("Pending", need)
                        .codes("Matching", bundle.selector().clauses())
                        .fact(
                                "Large enough",
                                shortage.nodes() == 1 ? "only " + only : Words.count(shortage.nodes(), "node"))
                        .fact(
                                "Free there",
                                Resources.describe(name, shortage.free())
                                        + (shortage.nodes() == 1 || shortage.free() == 0 ? "" : ", " + most))
                        .facts("Held by", holders))
                .adding("It runs when that work ends, or with more nodes.");
    }

    private static List<String> rivals(PlanEvidence evidence, WorkloadOutcome outcome, Demand.Slices own) {
        return evidence.plan.outcomes().stream()
                .filter(other -> !other.name().equals(outcome.name())
                        && other.workload().demand() instanceof Demand.Slices slices
                        && slices.head().equals(own.head()))
                .map(WorkloadOutcome::name)
                .toList();
    }

    /** Such as {@code `Eval` of job `nightly` (8, for 6 hours)}. */
    private static String holder(PlanEvidence evidence, Workload holder, String amount) {
        String job = holder.job();
        return code(holder.name()) + (job == null ? "" : " of job " + code(job)) + " (" + amount
                + holder.liveMetadata()
                        .held(evidence.cluster)
                        .map(time -> ", for " + Words.duration(time))
                        .orElse("")
                + ")";
    }

    private static List<String> holders(PlanEvidence evidence, ResourceShortage shortage, Workload workload) {
        String name = shortage.resource();
        List<String> holders = shortage.holders().stream()
                .limit(MOST_HOLDERS)
                .map(entry -> {
                    String amount = Resources.format(name, entry.getValue());
                    return entry.getKey().equals(workload.name())
                            ? "its own earlier " + workload.spec().unit() + "s (" + amount + ")"
                            : holder(
                                    evidence,
                                    evidence.plan
                                            .outcome(entry.getKey())
                                            .orElseThrow()
                                            .workload(),
                                    amount);
                })
                .collect(Collectors.toCollection(ArrayList::new));
        if (shortage.holders().size() > MOST_HOLDERS) {
            holders.add(Words.count(shortage.holders().size() - MOST_HOLDERS, "more workload"));
        }
        if (Resources.fixed(shortage.unnamed()) > 0) {
            holders.add("work that is not listed here (" + Resources.format(name, shortage.unnamed()) + ")");
        }
        return holders;
    }
}
