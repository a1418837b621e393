/**
 * Predicts what a push or an undo would do, by a dry run against a fresh reading of the cluster, and raises the
 * objections that follow. It may read from the cluster, run the engine and call the drafters, but never writes.
 */
@NullMarked
package dev.berth.app.push.forecast;

import org.jspecify.annotations.NullMarked;
