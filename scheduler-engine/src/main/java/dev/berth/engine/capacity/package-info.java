/** Questions that take many plans: the cheapest limits, and what each failure stops. */
@NullMarked
package dev.berth.engine.capacity;

import org.jspecify.annotations.NullMarked;
