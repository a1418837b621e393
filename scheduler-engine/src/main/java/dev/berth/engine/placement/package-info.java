/** How Ray's core and Serve choose nodes, over a fleet whose free resources change. */
@NullMarked
package dev.berth.engine.placement;

import org.jspecify.annotations.NullMarked;
