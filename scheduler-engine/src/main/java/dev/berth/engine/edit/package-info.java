/**
 * Replacements in a text, and the line diff between two texts. It knows no format.
 */
@NullMarked
package dev.berth.engine.edit;

import org.jspecify.annotations.NullMarked;
