/**
 * Python's built-in functions, and the methods of its built-in types. It builds on the interpreter and knows no
 * library.
 */
@NullMarked
package dev.berth.engine.python.builtin;

import org.jspecify.annotations.NullMarked;
