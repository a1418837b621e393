/** Small controls and helpers that several views use. */
@NullMarked
package dev.berth.views.widget;

import org.jspecify.annotations.NullMarked;
