/**
 * The public API for using the engine as a library: {@link dev.berth.engine.api.Berth} and the records that it returns.
 * This package stays compatible from release to release; every other one is internal. It may use the rest of the
 * engine, and nothing in the engine uses it.
 */
@NullMarked
package dev.berth.engine.api;

import org.jspecify.annotations.NullMarked;
