/**
 * Turns a plan into a PlanAnalysis: it runs the rules, plans again to see what depends on chance or on order, and
 * collects the doubts. It knows no format and no view.
 */
@NullMarked
package dev.berth.engine.explain;

import org.jspecify.annotations.NullMarked;
