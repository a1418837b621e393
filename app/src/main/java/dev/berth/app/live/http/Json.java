package dev.berth.app.live.http;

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

/** Helpers for building, reading and comparing Jackson's JSON trees. */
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

    /**
     * Returns the application or deployment with this name from a list in a Serve config. An item without a name is
     * called {@code default}.
     */
    public static Optional<ObjectNode> named(JsonNode list, String name) {
        return list.valueStream()
                .filter(item -> item.path("name").asText("default").equals(name))
                .map(ObjectNode.class::cast)
                .findFirst();
    }

    /** Parses a JSON object or array. Returns empty for any other text. */
    public static Optional<JsonNode> parse(String text) {
        try {
            return Optional.of(MAPPER.readTree(text)).filter(JsonNode::isContainerNode);
        } catch (JsonProcessingException broken) {
            return Optional.empty();
        }
    }

    /** Returns whether the object's value for the key is this text. */
    public static boolean has(JsonNode object, String key, String text) {
        return object.path(key).asText().equals(text);
    }

    public static boolean isAbsent(JsonNode node) {
        return node.isNull() || node.isMissingNode();
    }

    /**
     * Compares two trees, treating 1 as equal to 1.0 and null as equal to a missing value. Ray returns whole amounts
     * with a decimal point.
     */
    public static boolean same(JsonNode a, JsonNode b) {
        Comparator<JsonNode> byValue = (x, y) -> {
            if (x.isNumber() && y.isNumber()) {
                return Double.compare(x.asDouble(), y.asDouble());
            }
            return x.equals(y) ? 0 : 1;
        };
        return (isAbsent(a) && isAbsent(b)) || a.equals(byValue, b);
    }
}
