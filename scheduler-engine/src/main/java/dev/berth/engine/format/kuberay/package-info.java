/**
 * Reads KubeRay's objects as the KubeRay operator and Ray's autoscaler do, and reports what either would reject. It
 * adds what it reads to a {@code ScenarioBuilder}, and never contacts Kubernetes.
 */
@NullMarked
package dev.berth.engine.format.kuberay;

import org.jspecify.annotations.NullMarked;
