/**
 * YAML and JSON as values that know their place in the text, and the edits that change one value while comments and
 * layout stay. The formats build on it; it knows none of them.
 */
@NullMarked
package dev.berth.engine.format.document;

import org.jspecify.annotations.NullMarked;
