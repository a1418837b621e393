/**
 * What KubeRay does when a RayService's manifest changes: whether it starts a second cluster.
 * It uses the documents, and plans nothing.
 */
@NullMarked
package dev.berth.engine.format.kuberay.upgrade;

import org.jspecify.annotations.NullMarked;
