package dev.berth.app.live.snapshot;

import com.fasterxml.jackson.databind.JsonNode;
import dev.berth.app.live.http.Json;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

/**
 * Sums the resources that placement groups and actors hold on each node. Ray's lists of these are current, whereas
 * without autoscaler v2 its usage report lags by seconds. Tasks are not counted, because a task that waits for another
 * releases its CPU.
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

    /**
     * Returns the node's reported usage, with each resource raised to at least what groups and actors are known to hold
     * there.
     */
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
