package dev.berth.engine.explain.cause;

import static dev.berth.engine.wording.Words.code;

import dev.berth.engine.cluster.NodeType;
import dev.berth.engine.explain.evidence.FindingPhrases;
import dev.berth.engine.explain.evidence.NodeTypeLimits;
import dev.berth.engine.explain.evidence.PlanEvidence;
import dev.berth.engine.finding.Finding;
import dev.berth.engine.finding.FindingSummary;
import dev.berth.engine.finding.Remedy;
import dev.berth.engine.finding.RuleId;
import dev.berth.engine.origin.Field;
import dev.berth.engine.origin.Origin;
import dev.berth.engine.origin.SourceChange;
import dev.berth.engine.plan.WorkloadOutcome;
import dev.berth.engine.wording.Words;
import dev.berth.engine.workload.Demand;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/** A limit that stops the scale-up. */
final class MaxWorkers {
    private MaxWorkers() {}

    static Optional<Finding> find(PlanEvidence evidence, WorkloadOutcome outcome, Map<String, Integer> wanted) {
        List<String> limits = new ArrayList<>();
        List<Remedy> raises = new ArrayList<>();
        Origin at = null;
        long workers = evidence.fleet().workers();
        for (NodeType type : evidence.catalog.types()) {
            int more = wanted.getOrDefault(type.name(), 0);
            long hosts = (long) evidence.fleet().workers(type.name()) + more;
            // What one launch brings is one worker to the cluster's limit.
            workers += more - (hosts - hosts / type.hostsPerLaunch());
            if (more > 0 && hosts > type.maxWorkers()) {
                NodeTypeLimits bounds = new NodeTypeLimits(type);
                limits.add(code(bounds.maxKey()) + " of " + code(type.name()) + " is "
                        + bounds.figure(type.maxWorkers()) + ", where " + bounds.figure(hosts) + " would do");
                raises.add(bounds.raise(Field.MAX_WORKERS, hosts));
                at = at == null ? type.origin().place(Field.MAX_WORKERS) : at;
            }
        }
        Long limit = evidence.cluster.maxWorkers();
        Origin origin = evidence.cluster.written().scaling();
        if (!wanted.isEmpty() && limit != null && origin != null && workers > limit) {
            limits.add("the cluster's `max_workers` is " + limit + ", where " + workers + " would do");
            raises.add(raiseClusterLimit(origin, limit, workers));
            at = at == null ? origin.place(Field.MAX_WORKERS) : at;
        }
        if (at == null) {
            return Optional.empty();
        }
        int hosts = wanted.values().stream().mapToInt(count -> count).sum();
        String whole = outcome.workload().demand() instanceof Demand.ClusterResourceConstraint
                ? "Ray meets a request whole or not at all, so the rest of it is blocked too."
                : "";
        return Optional.of(RuleId.MAX_WORKERS
                .error(
                        at,
                        FindingPhrases.stuck(outcome) + "it needs " + Words.count(hosts, "more host") + ", and "
                                + Words.list(limits, 3) + ".")
                .summarisedAs(FindingSummary.of("A limit stops the scale-up")
                        .fact("Needs", Words.count(hosts, "more host"))
                        .facts("Limit", limits))
                .adding(whole)
                .adding("Raise the limit.")
                .curedBy(Remedy.all(raises)));
    }

    private static Remedy raiseClusterLimit(Origin cluster, long limit, long workers) {
        return new Remedy(
                "Set the cluster's max_workers to " + workers,
                List.of(new SourceChange.Put(cluster, Field.MAX_WORKERS, workers)),
                fewer -> Optional.of(workers - fewer)
                        .filter(smaller -> smaller > limit)
                        .map(smaller -> raiseClusterLimit(cluster, limit, smaller)));
    }
}
