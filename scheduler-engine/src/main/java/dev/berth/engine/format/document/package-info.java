/**
 * Parses YAML and JSON into values that know their position in the text, and edits one value while preserving comments
 * and layout. The readers of each input format build on it; it depends on none of them.
 */
@NullMarked
package dev.berth.engine.format.document;

import org.jspecify.annotations.NullMarked;
