/** Does it run as its author meant? */
@NullMarked
package dev.berth.engine.explain.intent;

import org.jspecify.annotations.NullMarked;
