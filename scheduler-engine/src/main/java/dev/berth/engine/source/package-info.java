/** Texts, places in them and changes to them, whatever their format; limits; words for messages. */
@NullMarked
package dev.berth.engine.source;

import org.jspecify.annotations.NullMarked;
