package dev.berth.engine.format;

import java.util.LinkedHashMap;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * What the user says of the manifests, beside the files.
 *
 * @param cluster the cluster to plan, where the inputs hold several
 * @param variables the values of placeholders
 */
public record ManifestOptions(@Nullable String cluster, Map<String, String> variables) {
    public static final ManifestOptions NONE = new ManifestOptions(null, Map.of());

    /** Returns these options laid over a project's. */
    public ManifestOptions over(ManifestOptions project) {
        Map<String, String> all = new LinkedHashMap<>(project.variables);
        all.putAll(variables);
        return new ManifestOptions(cluster != null ? cluster : project.cluster, all);
    }
}
