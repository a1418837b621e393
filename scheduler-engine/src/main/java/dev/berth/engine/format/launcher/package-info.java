/** The cluster launcher's file. */
@NullMarked
package dev.berth.engine.format.launcher;

import org.jspecify.annotations.NullMarked;
