/**
 * Finds the programs that the inputs lead to, follows their entrypoints, and returns the work that they ask for. The
 * subpackages hold the language, the libraries and Ray's API. No user code is ever run.
 */
@NullMarked
package dev.berth.engine.python;

import org.jspecify.annotations.NullMarked;
