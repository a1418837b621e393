/**
 * Finds which release-dependent Ray features a scenario uses, and how a given release of Ray would handle its
 * workloads. It reads the model and the release table, and changes neither.
 */
@NullMarked
package dev.berth.engine.compatibility;

import org.jspecify.annotations.NullMarked;
