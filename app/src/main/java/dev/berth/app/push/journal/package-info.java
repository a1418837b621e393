/**
 * The journal of pushes in Berth's data folder, and the writer that updates it around every change that is sent. It
 * may read and write that folder, and depends only on {@code change} among the push packages. It must never store a
 * token, or a job's command or variables.
 */
@NullMarked
package dev.berth.app.push.journal;

import org.jspecify.annotations.NullMarked;
