/**
 * How Ray's core and Serve choose a node for a task, an actor, a replica or a placement group. It reads the cluster and
 * workload models and changes only a {@code Fleet}, which tracks free resources. It launches no nodes and knows no file
 * format.
 */
@NullMarked
package dev.berth.engine.placement;

import org.jspecify.annotations.NullMarked;
