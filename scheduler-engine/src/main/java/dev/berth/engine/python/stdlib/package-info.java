/**
 * Models of the libraries that configuration passes through: much of Python's standard library, pydantic, and the
 * command-line parsers. None of them starts work.
 */
@NullMarked
package dev.berth.engine.python.stdlib;

import org.jspecify.annotations.NullMarked;
