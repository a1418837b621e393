/** Edits that cure findings, each proven by reading and planning the edited text. */
@NullMarked
package dev.berth.engine.fix;

import org.jspecify.annotations.NullMarked;
