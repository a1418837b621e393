package dev.berth.engine.explain.cause;

import static dev.berth.engine.wording.Words.code;

import dev.berth.engine.cluster.Cluster;
import dev.berth.engine.cluster.UnknownFields;
import dev.berth.engine.compatibility.FeatureUses;
import dev.berth.engine.compatibility.RelevantFeatures;
import dev.berth.engine.explain.evidence.FindingPhrases;
import dev.berth.engine.explain.evidence.NodeCatalog;
import dev.berth.engine.explain.evidence.PlanEvidence;
import dev.berth.engine.finding.Finding;
import dev.berth.engine.finding.FindingSummary;
import dev.berth.engine.finding.RuleId;
import dev.berth.engine.label.Clause;
import dev.berth.engine.label.Selector;
import dev.berth.engine.plan.PossibleUnseenRoom;
import dev.berth.engine.plan.WorkloadOutcome;
import dev.berth.engine.plan.WorkloadStatus;
import dev.berth.engine.workload.Bundle;
import dev.berth.engine.workload.Demand;
import dev.berth.engine.workload.Workload;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Supplier;
import java.util.stream.Stream;

/** Finds why a workload does not run: the first rule that holds is the cause, and the later ones would be its consequences. */
public final class Causes {
    private Causes() {}

    /** Why a workload does not run; or, if it does, why it will not scale up. */
    public static List<Finding> of(PlanEvidence evidence, WorkloadOutcome outcome) {
        Optional<Finding> replaced = RequestReplaced.find(
                evidence.plan.scenario(), outcome.workload(), outcome.status().runs());
        Stream<Finding> causes = outcome.status().runs()
                ? UndeclaredLabel.find(evidence, outcome).filter(cause -> !isUnseen(evidence, outcome)).stream()
                : replaced.isPresent()
                        ? Stream.empty()
                        : find(evidence, outcome).stream().map(cause -> hedged(evidence.cluster, cause));
        return Stream.concat(replaced.stream(), causes).toList();
    }

    /** The causes that need no placement. */
    public static List<Finding> evident(NodeCatalog catalog, Workload workload, Supplier<Optional<PossibleUnseenRoom>> unseen) {
        Cluster cluster = catalog.scenario().cluster();
        List<Finding> findings = new ArrayList<>();
        RequestReplaced.find(catalog.scenario(), workload, true).ifPresent(findings::add);
        if (!cluster.isEmpty()
                && !isMisread(workload)
                && !FeatureUses.isRefused(catalog.scenario().rules(), workload)) {
            Optional<Finding> cause = TpuHostSize.find(catalog, workload).or(() -> obstacle(catalog, workload));
            OutOfSight.find(
                            cluster,
                            workload,
                            cause.flatMap(found -> unseen.get()).orElse(null))
                    .or(() -> cause.map(found -> hedged(cluster, found)))
                    .ifPresent(findings::add);
        }
        return findings;
    }

    /** A finding with the remedies too that only a person should pick, which `berth fix` never applies. */
    public static Finding withChoices(NodeCatalog catalog, Finding finding) {
        return finding.rule() == RuleId.NO_MATCH && finding.remedies().isEmpty() && finding.workload() != null
                ? catalog.scenario()
                        .workload(finding.workload())
                        .map(workload -> finding.curedBy(NoMatch.choices(catalog, workload)))
                        .orElse(finding)
                : finding;
    }

    /** Unknown is not impossible. */
    private static Finding hedged(Cluster cluster, Finding cause) {
        return cause.adding(
                cluster.unknown().has(UnknownFields.NODE_TYPES)
                        ? "Scale-up is unknown: add the cluster's manifest to learn what could launch."
                        : "");
    }

    private static List<Finding> find(PlanEvidence evidence, WorkloadOutcome outcome) {
        Workload workload = outcome.workload();
        // What a release refuses or ignores has an error of its own.
        if (FeatureUses.isRefused(evidence.plan.scenario().rules(), workload)) {
            return List.of();
        }
        Optional<Finding> outOfSight = OutOfSight.find(evidence.cluster, workload, outcome.unseen());
        if (outOfSight.isPresent()) {
            return List.of(outOfSight.get());
        }
        if (workload.demand() instanceof Demand.Inside inside) {
            WorkloadOutcome group = evidence.plan.outcome(inside.group()).orElseThrow();
            RuleId cause = group.status().runs()
                    ? null
                    : find(evidence, group).stream()
                            .findFirst()
                            .map(Finding::rule)
                            .orElse(
                                    FeatureUses.isRefused(
                                                    evidence.plan.scenario().rules(), group.workload())
                                            ? RuleId.RAY_VERSION
                                            : RuleId.NOT_ENOUGH_NODES);
            return List.of(
                    cause == null
                            ? OutgrowsBundle.find(evidence, outcome, inside, group)
                            : cause.error(
                                            workload.place(),
                                            FindingPhrases.cannotRun(workload) + "its group " + code(group.name())
                                                    + " has no place.")
                                    .summarisedAs(FindingSummary.of("Its group has no place")
                                            .fact("Group", code(group.name())))
                                    .adding("Mend that first."));
        }
        Optional<Finding> noDomain = outcome.strandsActor() ? Optional.empty() : NoDomain.find(evidence, outcome);
        if (noDomain.isPresent()) {
            return List.of(noDomain.get());
        }
        if (outcome.status() == WorkloadStatus.WAITING && !outcome.strandsActor()) {
            Optional<Finding> exact = GpuFragments.find(outcome).or(() -> GreedyMiss.find(evidence, outcome));
            return exact.map(List::of)
                    .orElseGet(() -> Stream.of(
                                    Pinned.find(evidence, outcome),
                                    Optional.of(Starved.find(evidence, outcome)
                                            .orElseGet(() -> Busy.find(evidence, outcome))),
                                    scaleUpBlocker(evidence, outcome))
                            .flatMap(Optional::stream)
                            .toList());
        }
        // These have an error of their own from a rule that applies to running work too.
        if (outcome.strandsActor() || isMisread(workload)) {

            return List.of();
        }
        return TpuHostSize.find(evidence.catalog, workload)
                .or(() -> obstacle(evidence.catalog, workload))
                .or(() -> GpuFragments.find(outcome))
                .or(() -> GreedyMiss.find(evidence, outcome))
                .or(() -> Pinned.find(evidence, outcome))
                .or(() -> scaleUpBlocker(evidence, outcome))
                .or(() -> isUnseen(evidence, outcome)
                        ? Optional.empty()
                        : Optional.of(NotEnoughNodes.find(evidence, outcome)))
                .stream()
                .toList();
    }

    private static boolean isUnseen(PlanEvidence evidence, WorkloadOutcome outcome) {
        return RelevantFeatures.blindsAutoscaler(evidence.plan.scenario(), outcome.workload());
    }

    private static boolean isMisread(Workload workload) {
        return workload.isMistyped()
                || (!workload.ignore().contains(RuleId.SELECTOR_SPACE.id())
                        && workload.clauses().stream().anyMatch(Clause::isMisread));
    }

    /** What keeps every choice of a workload from any node that exists or could. It needs no placement. */
    private static Optional<Finding> obstacle(NodeCatalog catalog, Workload workload) {
        List<List<Bundle>> choices = workload.demand().needs();
        if (workload.demand().units() == 0 && !(workload.demand() instanceof Demand.ClusterResourceConstraint)) {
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
            return Optional.of(RuleId.NOT_ENOUGH_NODES
                    .error(workload.place(), FindingPhrases.cannotRun(workload) + "there is no node and no node type.")
                    .summarisedAs(FindingSummary.of("There is no node and no node type"))
                    .adding("Give a manifest, a snapshot or a `cluster` along with the workloads."));
        }
        return UndeclaredLabel.inKubernetes(catalog, workload, need.selector())
                .or(() -> NoMatch.find(catalog, workload, need.selector()))
                .or(() -> ConflictingClauses.find(catalog, workload, need.selector()))
                .or(() -> Pinned.toNothing(catalog, workload, need))
                .or(() -> Pinned.toTooSmall(catalog, workload, need))
                .or(() -> TooBig.find(catalog, workload, need))
                .map(finding -> finding.adding(choices.size() == 1 ? "" : "No fallback finds a node either."));
    }

    private static Optional<Finding> scaleUpBlocker(PlanEvidence evidence, WorkloadOutcome outcome) {
        if (!evidence.scales() || evidence.catalog.types().isEmpty()) {
            return Optional.empty();
        }
        return UndeclaredLabel.find(evidence, outcome)
                .filter(cause -> !isUnseen(evidence, outcome))
                .or(() -> FallbackNoScaleUp.find(evidence, outcome))
                .or(() -> {
                    Map<String, Integer> wanted = evidence.wanted(outcome);
                    return MaxWorkers.find(evidence, outcome, wanted)
                            .or(() -> PartialReplica.find(evidence, outcome, wanted));
                });
    }
}
