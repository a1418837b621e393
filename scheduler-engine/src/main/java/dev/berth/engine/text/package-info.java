/**
 * Texts and places in them: a source file, a location, and the excerpt that a message quotes, with secrets masked. It
 * uses nothing else of the engine but the small helpers.
 */
@NullMarked
package dev.berth.engine.text;

import org.jspecify.annotations.NullMarked;
