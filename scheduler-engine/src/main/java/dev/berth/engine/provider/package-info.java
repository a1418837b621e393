/**
 * Where launched nodes come from. The autoscaler asks a {@link dev.berth.engine.provider.NodeProvider} for replicas,
 * and each host is then an {@link dev.berth.engine.provider.Instance}, which may never become a Ray node. It uses the
 * cluster model, and knows nothing of workloads.
 */
@NullMarked
package dev.berth.engine.provider;

import org.jspecify.annotations.NullMarked;
