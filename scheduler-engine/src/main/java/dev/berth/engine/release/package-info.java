/**
 * The table of Ray releases and the features that each one has. It uses no other part of the model, so that every
 * part can ask it.
 */
@NullMarked
package dev.berth.engine.release;

import org.jspecify.annotations.NullMarked;
