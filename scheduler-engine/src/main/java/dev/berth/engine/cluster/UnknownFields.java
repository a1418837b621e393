package dev.berth.engine.cluster;

import dev.berth.engine.label.LabelIndex;
import dev.berth.engine.label.Labels;
import java.util.Collection;
import java.util.Collections;
import java.util.Set;
import java.util.TreeSet;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/**
 * The fields whose values Berth could not learn from its inputs, by the names used in a scenario's {@code unknown}
 * list.
 */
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
    /** It is unknown what the program of a job or a Serve application requests once it runs. */
    public static final String CODE = "code";

    /** It is unknown whether the program ever reaches the statement that starts the workload. */
    public static final String REACHED = "reached";

    /** It is unknown whether Ray Data runs a read as tasks, or fuses it into the pool after it. */
    public static final String FUSION = "fusion";

    public static final String FALLBACKS = "fallback_strategy";
    /** It is unknown whether a cluster's autoscaler reads the priorities of its node types. */
    public static final String PRIORITY = "priority";

    /** It is unknown how large a cluster's pods become through in-place resizing. */
    public static final String POD_SIZES = "pod_sizes";

    /** It is unknown how many nodes of a type run at the start, up to its maximum. */
    public static final String MIN_WORKERS = "min_workers";

    /** It is unknown how many nodes a type, or the whole cluster, may have. */
    public static final String MAX_WORKERS = "max_workers";

    /** A cluster's configuration may have more node types than those that were read. */
    public static final String MORE_NODE_TYPES = "more_node_types";

    /** A cluster has a limit on the sum of its nodes' resources, which may stop a launch that its node types allow. */
    public static final String RESOURCE_LIMITS = "max_resources";

    public static final String STRATEGY = "strategy";
    public static final String SELECTORS = "bundle_label_selectors";

    public UnknownFields {
        fields = fields.isEmpty() ? Set.of() : Collections.unmodifiableSet(new TreeSet<>(fields));
    }

    /** Returns the field name that marks one label as unknown, such as {@code labels.zone}. */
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

    /** Returns the unknown label keys, in the form that {@link LabelIndex} takes. */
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
