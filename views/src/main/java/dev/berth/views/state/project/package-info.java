/**
 * The open project and its chosen environment. Opening or closing a project resets the other models, so this package
 * may use all other state packages. It uses JavaFX properties, but no window or control.
 */
@NullMarked
package dev.berth.views.state.project;

import org.jspecify.annotations.NullMarked;
