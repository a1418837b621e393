/** The one way in: the command line, the console, a push and the public classes all ask here. */
@NullMarked
package dev.berth.engine.dryrun;

import org.jspecify.annotations.NullMarked;
