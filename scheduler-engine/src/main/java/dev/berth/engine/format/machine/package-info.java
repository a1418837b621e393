/**
 * What the instance types of AWS, GCP and Azure have, for the formats that name a machine and not its resources. It
 * uses only the model.
 */
@NullMarked
package dev.berth.engine.format.machine;

import org.jspecify.annotations.NullMarked;
