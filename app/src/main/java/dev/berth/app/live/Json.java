package dev.berth.app.live;

import com.fasterxml.jackson.core.JsonProcessingException;
import com.fasterxml.jackson.core.type.TypeReference;
import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import com.fasterxml.jackson.databind.node.ArrayNode;
import com.fasterxml.jackson.databind.node.NullNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.berth.engine.cluster.Resources;
import java.util.Comparator;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;
import org.jspecify.annotations.Nullable;

/** Jackson's trees, as the live code uses them. */
public final class Json {
    private static final ObjectMapper MAPPER = new ObjectMapper();

    private Json() {}

    public static ObjectNode object() {
        return MAPPER.createObjectNode();
    }

    public static ArrayNode array() {
        return MAPPER.createArrayNode();
    }

    public static JsonNode tree(@Nullable Object plain) {
        return plain == null ? NullNode.getInstance() : MAPPER.valueToTree(plain);
    }

    public static Map<String, Object> map(JsonNode object) {
        return object.isObject()
                ? MAPPER.convertValue(object, new TypeReference<LinkedHashMap<String, Object>>() {})
                : new LinkedHashMap<>();
    }

    public static Resources resources(JsonNode amounts) {
        Map<String, Double> all = new TreeMap<>();
        amounts.properties()
                .forEach(entry -> all.put(entry.getKey(), entry.getValue().asDouble()));
        return new Resources(all);
    }

    /** The item of a list in a Serve config that has this name. */
    public static Optional<ObjectNode> named(JsonNode list, String name) {
        return list.valueStream()
                .filter(item -> item.path("name").asText("default").equals(name))
                .map(ObjectNode.class::cast)
                .findFirst();
    }

    public static Optional<JsonNode> parse(String text) {
        try {
            return Optional.of(MAPPER.readTree(text)).filter(JsonNode::isContainerNode);
        } catch (JsonProcessingException broken) {
            return Optional.empty();
        }
    }

    public static boolean has(JsonNode object, String key, String text) {
        return object.path(key).asText().equals(text);
    }

    public static boolean isAbsent(JsonNode node) {
        return node.isNull() || node.isMissingNode();
    }

    /** Equal, where 1 is 1.0: Ray reads whole amounts back with a decimal point. */
    public static boolean same(JsonNode a, JsonNode b) {
        Comparator<JsonNode> byValue = (x, y) ->
                x.isNumber() && y.isNumber() ? Double.compare(x.asDouble(), y.asDouble()) : x.equals(y) ? 0 : 1;
        return (isAbsent(a) && isAbsent(b)) || a.equals(byValue, b);
    }
}
