/** The state that all views share. It uses JavaFX's properties and no window, and gets its threads by constructor. */
@NullMarked
package dev.berth.views.model;

import org.jspecify.annotations.NullMarked;
