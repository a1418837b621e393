/**
 * Shorthands for mapping and filtering lists. It uses only the JDK.
 */
@NullMarked
package dev.berth.engine.collect;

import org.jspecify.annotations.NullMarked;
