/**
 * Ray's labels and label selectors: their syntax, how they match, and an index for matching many nodes at once. It
 * knows nothing of resources, workloads or file formats.
 */
@NullMarked
package dev.berth.engine.label;

import org.jspecify.annotations.NullMarked;
