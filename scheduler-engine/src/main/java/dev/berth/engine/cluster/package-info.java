/** Resources, nodes as they run, node types as the autoscaler sees them, and slices. */
@NullMarked
package dev.berth.engine.cluster;

import org.jspecify.annotations.NullMarked;
