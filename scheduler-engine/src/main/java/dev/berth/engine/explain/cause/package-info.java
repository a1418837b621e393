/** Why does it not run? */
@NullMarked
package dev.berth.engine.explain.cause;

import org.jspecify.annotations.NullMarked;
