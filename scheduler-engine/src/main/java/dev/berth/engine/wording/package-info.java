/**
 * Helpers for writing messages: counts, lists, quoting and spelling suggestions. It uses only the JDK, and knows
 * nothing of Ray.
 */
@NullMarked
package dev.berth.engine.wording;

import org.jspecify.annotations.NullMarked;
