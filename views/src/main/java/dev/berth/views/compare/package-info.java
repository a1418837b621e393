/**
 * The Compare tool window: what the edits change against an earlier plan, with the fleet before and after. It may use
 * the state packages, the widgets and the fleet picture.
 */
@NullMarked
package dev.berth.views.compare;

import org.jspecify.annotations.NullMarked;
