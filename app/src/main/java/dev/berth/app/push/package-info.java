/** Changing a live cluster: the diff, the checks, the journal and undo. */
@NullMarked
package dev.berth.app.push;

import org.jspecify.annotations.NullMarked;
