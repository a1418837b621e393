/** One round of Ray's v2 autoscaler: what it launches and terminates for a backlog of demand. */
@NullMarked
package dev.berth.engine.autoscale;

import org.jspecify.annotations.NullMarked;
