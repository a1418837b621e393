/** A recording over time: what waited, the use of accelerators, and nodes by type. */
@NullMarked
package dev.berth.views.timeline;

import org.jspecify.annotations.NullMarked;
