package dev.berth.engine.explain.setup;

import static dev.berth.engine.wording.Words.code;
import static java.util.Objects.requireNonNull;

import dev.berth.engine.cluster.Cluster;
import dev.berth.engine.finding.Finding;
import dev.berth.engine.finding.RuleId;
import dev.berth.engine.finding.Severity;
import dev.berth.engine.origin.Origin;
import dev.berth.engine.origin.SourceChange;

/** A cluster that has no pods until it is resumed. */
public final class Suspended {
    private Suspended() {}

    public static Finding finding(Cluster cluster, Severity severity, String start) {
        Origin at = requireNonNull(cluster.written().suspendedBy());
        return RuleId.SUSPENDED
                .finding(
                        severity,
                        at,
                        start + "the cluster is suspended, so it has no pods, and any that run are deleted. Set "
                                + code(at.key()) + " to false.")
                .curedBy("Set " + at.key() + " to false", new SourceChange.Replace(at, false));
    }
}
