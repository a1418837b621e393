/**
 * Takes a job's needs from readings of a cluster, for code that cannot be read, and tells which commands they stand
 * for.
 */
@NullMarked
package dev.berth.engine.observe;

import org.jspecify.annotations.NullMarked;
