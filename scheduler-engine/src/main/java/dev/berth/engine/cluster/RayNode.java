package dev.berth.engine.cluster;

import static java.util.Objects.requireNonNullElse;

import dev.berth.engine.label.Clause;
import dev.berth.engine.label.Labels;
import dev.berth.engine.label.Selector;
import dev.berth.engine.origin.Origin;
import java.util.LinkedHashMap;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * A node as it runs, with every label and resource that Ray gave it.
 *
 * @param name its pod's or host's, if it is live
 * @param available what is free of the resources that are partly used
 */
public record RayNode(
        String id,
        @Nullable String name,
        @Nullable String type,
        boolean head,
        Resources resources,
        Resources available,
        Map<String, String> labels,
        double idleSeconds,
        UnknownFields unknown,
        Origin origin) {
    /** Its type, or what stands for one where no manifest gives it. */
    public String group() {
        return requireNonNullElse(type, labels.getOrDefault(Labels.NODE_GROUP, head ? "head" : "nodes"));
    }

    public RayNode typed(@Nullable String other) {
        return new RayNode(id, name, other, head, resources, available, labels, idleSeconds, unknown, origin);
    }

    public @Nullable String slice() {
        return labels.get(Labels.SLICE_NAME);
    }

    /** Its name, else its id; for Ray's own 56 hex digits, the type and the two ends of the id. */
    public String shortName() {
        if (name != null) {
            return name;
        }
        return id.length() < 56
                ? id
                : (head ? "head" : labels.getOrDefault(Labels.NODE_GROUP, "node")) + " " + id.substring(0, 4) + "…"
                        + id.substring(id.length() - 4);
    }

    /** Unknown is not free. */
    public double free(String resource) {
        return available.names(resource)
                ? available.get(resource)
                : unknown.has(UnknownFields.AVAILABLE) ? 0 : resources.get(resource);
    }

    public boolean passes(Clause clause) {
        return clause.matches(labels) || unknown.hasLabel(clause.key());
    }

    public boolean passes(Selector selector) {
        return selector.clauses().stream().allMatch(this::passes);
    }

    public RayNode offering(String resource) {
        return new RayNode(
                id,
                name,
                type,
                head,
                resources.withDefault(resource, 1),
                available,
                labels,
                idleSeconds,
                unknown,
                origin);
    }

    /** This node once work that holds {@code share} of it has ended. */
    public RayNode releasing(Resources share) {
        Map<String, Double> free = new LinkedHashMap<>(available.amounts());
        share.visible().amounts().forEach((name, amount) -> {
            if (resources.names(name)) {
                free.put(
                        name,
                        Math.min(
                                resources.get(name),
                                Resources.exact((double) Resources.fixed(free(name)) + Resources.fixed(amount))));
            }
        });
        return new RayNode(id, name, type, head, resources, new Resources(free), labels, idleSeconds, unknown, origin);
    }
}
