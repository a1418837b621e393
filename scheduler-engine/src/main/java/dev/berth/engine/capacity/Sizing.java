package dev.berth.engine.capacity;

import static java.util.Objects.requireNonNull;

import dev.berth.engine.cluster.Cluster;
import dev.berth.engine.cluster.NodeType;
import dev.berth.engine.cluster.RayNode;
import dev.berth.engine.dryrun.DryRun;
import dev.berth.engine.explain.Analysis;
import dev.berth.engine.explain.evidence.Bounds;
import dev.berth.engine.finding.Remedy;
import dev.berth.engine.fix.Fix;
import dev.berth.engine.plan.Cost;
import dev.berth.engine.plan.Plan;
import dev.berth.engine.plan.WhatIf;
import dev.berth.engine.source.Change;
import dev.berth.engine.source.Field;
import dev.berth.engine.source.InputException;
import dev.berth.engine.source.Limits;
import dev.berth.engine.source.Lists;
import dev.berth.engine.source.Words;
import dev.berth.engine.workload.Scenario;
import dev.berth.engine.workload.Workload;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * The cheapest limits found under which Ray's own autoscaler and scheduler run every workload.
 *
 * @param types every node type, with its new limits
 * @param after the plan under them
 * @param optimal whether no limits are cheaper
 * @param fix the edits of the user's files, proven by reading them again; null if nothing changes, or the files cannot take it
 */
public record Sizing(
        List<NodeType> types,
        List<String> changes,
        Cost before,
        Analysis after,
        double lowerBound,
        boolean optimal,
        @Nullable Fix fix) {
    /**
     * What a search came to.
     *
     * @param sizing null if it found no limits that serve
     * @param complete whether it covered all limits
     */
    public record Result(@Nullable Sizing sizing, boolean complete) {
        public String whyNone() {
            return (complete
                            ? "No limits within the quotas run every workload."
                            : "Berth found no limits that run every workload before its budget was spent.")
                    + " Mend what the plan says cannot run, or raise a quota.";
        }
    }

    /** A type's quota is its present maximum, unless {@code quotas} has it. The cluster must survive the loss of any one value of each key. With {@code keepsRoom}, a limit whose change saves nothing stays. */
    public static Result of(
            DryRun run, Map<String, Long> quotas, List<String> survives, boolean keepsRoom, Progress progress) {
        Scenario scenario = run.scenario();
        Cluster cluster = scenario.cluster();
        WhatIf.NONE.outOfStock(quotas.keySet().stream()).checkedAgainst(cluster, "--quota");
        List<NodeType> types =
                Lists.filter(cluster.types(), type -> type.maxWorkers() > 0 || quotas.containsKey(type.name()));
        List<String> unpriced = types.stream()
                .filter(type -> scenario.settings().prices().of(type.sample()) == null)
                .map(NodeType::name)
                .toList();
        Plan present = run.plan(progress.whatIf());
        Cost before = Cost.of(present)
                .filter(cost -> unpriced.isEmpty())
                .orElseThrow(() -> new InputException(
                        "prices",
                        "Sizing needs a price for every type that may launch"
                                + (unpriced.isEmpty() ? "" : ", and has none for " + Words.codes(unpriced, 6))
                                + ". Add `prices`, or a CSV."));
        if (!WhatIf.NONE.scales(cluster)) {
            throw new InputException("limits", "No autoscaler runs on this cluster, so its limits change nothing.");
        }
        Set<String> sized = types.stream().map(NodeType::name).collect(Collectors.toSet());
        Map<Boolean, List<RayNode>> stays = cluster.nodes().stream()
                .collect(Collectors.partitioningBy(
                        node -> node.head() || cluster.type(node.type()).isEmpty()));
        List<RayNode> movable = Stream.concat(
                        requireNonNull(stays.get(false)).stream(),
                        types.stream().map(NodeType::sample))
                .toList();
        double bound = LowerBound.of(scenario, requireNonNull(stays.get(true)), movable);
        LimitSearch search = new LimitSearch(
                scenario,
                types,
                types.stream()
                        .mapToLong(type -> Math.max(
                                0, Math.min(Limits.NODES, quotas.getOrDefault(type.name(), type.maxWorkers()))))
                        .toArray(),
                survives.stream()
                        .flatMap(key -> Drill.required(cluster, key).stream())
                        .toList(),
                progress);
        boolean complete = search.search(bound);
        if (keepsRoom) {
            search.restoreRoom();
        }
        LimitSearch.Found best = search.best();
        if (best == null) {
            return new Result(null, complete);
        }
        List<NodeType> limited = Lists.map(
                cluster.types(),
                type -> !sized.contains(type.name())
                        ? type
                        : type.limitedTo(
                                best.limits().get(types.indexOf(type)).min() * type.hostsPerReplica(),
                                best.limits().get(types.indexOf(type)).max() * type.hostsPerReplica()));
        Analysis after = Analysis.of(
                new Scenario(scenario.settings(), cluster.with(limited, cluster.nodes()), scenario.workloads()),
                progress.whatIf());
        List<Remedy> edits = IntStream.range(0, limited.size())
                .boxed()
                .flatMap(at -> remedies(cluster.types().get(at), limited.get(at)))
                .toList();
        Fix fix = Edited.of(run, Remedy.all(edits))
                .filter(edited -> {
                    Plan proof = edited.run().plan(progress.whatIf());
                    return proof.allRun() && Cost.of(proof).orElseThrow().perHour() <= best.perHour();
                })
                .map(edited -> new Fix(
                        "Change " + Words.count(edits.size(), "limit"),
                        edited.fix().edits()))
                .orElse(null);
        return new Result(
                new Sizing(
                        limited,
                        Lists.map(edits, Remedy::title),
                        before,
                        after,
                        complete ? best.perHour() : Math.min(bound, best.perHour()),
                        complete,
                        fix),
                complete);
    }

    private static Stream<Remedy> remedies(NodeType old, NodeType now) {
        Bounds bounds = new Bounds(old);
        return Stream.of(Field.MIN_WORKERS, Field.MAX_WORKERS).flatMap(field -> {
            long before = field == Field.MIN_WORKERS ? old.minWorkers() : old.maxWorkers();
            long hosts = field == Field.MIN_WORKERS ? now.minWorkers() : now.maxWorkers();
            return before == hosts
                    ? Stream.empty()
                    : Stream.of(new Remedy(
                            old.name() + ": " + old.origin().spelling(field) + " " + bounds.figure(before) + " → "
                                    + bounds.figure(hosts),
                            new Change.Put(old.origin(), field, bounds.figure(hosts))));
        });
    }

    public Cost cost() {
        return Cost.of(after.plan()).orElseThrow();
    }

    /** What it costs, how sure that is, and what it ends. */
    public List<String> summary() {
        List<String> lines = new ArrayList<>(List.of(
                Cost.format(before.perHour()) + " → " + cost().phrase(),
                optimal
                        ? "No limits are cheaper."
                        : "The best that the search found; none can cost less than " + Cost.format(lowerBound) + "."));
        Set<String> ended = Set.copyOf(after.plan().terminated());
        if (!ended.isEmpty()) {
            List<RayNode> nodes = Lists.filter(after.scenario().cluster().nodes(), node -> ended.contains(node.id()));
            List<String> moved = after.scenario().workloads().stream()
                    .filter(work ->
                            work.runningOn().stream().filter(Objects::nonNull).anyMatch(ended::contains))
                    .map(Workload::name)
                    .toList();
            lines.add("This ends " + Words.list(Lists.map(nodes, RayNode::shortName), 5)
                    + (moved.isEmpty()
                            ? ", on which the inputs list no running work."
                            : ", and restarts " + Words.list(moved, 5) + "."));
        }
        List<String> unsure = after.unsure();
        if (!unsure.isEmpty()) {
            lines.add("The plan is not certain for " + Words.list(unsure, 4) + ".");
        }
        if (fix == null && !changes.isEmpty()) {
            lines.add("Your files cannot take this edit: set the limits by hand.");
        }
        return lines;
    }
}
