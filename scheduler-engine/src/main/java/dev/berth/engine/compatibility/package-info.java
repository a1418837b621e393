/**
 * Finds the features that a scenario uses, and how another release of Ray would take its work. It reads the model and
 * the release table, and changes neither.
 */
@NullMarked
package dev.berth.engine.compatibility;

import org.jspecify.annotations.NullMarked;
