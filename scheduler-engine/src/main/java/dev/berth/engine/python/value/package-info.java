/**
 * The values of a Python program: a sealed set of types, each known exactly, or unknown with the reason. It uses only
 * the syntax package.
 */
@NullMarked
package dev.berth.engine.python.value;

import org.jspecify.annotations.NullMarked;
