package dev.berth.app.live;

import com.fasterxml.jackson.databind.JsonNode;
import dev.berth.engine.cluster.Resources;
import dev.berth.engine.cluster.Unknowns;
import dev.berth.engine.format.scenario.LiveScenario;
import dev.berth.engine.label.Labels;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;

/** Ray's list of nodes, as the nodes of a scenario. */
final class LiveNodes {
    private LiveNodes() {}

    /** Labels and totals come from the list alone, because the summary camel-cases their keys. */
    static void add(LiveScenario live, JsonNode row, JsonNode usageByNode, Holdings holdings) {
        String id = row.path("node_id").asText();
        Resources totals = resources(row.path("resources_total"));
        Optional<Map<String, Double>> taken =
                UsageText.taken(usageByNode.path(id).asText("")).map(reported -> holdings.raise(id, reported));
        Map<String, Double> available = new TreeMap<>();
        taken.ifPresent(amounts -> amounts.forEach((name, amount) -> {
            if (amount > 0 && totals.names(name)) {
                double left = Math.rint(Math.max(0, totals.get(name) - amount) * Resources.UNIT);
                available.put(name, Math.min(totals.get(name), Resources.exact(left)));
            }
        }));
        Map<String, String> own = labels(row.path("labels"));
        // Ray does not check the labels that it detects itself, and no selector can name a value that it would refuse.
        own.entrySet()
                .removeIf(label -> Labels.keyProblem(label.getKey()).isPresent()
                        || Labels.valueProblem(label.getValue()).isPresent());
        Map<String, String> labels = new LinkedHashMap<>(Map.of(Labels.NODE_ID, id));
        labels.putAll(own);
        Set<String> unknown = taken.isEmpty() ? Set.of(Unknowns.AVAILABLE, Unknowns.IDLE) : Set.of(Unknowns.IDLE);
        live.addNode(id, row.path("is_head_node").asBoolean(), totals, new Resources(available), labels, unknown);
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
