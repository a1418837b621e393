/**
 * Evaluates Python without running it. What it models it gets as CPython does, and everything else is unknown. Where
 * it cannot decide a branch it takes every arm and merges the results. It knows nothing of Ray, and reaches built-ins
 * and libraries through interfaces.
 */
@NullMarked
package dev.berth.engine.python.interpreter;

import org.jspecify.annotations.NullMarked;
