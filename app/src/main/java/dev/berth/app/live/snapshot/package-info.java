/**
 * Turns the responses of Ray's dashboard into a snapshot of the engine's records. {@code SnapshotReader} makes the
 * requests, and the other classes each interpret one kind of response. It only reads from the cluster, and must keep
 * environment variables and command arguments out of the snapshot.
 */
@NullMarked
package dev.berth.app.live.snapshot;

import org.jspecify.annotations.NullMarked;
