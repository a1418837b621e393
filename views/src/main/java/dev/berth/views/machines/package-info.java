/**
 * The Fleet picture by machine: Kubernetes machines, the Ray pods on them and the work in those, pending pods, and
 * quotas and queues.
 */
@NullMarked
package dev.berth.views.machines;

import org.jspecify.annotations.NullMarked;
