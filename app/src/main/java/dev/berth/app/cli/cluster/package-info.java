/**
 * The commands that talk to a live cluster or to its recording: snapshot, record, history, push and undo.
 */
@NullMarked
package dev.berth.app.cli.cluster;

import org.jspecify.annotations.NullMarked;
