/**
 * The table of Ray releases and the features that each one has. Of the model it uses only the TPU shapes, so that every
 * other part can ask it.
 */
@NullMarked
package dev.berth.engine.release;

import org.jspecify.annotations.NullMarked;
