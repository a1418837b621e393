/** Ray's labels and selectors: their syntax, their matching, and an index over many nodes. */
@NullMarked
package dev.berth.engine.label;

import org.jspecify.annotations.NullMarked;
