package dev.berth.engine.explain.cause;

import static dev.berth.engine.wording.Words.code;

import dev.berth.engine.explain.evidence.FindingPhrases;
import dev.berth.engine.explain.evidence.NodeTypeLimits;
import dev.berth.engine.explain.evidence.PlanEvidence;
import dev.berth.engine.finding.Finding;
import dev.berth.engine.finding.FindingSummary;
import dev.berth.engine.finding.RuleId;
import dev.berth.engine.origin.Field;
import dev.berth.engine.plan.WorkloadOutcome;
import dev.berth.engine.wording.Words;
import java.util.Map;
import java.util.Optional;

/** Wanted hosts that KubeRay rounds down to no replica. */
final class PartialReplica {
    private PartialReplica() {}

    static Optional<Finding> find(PlanEvidence evidence, WorkloadOutcome outcome, Map<String, Integer> wanted) {
        return evidence.catalog.types().stream()
                .filter(type -> wanted.getOrDefault(type.name(), 0) % type.hostsPerReplica() != 0)
                .findFirst()
                .map(type -> {
                    int left = wanted.getOrDefault(type.name(), 0);
                    int started = evidence.plan.launch().getOrDefault(type.name(), 0);
                    long hosts = evidence.fleet().aliveOfType(type.name()) + (long) left;
                    NodeTypeLimits bounds = new NodeTypeLimits(type);
                    return RuleId.PARTIAL_REPLICA
                            .error(
                                    type.origin().place(Field.HOSTS_PER_REPLICA),
                                    FindingPhrases.stuck(outcome) + "the autoscaler wants "
                                            + Words.count(started + left, "host") + " of " + code(type.name())
                                            + ", but a replica has " + type.hostsPerReplica()
                                            + " and KubeRay rounds down, so "
                                            + (started == 0 ? "none starts" : started + " start") + ".")
                            .summarisedAs(FindingSummary.of("KubeRay rounds the wanted hosts down")
                                    .fact("Wanted", Words.count(started + left, "host") + " of " + code(type.name()))
                                    .fact("A replica", Words.count(type.hostsPerReplica(), "host"))
                                    .fact("Started", started == 0 ? "none" : Words.count(started, "host")))
                            .adding("Set "
                                    + code(bounds.minKey()) + " to " + bounds.figure(hosts)
                                    + ", or ask for whole replicas.")
                            .curedBy(bounds.raise(Field.MIN_WORKERS, hosts));
                });
    }
}
