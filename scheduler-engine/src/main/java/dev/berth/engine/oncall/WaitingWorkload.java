package dev.berth.engine.oncall;

import dev.berth.engine.cluster.Resources;
import dev.berth.engine.collect.Lists;
import dev.berth.engine.explain.PlanAnalysis;
import dev.berth.engine.finding.Finding;
import dev.berth.engine.plan.Plan;
import dev.berth.engine.plan.UnitPlacements;
import dev.berth.engine.plan.WorkloadOutcome;
import dev.berth.engine.plan.WorkloadStatus;
import dev.berth.engine.wording.Words;
import dev.berth.engine.workload.Bundle;
import dev.berth.engine.workload.Workload;
import java.time.Duration;
import java.util.Comparator;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/**
 * A workload that does not run yet, with what an operator asks first: for how long, for what, and why.
 *
 * @param certain whether the status depends on no random tie-break and no unknown input
 * @param partThatRuns for work that can run only in part, how much, such as {@code 20 of 24}; otherwise empty
 * @param waited for live work, how long it had waited when the cluster was read, if Ray says
 * @param asks what its tasks, actors or bundles without a running node need together, such as {@code 16 GPU}
 * @param cause one short line
 * @param explanation the cause in full sentences
 * @param holders the workloads that hold what it waits for, the largest first
 */
public record WaitingWorkload(
        Workload workload,
        WorkloadStatus status,
        boolean certain,
        String partThatRuns,
        @Nullable Duration waited,
        String asks,
        String cause,
        String explanation,
        List<String> holders) {
    private static final int MOST_HOLDERS = 3;

    /**
     * Finding the workloads that hold what a pending bundle needs scans every node, so it is done for at most this many
     * distinct bundles.
     */
    private static final int MOST_NEEDS_TRACED = 50;

    /** Orders by status, the worst first (infeasible, then blocked by other work), and then by the longest wait. */
    public static final Comparator<WaitingWorkload> GRAVEST_FIRST = Comparator.comparing(
                    (WaitingWorkload work) -> !work.status.fails())
            .thenComparing(WaitingWorkload::status, Comparator.reverseOrder())
            .thenComparing(WaitingWorkload::waited, Comparator.nullsLast(Comparator.reverseOrder()));

    public static List<WaitingWorkload> of(PlanAnalysis analysis) {
        Map<String, Finding> firstErrors = new HashMap<>();
        analysis.findings().stream()
                .filter(finding -> finding.isError() && finding.workload() != null)
                .forEach(finding -> firstErrors.putIfAbsent(finding.workload(), finding));
        Map<Bundle, List<String>> holdersByNeed = new HashMap<>();
        return analysis.plan().outcomes().stream()
                .filter(outcome -> outcome.status() != WorkloadStatus.PLACED
                        || outcome.workload().isPending())
                .map(outcome -> of(
                        analysis,
                        outcome,
                        firstErrors.get(outcome.name()),
                        holders(analysis.plan(), outcome, holdersByNeed)))
                .sorted(GRAVEST_FIRST)
                .toList();
    }

    private static WaitingWorkload of(
            PlanAnalysis analysis, WorkloadOutcome outcome, @Nullable Finding error, List<String> holders) {
        String name = outcome.name();
        Workload workload = outcome.workload();
        String cause = causeWithoutFinding(outcome);
        String explanation = analysis.missing().getOrDefault(name, cause + ".");
        if (error != null && outcome.status().fails()) {
            cause = error.summary().cause();
            explanation = error.message();
        }
        return new WaitingWorkload(
                workload,
                outcome.status(),
                analysis.doubtsOf(name).isEmpty(),
                outcome.canRunOnlyInPart() ? outcome.units().placed() + " of " + outcome.total() : "",
                workload.liveMetadata()
                        .waitingTime(analysis.scenario().cluster())
                        .orElse(null),
                asks(analysis.plan(), outcome),
                cause,
                explanation,
                Lists.filter(holders, holder -> !holder.equals(name)).stream()
                        .limit(MOST_HOLDERS)
                        .toList());
    }

    private static String causeWithoutFinding(WorkloadOutcome outcome) {
        return switch (outcome.status()) {
            case PLACED ->
                outcome.units().placed() < outcome.units().size()
                        ? "Its tasks run a few at a time, as resources become free"
                        : "There is room, and Ray has not started it yet";
            case SCALE_UP -> "It needs nodes to launch";
            case UNKNOWN -> "Berth cannot tell whether it runs";
            case WAITING, INFEASIBLE -> "Berth found no cause";
        };
    }

    private static String asks(Plan plan, WorkloadOutcome outcome) {
        List<@Nullable String> runningOn = outcome.workload().runningOn();
        Map<String, Double> sums = new HashMap<>();
        for (int unit = 0; unit < outcome.units().size(); unit++) {
            int node = outcome.units().node(unit);
            boolean isPendingLive = unit < runningOn.size() && runningOn.get(unit) == null;
            if (isPendingLive || node == UnitPlacements.NOWHERE || plan.isLaunched(node)) {
                outcome.held(unit).amounts().forEach((resource, amount) -> sums.merge(resource, amount, Double::sum));
            }
        }
        Resources all = new Resources(sums);
        String resource = mainResource(all);
        return all.get(resource) > 0 ? Resources.describe(resource, all.get(resource)) : "";
    }

    private static String mainResource(Resources need) {
        return AcceleratorUse.deviceIn(need).orElse(Resources.CPU);
    }

    private static List<String> holders(Plan plan, WorkloadOutcome outcome, Map<Bundle, List<String>> known) {
        Optional<Bundle> need = outcome.workload()
                .demand()
                .allNeeds()
                .max(Comparator.comparing(
                        bundle -> AcceleratorUse.deviceIn(bundle.resources()).isPresent()));
        if (outcome.status() != WorkloadStatus.WAITING || need.isEmpty()) {
            return List.of();
        }
        if (!known.containsKey(need.get()) && known.size() >= MOST_NEEDS_TRACED) {
            return List.of();
        }
        return known.computeIfAbsent(need.get(), bundle -> holdersOf(plan, bundle));
    }

    /**
     * Returns the names of the workloads that hold the resources which a bundle is short of, on nodes that match it and
     * are large enough.
     */
    private static List<String> holdersOf(Plan plan, Bundle need) {
        Resources wanted = need.resources().withoutImplicit().positive();
        Map<String, Double> shares = new LinkedHashMap<>();
        plan.fleet().matching(need.selector()).stream()
                .filter(node -> plan.fleet().node(node).resources().covers(wanted))
                .forEach(node -> wanted.amounts().forEach((resource, amount) -> {
                    if (plan.fleet().free(node, resource) < amount) {
                        plan.tenants(node).stream()
                                .filter(tenant -> tenant.held().get(resource) > 0)
                                .forEach(tenant -> shares.merge(
                                        tenant.outcome().name(), tenant.held().get(resource) / amount, Double::sum));
                    }
                }));
        return shares.entrySet().stream()
                .sorted(Map.Entry.<String, Double>comparingByValue().reversed())
                .limit(MOST_HOLDERS + 1)
                .map(Map.Entry::getKey)
                .toList();
    }

    /**
     * Returns a short status such as {@code never}, {@code waiting · 12 min} or {@code after scale-up}, with a question
     * mark if it is not certain.
     */
    public String describeState() {
        // The live cluster itself reports this workload as pending, so "waiting" gets no question mark even if the
        // prediction is uncertain.
        boolean isFact = status == WorkloadStatus.WAITING && workload.isPending();
        String doubt = certain || isFact || status == WorkloadStatus.UNKNOWN ? "" : "?";
        String phrase = status == WorkloadStatus.PLACED ? "pending" : status.phrase();
        String state = (partThatRuns.isEmpty() ? phrase : "only " + partThatRuns) + doubt;
        return waited == null ? state : state + " · " + Words.shortDuration(waited);
    }
}
