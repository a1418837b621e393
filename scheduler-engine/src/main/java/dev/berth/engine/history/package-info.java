/** What a run of readings of a cluster shows: who waited and why, and whether a change would have helped. */
@NullMarked
package dev.berth.engine.history;

import org.jspecify.annotations.NullMarked;
