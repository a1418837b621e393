/**
 * Models of Ray's own API: core, placement groups, Serve, Data, Train and Tune. They watch the interpreter's calls
 * and write requests to the log.
 */
@NullMarked
package dev.berth.engine.python.ray;

import org.jspecify.annotations.NullMarked;
