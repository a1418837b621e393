/** Connecting to a cluster, pushing to it, and taking a push back. */
@NullMarked
package dev.berth.views.live;

import org.jspecify.annotations.NullMarked;
