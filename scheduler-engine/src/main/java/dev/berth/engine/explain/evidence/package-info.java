/** What the rules ask of a plan, and the words and remedies that they share. */
@NullMarked
package dev.berth.engine.explain.evidence;

import org.jspecify.annotations.NullMarked;
