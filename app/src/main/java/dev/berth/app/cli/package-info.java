/**
 * The command line's root command, and the small commands that plan nothing: open, init, schema and completion. The
 * other commands are in its subpackages. It prints only through {@code Terminal}, and opens the console through a
 * callback, so it needs no JavaFX.
 */
@NullMarked
package dev.berth.app.cli;

import org.jspecify.annotations.NullMarked;
