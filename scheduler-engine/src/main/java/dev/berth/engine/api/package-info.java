/** The engine as a library. This package is kept compatible from release to release; every other one is internal. */
@NullMarked
package dev.berth.engine.api;

import org.jspecify.annotations.NullMarked;
