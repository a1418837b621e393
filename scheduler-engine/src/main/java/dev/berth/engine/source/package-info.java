/** Text with positions: YAML and JSON trees that remember where each value was typed, and edits to that text. */
@NullMarked
package dev.berth.engine.source;

import org.jspecify.annotations.NullMarked;
