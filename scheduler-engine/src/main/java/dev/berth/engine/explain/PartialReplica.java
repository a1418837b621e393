package dev.berth.engine.explain;

import static dev.berth.engine.source.Words.code;

import dev.berth.engine.plan.Outcome;
import dev.berth.engine.source.Words;
import java.util.Map;
import java.util.Optional;

/** Wanted hosts that KubeRay rounds down to no replica. */
final class PartialReplica {
    private PartialReplica() {}

    static Optional<Finding> find(Evidence evidence, Outcome outcome, Map<String, Integer> wanted) {
        return evidence.catalog.types().stream()
                .filter(type -> wanted.getOrDefault(type.name(), 0) % type.hostsPerReplica() != 0)
                .findFirst()
                .map(type -> {
                    int left = wanted.getOrDefault(type.name(), 0);
                    int started = evidence.plan.launch().getOrDefault(type.name(), 0);
                    long hosts = evidence.fleet().aliveOfType(type.name()) + (long) left;
                    Bounds bounds = new Bounds(type);
                    return Rule.PARTIAL_REPLICA
                            .error(
                                    type.origin().nearest(type.isKubeGroup() ? "numOfHosts" : "hosts_per_replica"),
                                    Phrases.stuck(outcome) + "the autoscaler wants "
                                            + Words.count(started + left, "host") + " of " + code(type.name())
                                            + ", but a replica has " + type.hostsPerReplica()
                                            + " and KubeRay rounds down, so "
                                            + (started == 0 ? "none starts" : started + " start") + ". Set "
                                            + code(bounds.minKey()) + " to " + bounds.figure(hosts)
                                            + ", or ask for whole replicas.")
                            .curedBy(bounds.raiseMin(hosts));
                });
    }
}
