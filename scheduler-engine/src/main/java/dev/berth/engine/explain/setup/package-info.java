/**
 * The rules about the cluster's own configuration and state, whatever work it has. They read the scenario, and change
 * nothing.
 */
@NullMarked
package dev.berth.engine.explain.setup;

import org.jspecify.annotations.NullMarked;
