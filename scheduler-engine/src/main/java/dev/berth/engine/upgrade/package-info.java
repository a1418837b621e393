/**
 * What KubeRay does when a RayService's manifest changes: whether it starts a second cluster, and whether that finds
 * room. It uses the documents and the planner.
 */
@NullMarked
package dev.berth.engine.upgrade;

import org.jspecify.annotations.NullMarked;
