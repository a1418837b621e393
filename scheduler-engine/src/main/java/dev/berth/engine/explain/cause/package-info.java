/**
 * The rules that say why a workload does not run. CauseFinder tries them in a fixed order and reports the first that
 * matches, since later ones would be its consequences. They read the plan and change nothing.
 */
@NullMarked
package dev.berth.engine.explain.cause;

import org.jspecify.annotations.NullMarked;
