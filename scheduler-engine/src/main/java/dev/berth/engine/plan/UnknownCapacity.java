package dev.berth.engine.plan;

import dev.berth.engine.cluster.Cluster;
import dev.berth.engine.cluster.UnknownFields;
import dev.berth.engine.collect.Lists;
import dev.berth.engine.finding.Finding;
import dev.berth.engine.finding.RuleId;

/** Tells which verdicts rest on the size of a cluster that its files do not give in full. */
public final class UnknownCapacity {
    private UnknownCapacity() {}

    /** Returns whether a workload's status could be another on the cluster as it really is. */
    public static boolean decides(Cluster cluster, WorkloadStatus status) {
        return (status.fails() && cluster.unknown().has(UnknownFields.CAPACITY))
                || (status == WorkloadStatus.SCALE_UP && cluster.unknown().has(UnknownFields.RESOURCE_LIMITS));
    }

    /** Returns the line that says what is missing about the cluster. */
    public static String reason(Cluster cluster) {
        return Lists.first(cluster.origins().remarks(), remark -> remark.rule() == RuleId.UNKNOWN_RESOURCES)
                .map(Finding::message)
                .orElse("The cluster's size is not known. State its node types, and take that out of its `unknown`.");
    }
}
