/** The store of a cluster's readings, in SQLite. */
@NullMarked
package dev.berth.app.history;

import org.jspecify.annotations.NullMarked;
