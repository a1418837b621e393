/**
 * The rules for work that may run, but not as its author meant. All of them are tried on every workload. They read
 * the scenario and the plan, and change nothing.
 */
@NullMarked
package dev.berth.engine.explain.intent;

import org.jspecify.annotations.NullMarked;
