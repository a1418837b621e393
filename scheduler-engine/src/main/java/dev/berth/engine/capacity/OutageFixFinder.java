package dev.berth.engine.capacity;

import dev.berth.engine.cluster.Cluster;
import dev.berth.engine.cluster.NodeType;
import dev.berth.engine.cluster.NodeZoneAndMarket;
import dev.berth.engine.cluster.RayNode;
import dev.berth.engine.collect.Lists;
import dev.berth.engine.dryrun.DryRun;
import dev.berth.engine.dryrun.PlanComparison;
import dev.berth.engine.explain.PlanAnalysis;
import dev.berth.engine.explain.evidence.SelectorRemedies;
import dev.berth.engine.explain.evidence.WorkerLimitsInSourceTerms;
import dev.berth.engine.finding.Remedy;
import dev.berth.engine.finding.RuleId;
import dev.berth.engine.fix.AllowedEditEffects;
import dev.berth.engine.fix.Fix;
import dev.berth.engine.fix.FixHostCountMinimizer;
import dev.berth.engine.fix.OtherEnvironmentsCheck;
import dev.berth.engine.fix.ScopeCheckedEdit;
import dev.berth.engine.input.InputException;
import dev.berth.engine.label.Selector;
import dev.berth.engine.origin.ScenarioFieldName;
import dev.berth.engine.origin.SourceChange;
import dev.berth.engine.plan.Plan;
import dev.berth.engine.plan.PlanCost;
import dev.berth.engine.plan.WorkloadOutcome;
import dev.berth.engine.plan.WorkloadStatus;
import dev.berth.engine.wording.Words;
import dev.berth.engine.workload.Demand;
import dev.berth.engine.workload.TaskOrActor;
import dev.berth.engine.workload.Workload;
import java.util.Comparator;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.Function;
import java.util.function.Supplier;
import java.util.stream.Stream;

/**
 * Finds edits that keep more workloads running during an outage, without making the plan worse when there is no outage.
 */
public final class OutageFixFinder {
    private static final int MOST_TRIED = 24;

    private OutageFixFinder() {}

    /** A fix, the harmed workloads that it keeps running, and the cost of the plan with it and without the outage. */
    public record Cure(Fix fix, List<String> saved, PlanCost cost) {}

    /**
     * Returns the fixes for an outage that a new plan has verified: those that save the most workloads first, then the
     * cheapest.
     */
    public static List<Cure> of(DryRun run, FailureDrillResult.Failure failure, SearchProgress progress) {
        Cluster cluster = run.scenario().cluster();
        PlanAnalysis withoutOutage = run.analyse(progress.whatIf());
        PlanAnalysis withOutage = run.analyse(progress.whatIf().outage(failure.outage(), cluster));
        Stream<Remedy> workloadRemedies = failure.harmed().stream()
                .flatMap(name -> Stream.concat(
                        // Skip the remedies of `starved` findings (tasks blocked by the actors that wait for them),
                        // because they shrink a workload instead of keeping it running.
                        withOutage.findingsOf(name).stream()
                                .filter(finding -> finding.rule() != RuleId.STARVED)
                                .flatMap(finding -> finding.remedies().stream()),
                        run.scenario().workload(name).stream()
                                .flatMap(workload -> loosened(workload, failure.outage(), cluster))));
        // Count the hosts that the outage removes. Each surviving node type's maximum is raised by this number, since
        // that type may have to replace them all.
        long lost = withoutOutage.plan().fleet().nodes().stream()
                .filter(node -> NodeZoneAndMarket.of(node, cluster).isWithin(failure.outage()))
                .count();
        Stream<Remedy> limitRemedies = cluster.workerTypes().stream()
                .filter(type -> withOutage.plan().whatIf().provider().canLaunch(type)
                        && type.maxWorkers() < Integer.MAX_VALUE / 2)
                .map(type -> new WorkerLimitsInSourceTerms(type)
                        .raise(ScenarioFieldName.MAX_WORKERS, type.maxWorkers() + Math.max(1, lost)));
        Set<String> titles = new HashSet<>();
        return Stream.of(workloadRemedies, limitRemedies, standbyRemedies(failure, withOutage.plan()))
                .flatMap(remedies -> remedies)
                .filter(remedy -> titles.add(remedy.title()))
                .limit(MOST_TRIED)
                .flatMap(remedy -> unlessRefused(() -> fewestHosts(
                                remedy,
                                candidate -> proven(
                                        ScopeCheckedEdit.of(
                                                run,
                                                new AllowedEditEffects(candidate, Set.copyOf(failure.harmed()), 1)),
                                        withoutOutage,
                                        withOutage,
                                        failure,
                                        progress)))
                        .stream())
                .sorted(Comparator.<Cure>comparingLong(cure -> -cure.saved.size())
                        .thenComparing(Cure::cost, PlanCost.CHEAPEST_FIRST))
                .distinct()
                .toList();
    }

    /**
     * Returns remedies that keep more hosts running of a type that harmed work falls back to, since Ray may launch none
     * for a fallback. Each asks for a host for every unit that is left out, and is then reduced.
     */
    private static Stream<Remedy> standbyRemedies(FailureDrillResult.Failure failure, Plan withOutage) {
        return failure.harmed().stream()
                .flatMap(name -> withOutage.outcome(name).stream())
                .flatMap(outcome -> withOutage.scenario().cluster().workerTypes().stream()
                        .filter(type -> withOutage.whatIf().provider().canLaunch(type)
                                && isFallbackOf(outcome.workload(), type))
                        .map(type -> new WorkerLimitsInSourceTerms(type)
                                .raise(
                                        ScenarioFieldName.MIN_WORKERS,
                                        Math.min(
                                                type.maxWorkers(),
                                                withOutage.fleet().workers(type.name())
                                                        + outcome.units().size()
                                                        - outcome.units().placed()))));
    }

    private static boolean isFallbackOf(Workload workload, NodeType type) {
        return workload.demand().needs().stream()
                .skip(1)
                .flatMap(List::stream)
                .anyMatch(need -> need.selector().matches(type.sampleNode().labels()));
    }

    private static Stream<Remedy> loosened(Workload workload, Selector outage, Cluster cluster) {
        List<RayNode> survivors = cluster.workerTypes().stream()
                .filter(type -> !NodeZoneAndMarket.of(type).isWithin(outage))
                .map(NodeType::sampleNode)
                .toList();
        return workload.clauses().stream()
                .distinct()
                .filter(clause -> clause.text().matches("[\\w.-]+"))
                .flatMap(clause -> {
                    Stream<Remedy> wider = survivors.stream()
                            .flatMap(node -> Stream.ofNullable(node.labels().get(clause.key())))
                            .filter(value -> !value.equals(clause.text()))
                            .distinct()
                            .map(value -> SelectorRemedies.rewrite(
                                    workload, clause, "in(" + clause.text() + "," + value + ")"));
                    if (!(workload.demand() instanceof Demand.TasksOrActors singles)
                            || singles.selectors().size() > 1) {
                        return wider;
                    }
                    Map<String, String> rest =
                            new LinkedHashMap<>(singles.selectors().get(0).toMap());
                    rest.remove(clause.key());
                    return Stream.concat(
                            Stream.of(new Remedy(
                                    "Let " + workload.name() + " fall back to any " + clause.key(),
                                    new SourceChange.Put(
                                            workload.origin(),
                                            ScenarioFieldName.FALLBACK_STRATEGY,
                                            List.of(Map.of("label_selector", rest))))),
                            wider);
                });
    }

    private static Optional<Cure> unlessRefused(Supplier<Optional<Cure>> attempt) {
        try {
            return attempt.get();
        } catch (InputException refused) {
            return Optional.empty();
        }
    }

    /**
     * Verifies a remedy by planning with it, then reduces it to the fewest added hosts that still keep as many
     * workloads running during the outage.
     */
    private static Optional<Cure> fewestHosts(Remedy remedy, Function<Remedy, Optional<Cure>> prove) {
        return prove.apply(remedy)
                .map(estimated -> FixHostCountMinimizer.of(
                        remedy,
                        estimated,
                        smaller -> unlessRefused(() -> prove.apply(smaller))
                                .filter(cure -> cure.saved.size() >= estimated.saved.size())));
    }

    /** Work is saved if the outage leaves it as much as it has without one. Room elsewhere does not save work that forbids restarts. */
    private static boolean isSaved(String workload, PlanAnalysis withoutOutage, PlanAnalysis editedWithOutage) {
        WorkloadOutcome usual = withoutOutage.plan().outcome(workload).orElse(null);
        if (usual == null || (usual.workload().spec() instanceof TaskOrActor remote && remote.neverRetries())) {
            return false;
        }
        if (editedWithOutage
                .worstByChance()
                .getOrDefault(workload, WorkloadStatus.INFEASIBLE)
                .runs()) {
            return true;
        }
        return !usual.status().runs()
                && editedWithOutage
                        .plan()
                        .outcome(workload)
                        .filter(now -> now.status() != WorkloadStatus.UNKNOWN
                                && now.units().placed() >= usual.units().placed())
                        .isPresent();
    }

    /** Returns whether a workload stops, or one that ran only in part keeps less. */
    private static boolean takesRoomFromWork(PlanAnalysis before, PlanAnalysis after) {
        return before.plan().outcomes().stream()
                .anyMatch(then -> after.plan()
                        .outcome(then.name())
                        .filter(now -> now.status().fails()
                                && (then.status().runs()
                                        || now.units().placed() < then.units().placed()))
                        .isPresent());
    }

    /** A cure can draw work away from its first choice even without an outage, and so lower the cost by adding hosts. */
    private static String describeFewerLaunches(PlanComparison change) {
        List<String> types = change.launch().entrySet().stream()
                .filter(type -> type.getValue().after() < type.getValue().before())
                .map(Map.Entry::getKey)
                .toList();
        return types.isEmpty() ? "" : "; on a normal day this also takes work off " + Words.list(types, 2);
    }

    private static Optional<Cure> proven(
            ScopeCheckedEdit edited,
            PlanAnalysis withoutOutage,
            PlanAnalysis withOutage,
            FailureDrillResult.Failure failure,
            SearchProgress progress) {
        PlanAnalysis after = edited.after()
                .analyse(progress.whatIf()
                        .outage(failure.outage(), edited.after().scenario().cluster()));
        List<String> saved = Lists.filter(failure.harmed(), name -> isSaved(name, withoutOutage, after));
        if (saved.isEmpty() || takesRoomFromWork(withOutage, after)) {
            return Optional.empty();
        }
        PlanAnalysis editedWithoutOutage = edited.after().analyse(progress.whatIf());
        PlanComparison change = PlanComparison.of(withoutOutage, editedWithoutOutage);
        Fix fix = new Fix(
                        OtherEnvironmentsCheck.titleNamingEnvironments(
                                        edited.claim().remedy().title(), OtherEnvironmentsCheck.of(edited))
                                + (saved.size() < failure.harmed().size() ? ", for " + Words.list(saved, 3) : "")
                                + describeFewerLaunches(change),
                        edited.edits())
                .withCostInTitle(withoutOutage.plan(), editedWithoutOutage.plan())
                .withUpgradeInTitle(edited.before(), edited.after(), progress.whatIf());
        return change.isWorse() || takesRoomFromWork(withoutOutage, editedWithoutOutage)
                ? Optional.empty()
                : Optional.of(new Cure(
                        fix, saved, PlanCost.of(editedWithoutOutage.plan()).orElse(new PlanCost(0, 0, 0, List.of()))));
    }
}
