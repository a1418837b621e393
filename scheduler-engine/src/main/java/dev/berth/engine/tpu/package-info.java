/** TPU generations and topologies, as Ray and GKE name them. */
@NullMarked
package dev.berth.engine.tpu;

import org.jspecify.annotations.NullMarked;
