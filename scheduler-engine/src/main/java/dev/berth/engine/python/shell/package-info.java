/**
 * Follows shell commands and scripts, as parsed by tree-sitter: variables, arguments, arithmetic, conditions and
 * loops. It runs nothing, and hands each external command to its caller.
 */
@NullMarked
package dev.berth.engine.python.shell;

import org.jspecify.annotations.NullMarked;
