/**
 * The engine's entry point, shared by the command line, the console, pushes and the public API. It reads inputs into a
 * scenario, plans and analyses it, and compares plans. It opens no file itself: all texts are passed in or come through
 * a resolver.
 */
@NullMarked
package dev.berth.engine.dryrun;

import org.jspecify.annotations.NullMarked;
