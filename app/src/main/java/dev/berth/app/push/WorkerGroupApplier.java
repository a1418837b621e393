package dev.berth.app.push;

import static dev.berth.engine.wording.Words.quote;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ArrayNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.berth.app.live.ClusterClients;
import dev.berth.app.live.Json;
import dev.berth.app.live.KubeRayClient;
import dev.berth.engine.workload.Scenario;
import dev.berth.service.live.ClusterException;
import java.util.function.Supplier;

/** A worker group's labels, resources and replica bounds, by a JSON patch that touches no other group. */
record WorkerGroupApplier(ClusterClients peers, ChangeTarget.WorkerGroup target) implements ChangeApplier {
    private ObjectNode cluster() {
        ObjectNode cluster =
                peers.rayCluster().orElseThrow(() -> new ClusterException("This connection names no RayCluster.", 400));
        if (!cluster.at("/metadata/uid").asText().equals(target.uid())) {
            throw new ClusterException(
                    "The RayCluster is not the one that this change was made for: it was deleted and made again, or the context points elsewhere.",
                    412);
        }
        return cluster;
    }

    private String pathOf(JsonNode cluster) {
        JsonNode groups = cluster.at("/spec/workerGroupSpecs");
        for (int at = 0; at < groups.size(); at++) {
            if (groups.get(at).path("groupName").asText().equals(target.name())) {
                return "/spec/workerGroupSpecs/" + at;
            }
        }
        throw new ClusterException("The RayCluster no longer has the group " + quote(target.name()) + ".", 412);
    }

    @Override
    public JsonNode readCurrent(ClusterChange change) {
        ObjectNode cluster = cluster();
        return FieldPaths.pick(cluster.at(pathOf(cluster)), change.after());
    }

    @Override
    public ClusterChange write(ClusterChange change, JsonNode from, JsonNode to) {
        ChangeApplier.retryingConflicts(() -> {
            ObjectNode cluster = cluster();
            String path = pathOf(cluster);
            ObjectNode old = (ObjectNode) cluster.at(path);
            if (!Json.same(FieldPaths.pick(old, to), from)) {
                throw ChangeApplier.changedMeanwhile(change);
            }
            ObjectNode edited = old.deepCopy();
            FieldPaths.put(edited, to);
            ArrayNode operations =
                    Json.array().add(KubeRayClient.operation("test", path + "/groupName", old.path("groupName")));
            for (String key : WorkerGroupChangeDrafter.PUSHED_FIELDS) {
                JsonNode value = edited.path(key);
                if (!Json.same(old.path(key), value)) {
                    boolean gone = value.isMissingNode() || (value.isObject() && value.isEmpty());
                    operations.add(KubeRayClient.operation(gone ? "remove" : "add", path + "/" + key, value));
                }
            }
            peers.kubernetes().patch(KubeRayClient.CLUSTERS, cluster, operations);
        });
        return change;
    }

    @Override
    public UndoPreview previewUndo(ClusterChange change) {
        ObjectNode cluster = cluster();
        PodLoss loss = PodLoss.of(cluster, (ObjectNode) cluster.at(pathOf(cluster)), change.before());
        return new UndoPreview(loss.consequences(), loss);
    }

    @Override
    public ObservedEffect observe(ClusterChange change, JsonNode written, Supplier<Scenario> live) {
        return Json.same(readCurrent(change), written)
                ? ObservedEffect.done("stored")
                : ObservedEffect.failed("Kubernetes reads back other values");
    }
}
