/**
 * The immutable model of workloads: each kind's arguments, the demand that Ray's libraries turn them into, and the
 * scenario that joins workloads with a cluster. It builds on the cluster model, and knows no file format and nothing of
 * placement.
 */
@NullMarked
package dev.berth.engine.workload;

import org.jspecify.annotations.NullMarked;
