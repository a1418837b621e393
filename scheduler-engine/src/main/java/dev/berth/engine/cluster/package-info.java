/**
 * The immutable model of a cluster: resources, running nodes, node types as the autoscaler sees them, TPU slices and
 * prices. It knows no file format, and nothing of workloads or placement.
 */
@NullMarked
package dev.berth.engine.cluster;

import org.jspecify.annotations.NullMarked;
