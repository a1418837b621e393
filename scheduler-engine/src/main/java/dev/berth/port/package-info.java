/** The disk, the store and live clusters, as interfaces that the console and the command line share. {@code app} implements them. */
@NullMarked
package dev.berth.port;

import org.jspecify.annotations.NullMarked;
