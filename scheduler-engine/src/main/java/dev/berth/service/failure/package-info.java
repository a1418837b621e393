/**
 * Puts failures into words for the user, and logs those that are Berth's own fault. It may write that log, and
 * touches nothing else.
 */
@NullMarked
package dev.berth.service.failure;

import org.jspecify.annotations.NullMarked;
