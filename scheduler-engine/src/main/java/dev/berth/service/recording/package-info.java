/**
 * The interfaces to a cluster's recorded history. The app module implements them with SQLite.
 */
@NullMarked
package dev.berth.service.recording;

import org.jspecify.annotations.NullMarked;
