/**
 * The shape that every rule has, and the subjects that rules are matched against. The rules themselves are in the
 * packages cause, intent and setup. A rule reads the model and the plan, and knows no format and no view.
 */
@NullMarked
package dev.berth.engine.explain.rule;

import org.jspecify.annotations.NullMarked;
