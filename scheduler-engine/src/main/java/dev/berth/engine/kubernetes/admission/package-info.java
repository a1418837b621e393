/**
 * What the API server does with a new pod, in its order: defaults, validation, LimitRanges and ResourceQuotas.
 */
@NullMarked
package dev.berth.engine.kubernetes.admission;

import org.jspecify.annotations.NullMarked;
