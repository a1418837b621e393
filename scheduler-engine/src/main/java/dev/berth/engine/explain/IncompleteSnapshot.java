package dev.berth.engine.explain;

import static dev.berth.engine.source.Words.code;
import static dev.berth.engine.source.Words.codes;

import dev.berth.engine.cluster.Cluster;
import dev.berth.engine.cluster.RayNode;
import dev.berth.engine.cluster.Unknowns;
import dev.berth.engine.source.Value;
import dev.berth.engine.workload.Workload;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;

/** What a snapshot could not learn. */
final class IncompleteSnapshot {
    private IncompleteSnapshot() {}

    static Stream<Finding> find(Cluster cluster) {
        List<Finding> findings = new ArrayList<>();
        for (String list : List.of(Unknowns.NODES, Unknowns.WORKLOADS)) {
            if (cluster.unknown().has(list)) {
                place(cluster, "unknown")
                        .ifPresent(at -> findings.add(Rule.INCOMPLETE_SNAPSHOT
                                .warning(
                                        at,
                                        "Ray's list of "
                                                + (list.equals(Unknowns.NODES)
                                                        ? "nodes was cut short, so there may be room that this plan does not see."
                                                        : "running work was cut short or failed, so some holders and pending work are missing.")
                                                + " Read the cluster again.")
                                .about(list)));
            }
        }
        List<RayNode> blind = cluster.nodes().stream()
                .filter(node -> node.unknown().has(Unknowns.AVAILABLE))
                .toList();
        if (!blind.isEmpty()) {
            findings.add(
                    Rule.INCOMPLETE_SNAPSHOT.warning(
                            blind.get(0).origin().nearest("unknown"),
                            "What is free on "
                                    + codes(blind.stream().map(RayNode::id).toList(), 4)
                                    + " is unknown, so Berth counts nothing as free there. Read the cluster again in a few seconds."));
        }
        return findings.stream();
    }

    static Finding hides(Workload workload) {
        return Rule.INCOMPLETE_SNAPSHOT.error(
                workload.place(),
                "Berth cannot tell whether " + code(workload.name())
                        + " runs: it fits none of the nodes that Ray listed, and that list was cut short. Read the cluster again.");
    }

    /** A key of the snapshot's own {@code cluster}, which may be in another file than the node types. */
    static Optional<Value> place(Cluster cluster, String key) {
        return cluster.nodes().stream()
                .map(node -> node.origin().parent())
                .filter(list -> list != null && list.key().equals("nodes"))
                .findFirst()
                .map(Value::parent)
                .or(() -> Optional.ofNullable(cluster.origin()))
                .map(owner -> owner.nearest(key));
    }
}
