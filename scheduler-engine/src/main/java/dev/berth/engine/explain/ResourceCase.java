package dev.berth.engine.explain;

import static dev.berth.engine.source.Words.code;

import dev.berth.engine.cluster.NodeType;
import dev.berth.engine.cluster.Resources;
import dev.berth.engine.source.Edits;
import java.util.Locale;
import java.util.Set;
import java.util.stream.Stream;

/** Lower-case names that Ray takes for custom resources. */
final class ResourceCase {
    private static final Set<String> BUILT_IN = Set.of(Resources.CPU, Resources.GPU, Resources.TPU);

    private ResourceCase() {}

    static Stream<Finding> find(NodeType type) {
        return type.origin().entriesAt("resources").stream()
                .filter(entry -> !BUILT_IN.contains(entry.key())
                        && BUILT_IN.contains(entry.key().toUpperCase(Locale.ROOT)))
                .map(entry -> {
                    String proper = entry.key().toUpperCase(Locale.ROOT);
                    return Rule.RESOURCE_CASE
                            .warning(
                                    entry,
                                    "The autoscaler takes " + code(entry.key()) + " in " + code(type.name())
                                            + " for a custom resource, so work that asks for " + proper
                                            + " does not count it. Rename it to " + code(proper) + ".")
                            .about(type.name() + "/" + entry.key())
                            .curedBy(Remedy.of("Rename it to " + proper, () -> Edits.rename(entry, proper)));
                });
    }
}
