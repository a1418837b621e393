/** The Cost and Resilience tool windows. */
@NullMarked
package dev.berth.views.capacity;

import org.jspecify.annotations.NullMarked;
