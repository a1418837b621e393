/**
 * What every reader shares: the refusal of bad input with its file and line, the limits on size, the file types, and
 * Kubernetes quantities. It knows no format and nothing of Ray.
 */
@NullMarked
package dev.berth.engine.input;

import org.jspecify.annotations.NullMarked;
