/**
 * What the canvas pictures share: a viewport that scrolls and handles the keyboard, a pen, resource gauges, colours
 * and a legend. It may use the state packages and the widgets, but no tool window.
 */
@NullMarked
package dev.berth.views.picture;

import org.jspecify.annotations.NullMarked;
