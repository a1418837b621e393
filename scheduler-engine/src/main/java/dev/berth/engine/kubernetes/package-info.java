/**
 * The Kubernetes objects that decide whether a Ray cluster's pods start: machines, pods, pools, quotas and queues.
 * These are immutable records that know no file format and nothing of Ray's scheduler. A Kubernetes node is called a
 * machine, because "node" means a Ray node.
 */
@NullMarked
package dev.berth.engine.kubernetes;

import org.jspecify.annotations.NullMarked;
