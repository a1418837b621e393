/**
 * Helpers for messages: counts, lists, quoting and spelling suggestions. It knows nothing of Ray.
 */
@NullMarked
package dev.berth.engine.wording;

import org.jspecify.annotations.NullMarked;
