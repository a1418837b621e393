/**
 * Finds the work that a Python program asks Ray for, and turns remedies into edits of that program. It holds the
 * models of Ray's own API and follows entrypoints. The language itself is in the subpackages. No user code is ever
 * run.
 */
@NullMarked
package dev.berth.engine.python;

import org.jspecify.annotations.NullMarked;
