package dev.berth.engine.explain.intent;

import static dev.berth.engine.wording.Words.code;
import static dev.berth.engine.wording.Words.codes;
import static java.util.Objects.requireNonNull;

import dev.berth.engine.cluster.RayNode;
import dev.berth.engine.cluster.Resources;
import dev.berth.engine.cluster.TpuSlice;
import dev.berth.engine.explain.evidence.PlanEvidence;
import dev.berth.engine.explain.evidence.SelectorRemedies;
import dev.berth.engine.finding.Finding;
import dev.berth.engine.finding.FindingSummary;
import dev.berth.engine.finding.Remedy;
import dev.berth.engine.finding.RuleId;
import dev.berth.engine.finding.Severity;
import dev.berth.engine.label.Labels;
import dev.berth.engine.origin.Field;
import dev.berth.engine.origin.Origin;
import dev.berth.engine.origin.SourceChange;
import dev.berth.engine.plan.UnitPlacements;
import dev.berth.engine.plan.WorkloadOutcome;
import dev.berth.engine.tpu.SliceShape;
import dev.berth.engine.wording.Words;
import dev.berth.engine.workload.Bundle;
import dev.berth.engine.workload.Demand;
import dev.berth.engine.workload.Gang;
import dev.berth.engine.workload.PlacementGroup;
import dev.berth.engine.workload.Workload;
import java.util.Arrays;
import java.util.BitSet;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/** A group whose TPU bundles land, or could land, on more slices than they need. */
final class SliceSplit {
    private static final int MOST_OFFERS = 3;

    private final PlanEvidence evidence;
    private final WorkloadOutcome outcome;
    private final Gang gang;
    private final TpuSlice first;
    private final int needed;

    private SliceSplit(PlanEvidence evidence, WorkloadOutcome outcome, Gang gang, TpuSlice first) {
        this.evidence = evidence;
        this.outcome = outcome;
        this.gang = gang;
        this.first = first;
        needed = (int) Math.ceil(tpuBundles()
                        .mapToDouble(bundle -> bundle.resources().get(Resources.TPU))
                        .sum()
                / ((double) first.hostsNeeded() * first.chipsPerHost()));
    }

    static Optional<Finding> find(PlanEvidence evidence, WorkloadOutcome outcome) {
        if (!(outcome.workload().demand() instanceof Demand.Gangs gangs)) {
            return Optional.empty();
        }
        Finding possible = null;
        for (WorkloadOutcome.Span group : outcome.groups()) {
            List<RayNode> hosts = group.units()
                    .filter(unit -> outcome.units().node(unit) != UnitPlacements.NOWHERE
                            && outcome.held(unit).get(Resources.TPU) > 0)
                    .map(outcome.units()::node)
                    .distinct()
                    .mapToObj(evidence.fleet()::node)
                    .filter(node -> node.slice() != null)
                    .toList();
            TpuSlice first =
                    hosts.size() < 2 ? null : evidence.slices().get(hosts.get(0).slice());
            if (first == null || first.hostsNeeded() < 2) {
                continue;
            }
            SliceSplit split = new SliceSplit(
                    evidence, outcome, gangs.choices().get(outcome.units().fallback(group.first())), first);
            if (split.tpuBundles().allMatch(SliceSplit::isPinned)) {
                continue;
            }
            Set<String> used = hosts.stream()
                    .map(host -> requireNonNull(host.slice()))
                    .collect(Collectors.toCollection(LinkedHashSet::new));
            if (used.size() > split.needed) {
                return Optional.of(split.finding(
                        Severity.ERROR,
                        " lands on " + used.size() + " slices, " + codes(used, 4) + ", with no fast link between them; "
                                + split.needed + " would hold it.",
                        used));
            }
            if (possible == null && split.reachable().limit(split.needed + 1L).count() > split.needed) {
                possible = split.finding(
                        Severity.WARNING,
                        " is whole on " + codes(used, 3)
                                + " in this plan, but other slices match too, and Ray may split it across them.",
                        used);
            }
        }
        return Optional.ofNullable(possible);
    }

    private static boolean isPinned(Bundle bundle) {
        return bundle.selector().clauses().stream()
                .anyMatch(clause ->
                        (clause.key().equals(Labels.SLICE_NAME) || clause.key().equals(Labels.NODE_ID))
                                && !clause.negated()
                                && clause.values().size() == 1);
    }

    private Stream<Bundle> tpuBundles() {
        return gang.bundles().stream().filter(bundle -> bundle.resources().get(Resources.TPU) > 0);
    }

    private Stream<String> reachable() {
        BitSet nodes = evidence.fleet()
                .feasible(tpuBundles()
                        .filter(bundle -> !isPinned(bundle))
                        .findFirst()
                        .orElseThrow());
        return nodes.stream()
                .mapToObj(evidence.fleet()::node)
                .filter(node -> node.slice() != null)
                .map(node -> requireNonNull(node.slice()))
                .distinct();
    }

    private Finding finding(Severity severity, String what, Set<String> used) {
        Workload workload = outcome.workload();
        Origin at = tpuBundles()
                .flatMap(bundle -> bundle.selector().clauses().stream())
                .findFirst()
                .map(workload::placeOf)
                .orElse(workload.origin().place(Field.BUNDLES));
        Finding finding = RuleId.SLICE_SPLIT
                .finding(severity, at, code(workload.name()) + what)
                .summarisedAs(FindingSummary.of(
                                severity == Severity.ERROR
                                        ? "It is split across slices, with no fast link between them"
                                        : "It is whole in this plan, but Ray may split it")
                        .codes("Lands on", used)
                        .fact("Needs", Words.count(needed, "slice"))
                        .fact("Selector", severity == Severity.ERROR ? "" : "other slices match too"))
                .adding("A topology label names a shape, not a slice: pin a free slice by " + code(Labels.SLICE_NAME)
                        + ", or reserve one with `tpu_slice`.");
        List<String> free = severity == Severity.WARNING
                ? List.copyOf(used)
                : reachable()
                        .filter(this::isFreeOfOthers)
                        .limit((long) MOST_OFFERS * needed)
                        .toList();
        for (int from = 0; from + needed <= free.size(); from += needed) {
            finding = finding.curedBy(pin(free.subList(from, from + needed)));
        }
        return workload.spec() instanceof PlacementGroup && gang.needs().size() == 1
                ? finding.curedBy(first.shape().map(this::reserve).stream().toList())
                : finding;
    }

    private boolean isFreeOfOthers(String name) {
        TpuSlice slice = requireNonNull(evidence.slices().get(name));
        double room = slice.hosts().stream()
                .mapToInt(host -> evidence.fleet().number(host.id()))
                .mapToDouble(node -> evidence.fleet().free(node, Resources.TPU)
                        + evidence.plan.tenants(node).stream()
                                .filter(tenant -> tenant.outcome().name().equals(outcome.name()))
                                .mapToDouble(tenant -> tenant.held().get(Resources.TPU))
                                .sum())
                .sum();
        return room * needed
                >= tpuBundles()
                        .mapToDouble(bundle -> bundle.resources().get(Resources.TPU))
                        .sum();
    }

    private Remedy pin(List<String> slices) {
        int[] onTpus = IntStream.range(0, gang.bundles().size())
                .filter(at -> gang.bundles().get(at).resources().get(Resources.TPU) > 0)
                .toArray();
        return SelectorRemedies.select("Pin to " + Words.list(slices, 3), outcome.workload(), at -> {
            int position = Arrays.binarySearch(onTpus, at);
            return position < 0
                    ? Map.of()
                    : Map.of(Labels.SLICE_NAME, slices.get(position * slices.size() / onTpus.length));
        });
    }

    private Remedy reserve(SliceShape shape) {
        Map<String, Object> arguments = new LinkedHashMap<>(Map.of("kind", "tpu_slice"));
        arguments.put("topology", shape.topology().toString());
        arguments.put("accelerator_version", shape.generation().version());
        if (needed > 1) {
            arguments.put("num_slices", needed);
        }
        arguments.put("resources_per_bundle", gang.bundles().get(0).resources().toMap());
        List<Field> dropped = List.of(Field.BUNDLES, Field.STRATEGY, Field.BUNDLE_LABEL_SELECTOR);
        return new Remedy(
                "Reserve " + Words.count(needed, "whole slice") + " with tpu_slice",
                new SourceChange.Rewrite(outcome.workload().origin(), dropped, arguments));
    }
}
