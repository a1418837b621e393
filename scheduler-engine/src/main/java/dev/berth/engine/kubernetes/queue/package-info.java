/**
 * Whether Kueue, Volcano or KAI lets a Ray cluster in, and lets it grow.
 */
@NullMarked
package dev.berth.engine.kubernetes.queue;

import org.jspecify.annotations.NullMarked;
