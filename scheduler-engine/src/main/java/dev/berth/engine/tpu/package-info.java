/** TPU generations, topologies and slice shapes, as Ray and GKE name them. It uses nothing else of the engine. */
@NullMarked
package dev.berth.engine.tpu;

import org.jspecify.annotations.NullMarked;
