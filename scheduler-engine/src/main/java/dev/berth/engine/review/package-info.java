/**
 * Finds the causes behind two plans' differences: each edit that matters to placement, cost or resilience, where it
 * was written, and its effect. An effect is always the difference between two plans. It uses {@code dryrun}, and no
 * package of the engine uses it.
 */
@NullMarked
package dev.berth.engine.review;

import org.jspecify.annotations.NullMarked;
