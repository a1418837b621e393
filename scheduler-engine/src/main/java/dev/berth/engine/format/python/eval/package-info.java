/** Evaluates as much of a Python program as can be known without running it. It knows nothing of Ray. */
@NullMarked
package dev.berth.engine.format.python.eval;

import org.jspecify.annotations.NullMarked;
