/**
 * Reads the cluster launcher's YAML file, which {@code ray up} takes, into a cluster configuration. It never contacts a
 * cloud, so what the launcher would ask the cloud is marked as unknown.
 */
@NullMarked
package dev.berth.engine.format.launcher;

import org.jspecify.annotations.NullMarked;
