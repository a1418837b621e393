/**
 * The HTTP client for Ray's dashboard, and the lookup of Ray's authentication token. It may use the network, and read
 * the token and CA files. It returns Ray's JSON without interpreting it, and no token may appear in its messages.
 */
@NullMarked
package dev.berth.app.live.dashboard;

import org.jspecify.annotations.NullMarked;
