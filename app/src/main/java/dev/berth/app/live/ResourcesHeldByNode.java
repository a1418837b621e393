package dev.berth.app.live;

import com.fasterxml.jackson.databind.JsonNode;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

/**
 * What groups and actors hold on each node. Their lists are current, whereas the usage text lags by seconds without
 * autoscaler v2. Tasks are left out, because one that waits for another gives up its CPU.
 */
final class ResourcesHeldByNode {
    private final Map<String, Map<String, Double>> byNode = new HashMap<>();

    ResourcesHeldByNode(List<JsonNode> groups, List<JsonNode> actors) {
        groups.stream()
                .flatMap(group -> group.path("bundles").valueStream())
                .forEach(bundle -> add(bundle, "unit_resources"));
        actors.stream()
                .filter(actor -> Json.has(actor, "state", "ALIVE")
                        && actor.path("placement_group_id").asText("").isEmpty())
                .forEach(actor -> add(actor, "required_resources"));
    }

    /** What the usage text reports as taken, raised to what is known to be held. */
    Map<String, Double> atLeastHeld(String node, Map<String, Double> reported) {
        Map<String, Double> taken = new HashMap<>(reported);
        byNode.getOrDefault(node, Map.of()).forEach((name, held) -> taken.merge(name, held, Math::max));
        return taken;
    }

    private void add(JsonNode holder, String amountsKey) {
        Map<String, Double> held = byNode.computeIfAbsent(holder.path("node_id").asText(""), node -> new HashMap<>());
        LiveNodeReader.resources(holder.path(amountsKey))
                .amounts()
                .forEach((name, amount) -> held.merge(name, amount, Double::sum));
    }
}
