/**
 * Edits that replace a range of a text, and unified diffs between two texts. It knows no file format, and reads and
 * writes no file.
 */
@NullMarked
package dev.berth.engine.edit;

import org.jspecify.annotations.NullMarked;
