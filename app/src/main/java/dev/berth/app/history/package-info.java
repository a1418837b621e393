/**
 * Stores the readings of a cluster in SQLite, and reads them back. Each reading is encoded as a {@code Frame} and
 * stored as a {@code LineDelta} from the one before, beside plain tables of waiting episodes, events and lanes. It
 * may touch the store files and use the engine. It never contacts a cluster: its callers hand it the snapshots.
 */
@NullMarked
package dev.berth.app.history;

import org.jspecify.annotations.NullMarked;
