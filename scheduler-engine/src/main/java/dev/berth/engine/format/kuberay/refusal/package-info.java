/**
 * What KubeRay's operator refuses in a RayCluster, RayJob, RayService or RayCronJob, after the rules of {@code ray-
 * operator/controllers/ray/utils/validation.go}. It uses the documents and the findings, and no reader.
 */
@NullMarked
package dev.berth.engine.format.kuberay.refusal;

import org.jspecify.annotations.NullMarked;
