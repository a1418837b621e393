/**
 * Turns a remedy into an edit of a Python program, and refuses one that would change a value which other code uses.
 */
@NullMarked
package dev.berth.engine.python.edit;

import org.jspecify.annotations.NullMarked;
