package dev.berth.engine.format.kind;

import java.util.Map;

/** What a key holds, as far as a form needs to know. It follows from the key's schema. */
public enum SchemaKeyShape {
    TEXT,
    NUMBER,
    FLAG,
    /** A list of scalars. */
    WORDS,
    /** A number, or a list of them. */
    NUMBERS,
    RESOURCES,
    /** A mapping of any names to scalars. */
    PAIRS,
    SELECTOR,
    BUNDLES,
    /** A selector for each bundle. */
    SELECTORS,
    SELECTOR_OR_SELECTORS,
    /** A mapping of the key's parts, or one of its choices if it has some. */
    MAPPING,
    /** A list of such mappings. */
    MAPPINGS;

    private static final Map<String, SchemaKeyShape> BY_SCHEMA = Map.of(
            SchemaKey.FLAG,
            FLAG,
            SchemaKey.RESOURCES,
            RESOURCES,
            SchemaKey.SELECTOR,
            SELECTOR,
            SchemaKey.BUNDLES,
            BUNDLES,
            SchemaKey.SELECTORS,
            SELECTORS,
            SchemaKey.oneOf(SchemaKey.SELECTOR, SchemaKey.SELECTORS),
            SELECTOR_OR_SELECTORS);

    /** Throws for a schema that no shape describes, so that a new sort of key cannot go without a control. */
    public static SchemaKeyShape of(SchemaKey key) {
        String schema = key.schema();
        boolean list = schema.startsWith("{\"type\": \"array\"");
        if (!key.parts().isEmpty()) {
            return list ? MAPPINGS : MAPPING;
        }
        if (BY_SCHEMA.containsKey(schema)) {
            return BY_SCHEMA.get(schema);
        }
        String inner = schema.replaceFirst("^\\{\"type\": \"object\", \"additionalProperties\": ", "");
        boolean numeric = schema.contains("\"integer\"") || schema.equals(SchemaKey.AMOUNT);
        if (inner.contains("\"object\"") || inner.contains(SchemaKey.SELECTOR)) {
            throw new IllegalArgumentException("No shape describes " + key.name() + ": " + schema);
        }
        if (!inner.equals(schema)) {
            return PAIRS;
        }
        if (schema.contains("\"array\"")) {
            return list ? WORDS : NUMBERS;
        }
        return numeric ? NUMBER : TEXT;
    }
}
