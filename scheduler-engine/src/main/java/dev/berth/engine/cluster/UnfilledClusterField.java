package dev.berth.engine.cluster;

import org.jspecify.annotations.Nullable;

/**
 * A field of a cluster's configuration that is unknown because a placeholder has no value.
 *
 * @param nodeType null for a field of the whole cluster
 * @param field a name of {@link UnknownFields}
 */
public record UnfilledClusterField(@Nullable String nodeType, String field, String placeholder) {}
