/** Why work does not run, or not as meant: one small class for each rule. */
@NullMarked
package dev.berth.engine.explain;

import org.jspecify.annotations.NullMarked;
