/** Finds the logs and dashboard pages of live work. It may use the dashboard's client and the snapshot's readers. */
@NullMarked
package dev.berth.app.live.logs;

import org.jspecify.annotations.NullMarked;
