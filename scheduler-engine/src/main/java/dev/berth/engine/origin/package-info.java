/**
 * Links the model to the text that it was read from, so that a finding can point at a line and a remedy can name what
 * to change. It holds no format: each format turns a change into an edit.
 */
@NullMarked
package dev.berth.engine.origin;

import org.jspecify.annotations.NullMarked;
