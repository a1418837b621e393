package dev.berth.engine.capacity;

import dev.berth.engine.cluster.Cluster;
import dev.berth.engine.cluster.NodeType;
import dev.berth.engine.cluster.RayNode;
import dev.berth.engine.cluster.Whereabouts;
import dev.berth.engine.dryrun.Comparison;
import dev.berth.engine.dryrun.DryRun;
import dev.berth.engine.explain.Analysis;
import dev.berth.engine.explain.evidence.Bounds;
import dev.berth.engine.explain.evidence.Remedies;
import dev.berth.engine.finding.Remedy;
import dev.berth.engine.finding.Rule;
import dev.berth.engine.fix.Claim;
import dev.berth.engine.fix.FewestHosts;
import dev.berth.engine.fix.Fix;
import dev.berth.engine.fix.GuardedEdit;
import dev.berth.engine.fix.OtherEnvironmentsCheck;
import dev.berth.engine.label.Selector;
import dev.berth.engine.plan.Cost;
import dev.berth.engine.plan.Status;
import dev.berth.engine.source.Change;
import dev.berth.engine.source.Field;
import dev.berth.engine.source.InputException;
import dev.berth.engine.source.Lists;
import dev.berth.engine.source.Words;
import dev.berth.engine.workload.Demand;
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

/** Edits after which a failure stops less, and nothing is worse without the failure. */
public final class Cures {
    private static final int MOST_TRIED = 24;

    private Cures() {}

    private record Cure(Fix fix, long saved, Cost cost) {}

    /** Those that save most come first, then the cheapest. */
    public static List<Fix> of(DryRun run, Drill.Failure failure, Progress progress) {
        Cluster cluster = run.scenario().cluster();
        Analysis calm = run.analyse(progress.whatIf());
        Analysis struck = run.analyse(progress.whatIf().outage(failure.outage(), cluster));
        Stream<Remedy> own = failure.stops().stream()
                .flatMap(name -> Stream.concat(
                        // Doing less of the work is no cure.
                        struck.findingsOf(name).stream()
                                .filter(finding -> finding.rule() != Rule.STARVED)
                                .flatMap(finding -> finding.remedies().stream()),
                        run.scenario().workload(name).stream()
                                .flatMap(workload -> loosened(workload, failure.outage(), cluster))));
        // The types that are left may need room for all that the lost ones held.
        long lost = calm.plan().fleet().nodes().stream()
                .filter(node -> Whereabouts.of(node, cluster).isWithin(failure.outage()))
                .count();
        Stream<Remedy> room = cluster.workerTypes().stream()
                .filter(type ->
                        struck.plan().options().provider().canLaunch(type) && type.maxWorkers() < Integer.MAX_VALUE / 2)
                .map(type -> new Bounds(type).raise(Field.MAX_WORKERS, type.maxWorkers() + Math.max(1, lost)));
        Set<String> titles = new HashSet<>();
        return Stream.concat(own, room)
                .filter(remedy -> titles.add(remedy.title()))
                .limit(MOST_TRIED)
                .flatMap(remedy -> unlessRefused(() -> fewestHosts(
                                remedy,
                                each -> proven(
                                        GuardedEdit.of(run, new Claim(each, Set.copyOf(failure.stops()), 1)),
                                        calm,
                                        struck,
                                        failure,
                                        progress)))
                        .stream())
                .sorted(Comparator.<Cure>comparingLong(cure -> -cure.saved)
                        .thenComparing(Cure::cost, Cost.CHEAPEST_FIRST))
                .map(Cure::fix)
                .toList();
    }

    private static Stream<Remedy> loosened(Workload workload, Selector outage, Cluster cluster) {
        List<RayNode> left = cluster.workerTypes().stream()
                .filter(type -> !Whereabouts.of(type).isWithin(outage))
                .map(NodeType::sample)
                .toList();
        return workload.clauses().stream()
                .distinct()
                .filter(clause -> clause.text().matches("[\\w.-]+"))
                .flatMap(clause -> {
                    Stream<Remedy> wider = left.stream()
                            .flatMap(node -> Stream.ofNullable(node.labels().get(clause.key())))
                            .filter(value -> !value.equals(clause.text()))
                            .distinct()
                            .map(value ->
                                    Remedies.rewrite(workload, clause, "in(" + clause.text() + "," + value + ")"));
                    if (!(workload.demand() instanceof Demand.Singles singles)
                            || singles.selectors().size() > 1) {
                        return wider;
                    }
                    Map<String, String> rest =
                            new LinkedHashMap<>(singles.selectors().get(0).toMap());
                    rest.remove(clause.key());
                    return Stream.concat(
                            Stream.of(new Remedy(
                                    "Let " + workload.name() + " fall back to any " + clause.key(),
                                    new Change.Put(
                                            workload.origin(),
                                            Field.FALLBACK_STRATEGY,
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

    /** The remedy with as few hosts as save as much. */
    private static Optional<Cure> fewestHosts(Remedy remedy, Function<Remedy, Optional<Cure>> prove) {
        return prove.apply(remedy)
                .map(estimated -> FewestHosts.of(
                        remedy,
                        estimated,
                        smaller -> unlessRefused(() -> prove.apply(smaller))
                                .filter(cure -> cure.saved >= estimated.saved)));
    }

    private static Optional<Cure> proven(
            GuardedEdit edited, Analysis calm, Analysis struck, Drill.Failure failure, Progress progress) {
        Analysis after = edited.after()
                .analyse(progress.whatIf()
                        .outage(failure.outage(), edited.after().scenario().cluster()));
        List<String> saved = Lists.filter(
                failure.stops(),
                name -> after.worstByChance()
                        .getOrDefault(name, Status.INFEASIBLE)
                        .runs());
        if (saved.isEmpty() || Comparison.of(struck, after).workloads().stream().anyMatch(Comparison.Shift::stops)) {
            return Optional.empty();
        }
        Analysis usual = edited.after().analyse(progress.whatIf());
        Fix fix = new Fix(
                        OtherEnvironmentsCheck.titled(
                                        edited.claim().remedy().title(), OtherEnvironmentsCheck.of(edited))
                                + (saved.size() < failure.stops().size() ? ", for " + Words.list(saved, 3) : ""),
                        edited.edits())
                .costing(calm.plan(), usual.plan());
        return Comparison.of(calm, usual).isWorse()
                ? Optional.empty()
                : Optional.of(new Cure(fix, saved.size(), Cost.of(usual.plan()).orElse(new Cost(0, 0, 0, List.of()))));
    }
}
