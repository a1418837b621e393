/**
 * What an operator asks of a plan first: what is free, and what waits and why.
 */
@NullMarked
package dev.berth.engine.oncall;

import org.jspecify.annotations.NullMarked;
