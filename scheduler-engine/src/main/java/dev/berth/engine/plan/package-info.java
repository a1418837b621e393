/**
 * The result of planning, the what-if that a plan is made under, and what can be read off a plan: its cost, and its
 * difference from another. It does no planning itself.
 */
@NullMarked
package dev.berth.engine.plan;

import org.jspecify.annotations.NullMarked;
