package dev.berth.engine.explain;

import dev.berth.engine.cluster.Cluster;
import dev.berth.engine.label.Selector;
import dev.berth.engine.plan.Outcome;
import dev.berth.engine.plan.Status;
import dev.berth.engine.plan.Unseen;
import dev.berth.engine.workload.Bundle;
import dev.berth.engine.workload.Demand;
import dev.berth.engine.workload.Workload;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Finds why a workload does not run: the first rule that holds is the cause, and the later ones would be its consequences. */
final class Causes {
    private Causes() {}

    static List<Finding> find(Evidence evidence, Outcome outcome) {
        Workload workload = outcome.workload();
        Optional<Finding> outOfSight = outOfSight(evidence.cluster, workload, outcome.unseen());
        if (outOfSight.isPresent()) {
            return List.of(outOfSight.get());
        }
        if (outcome.status() == Status.WAITING && !outcome.strandsActor()) {
            Optional<Finding> exact = GpuFragments.find(outcome).or(() -> GreedyMiss.find(evidence, outcome));
            return exact.map(List::of)
                    .orElseGet(() -> Stream.concat(
                                    Stream.of(Busy.find(evidence, outcome)), scaleUpBlocker(evidence, outcome).stream())
                            .toList());
        }
        // These have an error of their own from a rule that applies to running work too.
        if (outcome.strandsActor()
                || RequestReplaced.find(evidence.plan.scenario(), workload, false)
                        .isPresent()
                || isMisread(workload)) {
            return List.of();
        }
        return List.of(TpuHostSize.find(evidence.catalog, workload)
                .or(() -> obstacle(evidence.catalog, workload))
                .or(() -> GpuFragments.find(outcome))
                .or(() -> GreedyMiss.find(evidence, outcome))
                .or(() -> scaleUpBlocker(evidence, outcome))
                .orElseGet(() -> NotEnoughNodes.find(evidence, outcome)));
    }

    /** What makes every other cause moot, or unknowable. */
    static Optional<Finding> outOfSight(Cluster cluster, Workload workload, @Nullable Unseen unseen) {
        return Suspended.find(cluster, workload)
                .or(() -> Optional.ofNullable(unseen)
                        .map(room -> room.node() == null
                                ? IncompleteSnapshot.hides(workload)
                                : UnknownResources.hides(workload, room.node(), room.resource())));
    }

    static boolean isMisread(Workload workload) {
        return workload.clauses().stream()
                .anyMatch(clause ->
                        (SelectorSpace.isMisread(clause) && !workload.ignore().contains(Rule.SELECTOR_SPACE.id()))
                                || YamlTyping.isMistyped(clause));
    }

    /** What keeps every choice of a workload from any node that exists or could. It needs no placement. */
    static Optional<Finding> obstacle(Catalog catalog, Workload workload) {
        List<List<Bundle>> choices = workload.demand().needs();
        if (workload.demand().units() == 0 && !(workload.demand() instanceof Demand.Floor)) {
            return Optional.empty();
        }
        if (choices.stream().anyMatch(needs -> needs.stream().allMatch(catalog::anyHolds))) {
            return Optional.empty();
        }
        Bundle need = choices.get(0).stream()
                .filter(each -> !catalog.anyHolds(each))
                .findFirst()
                .orElseThrow();
        if (!catalog.anyMatches(Selector.ANY)) {
            return Optional.of(
                    Rule.NOT_ENOUGH_NODES.error(
                            workload.place(),
                            Phrases.cannotRun(workload)
                                    + "there is no node and no node type. Give a manifest, a snapshot or a `cluster` along with the workloads."));
        }
        return UndeclaredLabel.inNodeSelector(catalog, workload, need.selector())
                .or(() -> NoMatch.find(catalog, workload, need.selector()))
                .or(() -> ConflictingClauses.find(catalog, workload, need.selector()))
                .or(() -> TooBig.find(catalog, workload, need))
                .map(finding -> finding.adding(choices.size() == 1 ? "" : "No fallback finds a node either."));
    }

    private static Optional<Finding> scaleUpBlocker(Evidence evidence, Outcome outcome) {
        if (!evidence.scales() || evidence.catalog.types().isEmpty()) {
            return Optional.empty();
        }
        return UndeclaredLabel.find(evidence, outcome)
                .or(() -> FallbackNoScaleUp.find(evidence, outcome))
                .or(() -> {
                    Map<String, Integer> wanted = evidence.wanted(outcome);
                    return MaxWorkers.find(evidence, outcome, wanted)
                            .or(() -> PartialReplica.find(evidence, outcome, wanted));
                });
    }
}
