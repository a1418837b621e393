/**
 * Python source as a tree, from tree-sitter, and the places where values are written. It evaluates nothing.
 */
@NullMarked
package dev.berth.engine.python.syntax;

import org.jspecify.annotations.NullMarked;
