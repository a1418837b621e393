/**
 * Turns the remedies of findings into text edits, and proves each by reading and planning the edited text. It works on
 * dry runs in memory, and writes no file.
 */
@NullMarked
package dev.berth.engine.fix;

import org.jspecify.annotations.NullMarked;
