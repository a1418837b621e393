/**
 * The way of a Ray cluster's pods from KubeRay through the queue, the API server and kube-scheduler. A simulation
 * belongs to one plan.
 */
@NullMarked
package dev.berth.engine.kubernetes.operator;

import org.jspecify.annotations.NullMarked;
