package dev.berth.engine.explain.cause;

import static dev.berth.engine.source.Words.code;

import dev.berth.engine.explain.evidence.Bounds;
import dev.berth.engine.explain.evidence.Evidence;
import dev.berth.engine.explain.evidence.Phrases;
import dev.berth.engine.finding.Finding;
import dev.berth.engine.finding.Gist;
import dev.berth.engine.finding.Rule;
import dev.berth.engine.plan.Outcome;
import dev.berth.engine.source.Field;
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
                                    type.origin().place(Field.HOSTS_PER_REPLICA),
                                    Phrases.stuck(outcome) + "the autoscaler wants "
                                            + Words.count(started + left, "host") + " of " + code(type.name())
                                            + ", but a replica has " + type.hostsPerReplica()
                                            + " and KubeRay rounds down, so "
                                            + (started == 0 ? "none starts" : started + " start") + ".")
                            .inShort(Gist.of("KubeRay rounds the wanted hosts down")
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
