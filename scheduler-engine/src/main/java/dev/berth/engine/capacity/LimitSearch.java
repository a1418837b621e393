package dev.berth.engine.capacity;

import static java.util.Objects.requireNonNull;

import dev.berth.engine.cluster.NodeType;
import dev.berth.engine.cluster.RayNode;
import dev.berth.engine.collect.Lists;
import dev.berth.engine.label.Selector;
import dev.berth.engine.plan.Plan;
import dev.berth.engine.plan.PlanCost;
import dev.berth.engine.planner.Planner;
import dev.berth.engine.workload.Demand;
import dev.berth.engine.workload.Scenario;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.function.IntFunction;
import java.util.stream.IntStream;
import java.util.stream.LongStream;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Looks for the limits whose plan runs everything at the least cost: by descent, then through all limits while the budget lasts. */
final class LimitSearch {
    /** A type's limits, in the steps that it launches by. */
    record Range(long min, long max) {}

    /** Limits that serve, with the steps of each type that then run. */
    record Found(List<Range> limits, double perHour, List<Long> used) {}

    /** Scenario size times plans. */
    private static final long EFFORT = 300_000;

    private static final long FEWEST_PLANS = 60;
    /** How many settings pruning is hoped to pass over for each that it plans. */
    private static final long PRUNED = 4;

    /** How many budgets the search may have spent when it stops changing single limits. */
    private static final long SINGLE_CHANGES = 8;

    private final Scenario scenario;
    private final List<NodeType> types;
    private final long[] quota;
    private final List<Selector> outages;

    /** What must still fit; null if the work need only run as it is. */
    private final @Nullable RoomToGrow room;

    /** The lowest maximum that the files can take, in steps. */
    private final long leastMaximum;

    private final SearchProgress progress;
    private final long budget;
    private final Set<String> endedAnyway;
    /** How many slices each workload takes as things are: a saving must not split one further. */
    private final Map<String, Integer> slices = new HashMap<>();

    private final Map<List<Range>, Optional<Found>> tried = new HashMap<>();

    /** The units of all the work. A minimum above that would keep hosts that nothing uses. */
    private final long units;

    private boolean cutShort;
    private long plans;
    private @Nullable Found best;

    LimitSearch(
            Scenario scenario,
            List<NodeType> types,
            long[] quotaInHosts,
            List<Selector> outages,
            @Nullable RoomToGrow room,
            long leastMaximum,
            SearchProgress progress) {
        this.leastMaximum = leastMaximum;
        this.room = room;
        this.scenario = scenario;
        this.types = types;
        this.outages = outages;
        this.progress = progress;
        quota = IntStream.range(0, types.size())
                .mapToLong(at -> quotaInHosts[at] / step(at))
                .toArray();
        units = scenario.workloads().stream()
                .mapToLong(each -> Math.max(1, each.demand().units()))
                .sum();
        budget = Math.max(FEWEST_PLANS, EFFORT / Math.max(10, scenario.size()));
        Plan present = Planner.plan(scenario, progress.whatIf());
        endedAnyway = Set.copyOf(present.terminated());
        present.outcomes().stream()
                .filter(each -> each.status().runs()
                        && each.workload().demand() instanceof Demand.Gangs gangs
                        && gangs.copies() == 1)
                .forEach(each -> slices.put(
                        each.name(), Math.max(1, present.slicesOf(each).size())));
    }

    long step(int type) {
        return types.get(type).hostsPerReplica();
    }

    @Nullable
    Found best() {
        return best;
    }

    /** Returns whether nothing cheaper is left to find. */
    boolean search(double lowerBound) {
        attempt(ranges(at -> new Range(0, quota[at])));
        attempt(ranges(at -> new Range(Math.min(quota[at], types.get(at).minWorkers() / step(at)), quota[at])));
        for (int type = 0; type < types.size() && best == null; type++) {
            // The autoscaler may never launch a type that would serve.
            for (long min = 1;
                    min <= Math.min(quota[type], FEWEST_PLANS) && best == null && plans < budget / 2;
                    min *= 2) {
                attempt(with(ranges(at -> new Range(0, quota[at])), type, new Range(min, quota[type])));
            }
        }
        descend();
        double settings = LongStream.of(quota)
                .mapToDouble(most -> (most + 1.0) * (most + 2.0) / 2)
                .reduce(1, (a, b) -> a * b);
        boolean complete = (best != null && best.perHour <= lowerBound)
                || (settings <= (double) PRUNED * budget && exhaust(ranges(at -> new Range(0, 0)), 0, 0, lowerBound));
        tighten();
        while (!complete && improvesByOneLimit()) {
            tighten();
        }
        return complete;
    }

    /**
     * Tries every change of a single limit, from the user's own limits and from the best so far. Descent only lowers maximums,
     * and so misses a minimum that is cheaper to keep than what the autoscaler would launch in its place.
     */
    private boolean improvesByOneLimit() {
        Found before = best;
        List<Range> own = ranges(at -> {
            long max = Math.min(quota[at], types.get(at).maxWorkers() / step(at));
            return new Range(Math.min(max, types.get(at).minWorkers() / step(at)), max);
        });
        for (List<Range> from : before == null ? List.of(own) : List.of(own, before.limits)) {
            IntStream.range(0, types.size()).forEach(type -> changeOneLimit(from, type));
        }
        return !Objects.equals(best, before);
    }

    private void changeOneLimit(List<Range> from, int type) {
        Range range = from.get(type);
        // Any maximum above what the autoscaler launches when it is free to gives the same plan.
        long wanted = hostsWanted(with(from, type, new Range(range.min, quota[type])), type);
        for (long max = 0; max <= wanted && mayGoOn(); max++) {
            attempt(with(from, type, new Range(Math.min(range.min, max), max)));
        }
        for (long min = 0;
                min <= Math.min(quota[type], units) && (best == null || min * price(type) < best.perHour) && mayGoOn();
                min++) {
            attempt(with(from, type, new Range(min, Math.max(min, range.max))));
        }
    }

    private long hostsWanted(List<Range> limits, int type) {
        attempt(limits);
        Plan plan = Planner.plan(limitedTo(limits), progress.whatIf());
        return Math.min(quota[type], (plan.fleet().workers(types.get(type).name()) + step(type) - 1) / step(type));
    }

    private boolean mayGoOn() {
        cutShort |= plans >= SINGLE_CHANGES * budget;
        return !cutShort;
    }

    /** Whether the budget ended before every change of a single limit was tried. */
    boolean wasCutShort() {
        return cutShort;
    }

    private void descend() {
        for (Found before = null; best != null && !best.equals(before); ) {
            before = best;
            for (int type : IntStream.range(0, types.size())
                    .boxed()
                    .sorted(Comparator.comparingDouble(at -> -price(at)))
                    .toList()) {
                Found from = requireNonNull(best);
                for (long cut = from.used.get(type); cut > 0 && from.equals(best) && plans < budget; cut /= 2) {
                    long max = from.used.get(type) - cut;
                    attempt(with(from.limits, type, new Range(Math.min(max, from.limits.get(type).min), max)));
                }
            }
        }
    }

    /** Tries all limits whose minimums alone cost less than the best. False if the budget ends first. */
    private boolean exhaust(List<Range> limits, int type, double committed, double lowerBound) {
        if (type == types.size()) {
            return plans < budget && (attempt(limits).isPresent() || plans <= budget);
        }
        for (long min = 0;
                min <= quota[type] && (best == null || PlanCost.rounded(committed + min * price(type)) < best.perHour);
                min++) {
            for (long max = min; max <= quota[type] && (best == null || best.perHour > lowerBound); max++) {
                if (!exhaust(
                        with(limits, type, new Range(min, max)), type + 1, committed + min * price(type), lowerBound)) {
                    return false;
                }
            }
            if (best != null && best.perHour <= lowerBound) {
                break;
            }
        }
        return true;
    }

    /** Lowers each maximum to the hosts that run, and keeps the user's minimum, where that costs nothing. */
    private void tighten() {
        for (int type = 0; best != null && type < types.size(); type++) {
            Found from = best;
            Range range = from.limits.get(type);
            long max = Math.min(range.max, Math.max(range.min, from.used.get(type)));
            long min = Math.max(range.min, Math.min(max, types.get(type).minWorkers() / step(type)));
            best = noDearer(from, type, new Range(min, max), new Range(range.min, max), new Range(min, range.max));
        }
    }

    /** Gives each type back its own limits, or one of them, where that costs nothing. */
    void restoreRoom() {
        for (int type = 0; best != null && type < types.size(); type++) {
            Found from = best;
            Range range = from.limits.get(type);
            long max = Math.max(range.max, Math.min(quota[type], types.get(type).maxWorkers() / step(type)));
            long min = Math.min(max, types.get(type).minWorkers() / step(type));
            best = noDearer(from, type, new Range(min, max), new Range(range.min, max));
        }
    }

    /** With the first of these limits for a type that serves, and costs no more. */
    private Found noDearer(Found from, int type, Range... limits) {
        return Stream.of(limits)
                .flatMap(each -> attempt(with(from.limits, type, each)).stream())
                .filter(found -> found.perHour <= from.perHour)
                .findFirst()
                .orElse(from);
    }

    /** The least that a step of a type can cost. */
    private double price(int type) {
        NodeType of = types.get(type);
        return step(type)
                * Stream.concat(
                                Stream.of(of.sample()),
                                scenario.cluster().nodes().stream()
                                        .filter(node -> of.name().equals(node.type())))
                        .mapToDouble(scenario.settings().prices()::orZero)
                        .min()
                        .orElse(0);
    }

    private List<Range> ranges(IntFunction<Range> each) {
        return IntStream.range(0, types.size())
                .mapToObj(at ->
                        new Range(each.apply(at).min, Math.max(each.apply(at).max, Math.min(leastMaximum, quota[at]))))
                .toList();
    }

    private List<Range> with(List<Range> limits, int type, Range range) {
        return ranges(at -> at == type ? range : limits.get(at));
    }

    private Optional<Found> attempt(List<Range> limits) {
        Optional<Found> found = tried.computeIfAbsent(limits, this::plan);
        found.filter(each -> best == null || each.perHour < best.perHour).ifPresent(each -> best = each);
        return found;
    }

    /** Whether the limits end a node that holds work now, which the inputs may not even list. */
    private boolean endsBusyNode(Plan plan) {
        Set<String> ended = Set.copyOf(plan.terminated());
        return scenario.cluster().nodes().stream()
                .filter(node -> ended.contains(node.id()) && !endedAnyway.contains(node.id()))
                .anyMatch(node -> node.resources().amounts().entrySet().stream()
                        .anyMatch(each -> node.free(each.getKey()) < each.getValue()));
    }

    private Scenario limitedTo(List<Range> limits) {
        Map<String, NodeType> limited = new HashMap<>();
        IntStream.range(0, types.size())
                .forEach(at -> limited.put(
                        types.get(at).name(),
                        types.get(at).limitedTo(limits.get(at).min * step(at), limits.get(at).max * step(at))));
        return ScenarioWithLimits.scenario(
                scenario, Lists.map(scenario.cluster().types(), type -> limited.getOrDefault(type.name(), type)));
    }

    private Optional<Found> plan(List<Range> limits) {
        Scenario changed = limitedTo(limits);
        progress.done().accept(Math.min(1, (double) ++plans / budget));
        Plan plan = Planner.plan(changed, progress.whatIf());
        if (!plan.allRun()
                || plan.outcomes().stream()
                        .anyMatch(each -> slices.containsKey(each.name())
                                && plan.slicesOf(each).size() > requireNonNull(slices.get(each.name())))) {
            return Optional.empty();
        }
        if (room != null
                && (endsBusyNode(plan)
                        || room.lostOn(changed, progress.whatIf()).isPresent())) {
            return Optional.empty();
        }
        for (Selector outage : outages) {
            plans++;
            if (!Planner.plan(changed, progress.whatIf().outage(outage, changed.cluster()))
                    .allRun()) {
                return Optional.empty();
            }
        }
        List<RayNode> workers = Lists.filter(plan.fleet().nodes(plan.fleet().alive()), node -> !node.head());
        return Optional.of(new Found(
                limits,
                PlanCost.of(plan).orElseThrow().perHour(),
                IntStream.range(0, types.size())
                        .mapToLong(at -> (workers.stream()
                                                .filter(node ->
                                                        types.get(at).name().equals(node.type()))
                                                .count()
                                        + step(at)
                                        - 1)
                                / step(at))
                        .boxed()
                        .toList()));
    }
}
