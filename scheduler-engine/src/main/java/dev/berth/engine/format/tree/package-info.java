/** Documents as trees of values with their places: YAML and JSON, and edits of their text. */
@NullMarked
package dev.berth.engine.format.tree;

import org.jspecify.annotations.NullMarked;
