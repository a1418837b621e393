/**
 * How much more of a workload would fit. It answers by planning again with more work.
 */
@NullMarked
package dev.berth.engine.explain.room;

import org.jspecify.annotations.NullMarked;
