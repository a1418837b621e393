package dev.berth.app.push;

import static dev.berth.engine.wording.Words.code;
import static dev.berth.engine.wording.Words.codes;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.berth.app.live.Json;
import dev.berth.engine.cluster.RayNode;
import dev.berth.engine.label.Labels;
import dev.berth.engine.wording.Words;
import dev.berth.engine.workload.Scenario;
import dev.berth.engine.workload.Workload;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/**
 * The pods that go when a worker group's fields change, by a push or by an undo.
 *
 * @param wholeCluster whether every pod of the cluster goes
 * @param pods how many of the group's go, otherwise
 * @param idleFirst whether the autoscaler picks them, and not the operator
 */
record PodLoss(String group, boolean wholeCluster, long pods, boolean idleFirst, List<String> consequences) {
    static PodLoss of(JsonNode cluster, ObjectNode group, JsonNode to) {
        ObjectNode edited = group.deepCopy();
        FieldPaths.put(edited, to);
        boolean changesPods = Stream.of("labels", "resources")
                .anyMatch(key -> !Json.map(group.path(key)).equals(Json.map(edited.path(key))));
        boolean all =
                changesPods && cluster.at("/spec/upgradeStrategy/type").asText().equals("Recreate");
        boolean scales = cluster.at("/spec/enableInTreeAutoscaling").asBoolean();
        // With an autoscaler, the operator deletes only what that names, and a lower minimum frees only idle nodes.
        long kept = scales ? Math.min(replicas(group), maxReplicas(edited)) : replicas(edited);
        long hosts = group.path("numOfHosts").asLong(1);
        long pods = Math.max(0, replicas(group) - kept) * hosts;
        List<String> consequences = new ArrayList<>();
        if (changesPods) {
            consequences.add(
                    all
                            ? "The upgrade strategy is Recreate: every pod is deleted and recreated, the head included, and all running work ends."
                            : "Running pods keep their labels and resources. Only new pods get these, though the autoscaler plans with them at once.");
        }
        String share = pods + " of the group's " + Words.count(replicas(group) * hosts, "pod");
        if (pods > 0) {
            consequences.add(
                    scales
                            ? "The autoscaler deletes " + share
                                    + " to get under the maximum, busy ones too if too few are idle, and the work on them ends."
                            : "There is no autoscaler, so the operator deletes " + share
                                    + " at random, busy ones too, and the work on them ends.");
        }
        return new PodLoss(group.path("groupName").asText(), all, pods, scales, consequences);
    }

    /** As the operator counts them: within the bounds. */
    private static long replicas(JsonNode group) {
        long least = group.path("minReplicas").asLong();
        long wanted = Math.max(least, group.path("replicas").asLong());
        return group.path("suspend").asBoolean() ? 0 : Math.min(maxReplicas(group), wanted);
    }

    private static long maxReplicas(JsonNode group) {
        return group.path("maxReplicas").asLong(Integer.MAX_VALUE);
    }

    boolean threatens(RayNode node) {
        return wholeCluster || (pods > 0 && group.equals(node.labels().get(Labels.NODE_GROUP)));
    }

    /** The work of a live cluster that may go with the pods. */
    List<String> workloadsAtRisk(Scenario live) {
        Set<String> nodes = live.cluster().nodes().stream()
                .filter(this::threatens)
                .map(RayNode::id)
                .collect(Collectors.toSet());
        return live.workloads().stream()
                .filter(work -> wholeCluster || work.runningOn().stream().anyMatch(nodes::contains))
                .map(Workload::name)
                .toList();
    }

    Optional<String> warning(List<String> workloads) {
        String words = "The pods that go with the change to " + code(group) + " may take ";
        return workloads.isEmpty() ? Optional.empty() : Optional.of(words + codes(workloads, 8) + " with them.");
    }

    String predicted(String otherwise) {
        if (wholeCluster) {
            return "every pod is recreated";
        }
        return pods > 0 ? "loses " + Words.count(pods, "pod") : otherwise;
    }
}
