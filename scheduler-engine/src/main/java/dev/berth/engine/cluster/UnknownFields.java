package dev.berth.engine.cluster;

import dev.berth.engine.label.LabelIndex;
import dev.berth.engine.label.Labels;
import java.util.Collection;
import java.util.Collections;
import java.util.Set;
import java.util.TreeSet;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** The fields that a snapshot or a manifest could not tell, by the names that a scenario's {@code unknown} takes. */
public record UnknownFields(Set<String> fields) {
    public static final UnknownFields NONE = new UnknownFields(Set.of());
    public static final String AVAILABLE = "available";
    public static final String LABELS = "labels";
    public static final String RESOURCES = "resources";
    public static final String IDLE = "idle_s";
    public static final String NODE_TYPES = "node_types";
    public static final String NODES = "nodes";
    public static final String WORKLOADS = "workloads";
    public static final String ACTOR_OPTIONS = "ray_actor_options";
    public static final String REPLICAS = "num_replicas";
    public static final String DEPLOYMENTS = "deployments";
    /** What the program of a job or a Serve application asks for once it runs. */
    public static final String CODE = "code";

    /** Whether its program gets as far as starting it. */
    public static final String REACHED = "reached";

    public static final String FALLBACKS = "fallback_strategy";
    /** On a cluster: whether its autoscaler reads the priorities of its node types. */
    public static final String PRIORITY = "priority";

    /** On a cluster: how far its pods grow in place. */
    public static final String POD_SIZES = "pod_sizes";

    public static final String STRATEGY = "strategy";
    public static final String SELECTORS = "bundle_label_selectors";

    public UnknownFields {
        fields = fields.isEmpty() ? Set.of() : Collections.unmodifiableSet(new TreeSet<>(fields));
    }

    /** The name for one unknown label, such as {@code labels.zone}. */
    public static String label(String key) {
        return LABELS + "." + key;
    }

    public static String resource(String name) {
        return RESOURCES + "." + name;
    }

    public boolean isEmpty() {
        return fields.isEmpty();
    }

    public boolean has(String field) {
        return fields.contains(field);
    }

    public boolean hasLabel(String key) {
        return !isEmpty() && !key.equals(Labels.NODE_ID) && (has(LABELS) || has(label(key)));
    }

    public boolean hasResource(String name) {
        return !isEmpty() && (has(RESOURCES) || has(resource(name)));
    }

    /** The unknown label keys, in the form that {@link LabelIndex} takes. */
    public Set<String> labelKeys() {
        if (isEmpty()) {
            return Set.of();
        }
        return has(LABELS)
                ? Set.of(LabelIndex.EVERY_KEY)
                : fields.stream()
                        .filter(field -> field.startsWith(label("")))
                        .map(field -> field.substring(label("").length()))
                        .collect(Collectors.toSet());
    }

    public UnknownFields and(UnknownFields other) {
        return other.isEmpty()
                ? this
                : new UnknownFields(
                        Stream.concat(fields.stream(), other.fields.stream()).collect(Collectors.toSet()));
    }

    public UnknownFields without(Collection<String> known) {
        return isEmpty()
                ? this
                : new UnknownFields(
                        fields.stream().filter(field -> !known.contains(field)).collect(Collectors.toSet()));
    }
}
