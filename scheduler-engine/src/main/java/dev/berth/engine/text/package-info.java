/**
 * Source texts and positions in them: a file with its line index, a location, a text embedded in a file, and heuristics
 * for text that may hold a secret. Of the engine, it uses only the {@code wording} helpers.
 */
@NullMarked
package dev.berth.engine.text;

import org.jspecify.annotations.NullMarked;
