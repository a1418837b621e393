/**
 * The connection to one live cluster. {@code ClusterClients} joins the clients of the subpackages: {@code dashboard}
 * for Ray, {@code kubernetes} for KubeRay's objects, and {@code snapshot}, which turns their responses into the
 * engine's records. This code may use the network, the engine and {@code app.store}. It does not decide what to
 * change, and knows nothing of pushes, recordings or the command line.
 */
@NullMarked
package dev.berth.app.live;

import org.jspecify.annotations.NullMarked;
