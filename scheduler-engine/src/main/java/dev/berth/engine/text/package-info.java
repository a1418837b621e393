/**
 * Texts and places in them: a source file, a location, an edit and a diff. It uses nothing else of the engine but the
 * small helpers.
 */
@NullMarked
package dev.berth.engine.text;

import org.jspecify.annotations.NullMarked;
