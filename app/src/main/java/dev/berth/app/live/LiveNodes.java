package dev.berth.app.live;

import com.fasterxml.jackson.databind.JsonNode;
import dev.berth.engine.cluster.Resources;
import dev.berth.engine.cluster.Unknowns;
import dev.berth.engine.format.tree.Fields;
import dev.berth.engine.label.Labels;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;

/** Ray's list of nodes, as the nodes of a scenario. */
final class LiveNodes {
    private LiveNodes() {}

    /** Labels and totals come from the list alone, because the summary camel-cases their keys. */
    static Map<String, Object> node(JsonNode row, JsonNode usageByNode, Holdings holdings) {
        String id = row.path("node_id").asText();
        Resources totals = resources(row.path("resources_total"));
        Optional<Map<String, Double>> taken =
                UsageText.taken(usageByNode.path(id).asText("")).map(reported -> holdings.raise(id, reported));
        Map<String, Double> available = new TreeMap<>();
        taken.ifPresent(amounts -> amounts.forEach((name, amount) -> {
            if (amount > 0 && totals.names(name)) {
                available.put(
                        name,
                        Math.min(
                                totals.get(name),
                                Resources.exact(Math.rint(Math.max(0, totals.get(name) - amount) * Resources.UNIT))));
            }
        }));
        Map<String, String> labels = labels(row.path("labels"));
        List<String> unknown = new ArrayList<>(taken.isEmpty() ? List.of(Unknowns.AVAILABLE) : List.of());
        // Ray does not check the labels that it detects itself, and no selector can name a value that it would refuse.
        labels.entrySet()
                .removeIf(label -> Labels.keyProblem(label.getKey()).isPresent()
                        || Labels.valueProblem(label.getValue()).isPresent());
        labels.remove(Labels.NODE_ID, id);
        unknown.add(Unknowns.IDLE);
        return new Fields()
                .put("id", id)
                .putIf(row.path("is_head_node").asBoolean(), "head", true)
                .put("resources", totals.toMap())
                .putSome("available", new Resources(available).toMap())
                .put("labels", labels)
                .put("unknown", unknown)
                .map();
    }

    static Resources resources(JsonNode amounts) {
        return Json.resources(amounts).positive();
    }

    static Map<String, String> labels(JsonNode labels) {
        Map<String, String> all = new TreeMap<>();
        labels.properties()
                .forEach(entry -> all.put(entry.getKey(), entry.getValue().asText()));
        return all;
    }
}
