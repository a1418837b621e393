/**
 * The interfaces to a running Ray cluster: connect, read a snapshot, and propose a push. The app module implements
 * them over HTTP.
 */
@NullMarked
package dev.berth.service.live;

import org.jspecify.annotations.NullMarked;
