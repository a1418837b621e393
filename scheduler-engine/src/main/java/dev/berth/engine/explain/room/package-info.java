/** How much more would fit? */
@NullMarked
package dev.berth.engine.explain.room;

import org.jspecify.annotations.NullMarked;
