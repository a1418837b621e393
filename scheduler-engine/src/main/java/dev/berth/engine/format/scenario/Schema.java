package dev.berth.engine.format.scenario;

import com.fasterxml.jackson.core.JsonFactory;
import com.fasterxml.jackson.core.JsonGenerator;
import com.fasterxml.jackson.core.JsonParser;
import dev.berth.engine.format.kind.Key;
import dev.berth.engine.format.kind.Kinds;
import java.io.IOException;
import java.io.StringWriter;
import java.io.UncheckedIOException;
import java.util.List;
import java.util.stream.Stream;

/** The keys of a scenario, and its JSON Schema. */
public final class Schema {
    public static final int VERSION = 1;
    private static final String LABELS =
            Key.oneOf(Key.SELECTOR, "{\"type\": \"string\", \"description\": \"k=v,k2=v2\"}");
    private static final Key UNKNOWN = Key.of("unknown", Key.NAMES);

    static final Key TPU = Key.mapping(
            "tpu",
            List.of(
                    Key.of("version", Key.TEXT).needed(),
                    Key.of("topology", Key.TOPOLOGY).needed()));
    public static final Key NODE_TYPE = Key.mapping(
            "node_types",
            List.of(
                    Key.of("resources", Key.RESOURCES),
                    Key.of("labels", LABELS),
                    Key.whole("min_workers", 0),
                    Key.whole("max_workers", 0),
                    Key.whole("starting_workers", 0),
                    Key.whole("hosts_per_replica", 1),
                    Key.whole("hosts_per_launch", 1),
                    Key.of("priority", "{\"type\": \"integer\"}"),
                    Key.of("idle_timeout_s", Key.AMOUNT),
                    TPU,
                    Key.of("undeclared_resources", Key.RESOURCES),
                    Key.of("undeclared_labels", LABELS),
                    UNKNOWN));
    static final Key NODE = Key.mapping(
            "nodes",
            List.of(
                    Key.of("id", Key.TEXT).needed(),
                    Key.of("name", Key.TEXT),
                    Key.of("type", Key.TEXT),
                    Key.of("head", Key.FLAG),
                    Key.of("resources", Key.RESOURCES),
                    Key.of("available", Key.RESOURCES),
                    Key.of("labels", LABELS),
                    Key.of("labels_file", Key.TEXT),
                    Key.of("idle_s", Key.AMOUNT),
                    UNKNOWN));
    static final Key AUTOSCALER = Key.choice("autoscaler", List.of("v2", "v1", "none"));
    static final Key CLUSTER = Key.mapping(
            "cluster",
            List.of(
                    Key.of("taken", Key.TEXT),
                    Key.of("ray_version", Key.TEXT),
                    AUTOSCALER,
                    Key.whole("max_workers", 0),
                    Key.of("idle_timeout_s", Key.AMOUNT),
                    NODE_TYPE.shaped(type -> "{\"type\": \"object\", \"additionalProperties\": " + type + "}"),
                    NODE.shaped(Key::listOf),
                    UNKNOWN,
                    Key.of("stuck_launches", Key.NAMES),
                    Key.of("suspended", Key.FLAG)));
    static final Key ARRIVAL = Key.choice("arrival", List.of("together", "in_turn"));
    static final Key SETTINGS = Key.mapping(
            "settings",
            List.of(ARRIVAL, Key.of("serve_pack_scheduling", Key.FLAG), Key.of("autoscaler_sees_fallbacks", Key.FLAG)));
    static final Key ROOT = Key.mapping(
            "",
            List.of(
                    Key.of("version", "{\"const\": " + VERSION + "}"),
                    SETTINGS,
                    CLUSTER,
                    PriceReader.PRICES,
                    Key.of(
                            "workloads",
                            Key.listOf(Key.oneOf(Kinds.ALL.stream()
                                    .map(kind -> kind.key().schema())
                                    .toArray(String[]::new))))));

    private static final String HEAD = """
            {"$schema": "https://json-schema.org/draft/2020-12/schema", "title": "Berth scenario, version 1",
             "$defs": {
               "amount": {"description": "A number, or a Kubernetes quantity such as 500m or 16Gi.", "oneOf": [
                 {"type": "number", "minimum": 0},
                 {"type": "string", "pattern": "^[0-9.][0-9._]*([eE][+-]?[0-9]+)?([numk]|[KMGTPE]i?)?$"}]},
               "selector": {"type": "object", "description": "Label keys, each with v, !v, in(a,b) or !in(a,b), read as typed.",
                 "additionalProperties": {"type": ["string", "number", "boolean"]}}},
            """;

    private Schema() {}

    /** The keys of this name, wherever they stand; the root's name is empty. */
    public static Stream<Key> named(String name) {
        return Stream.concat(
                        ROOT.all(),
                        Kinds.ALL.stream().flatMap(kind -> kind.keys().stream()).flatMap(Key::all))
                .filter(key -> key.name().equals(name));
    }

    public static String json() {
        JsonFactory factory = new JsonFactory();
        StringWriter text = new StringWriter();
        try (JsonParser parser = factory.createParser(HEAD + ROOT.schema().substring(1));
                JsonGenerator out = factory.createGenerator(text).useDefaultPrettyPrinter()) {
            parser.nextToken();
            out.copyCurrentStructure(parser);
        } catch (IOException malformed) {
            throw new UncheckedIOException(malformed);
        }
        return text + "\n";
    }
}
