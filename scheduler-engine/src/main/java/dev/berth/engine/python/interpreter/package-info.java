/**
 * Evaluates the part of Python that configuration code uses, without running it. It knows nothing of Ray.
 */
@NullMarked
package dev.berth.engine.python.interpreter;

import org.jspecify.annotations.NullMarked;
