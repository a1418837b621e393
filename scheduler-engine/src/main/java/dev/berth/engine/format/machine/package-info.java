/**
 * A node's resources where an input format does not list them: the CPUs, memory and accelerators of AWS, GCP and Azure
 * instance types, and what the options of {@code ray start} give. It depends only on Berth's model classes.
 */
@NullMarked
package dev.berth.engine.format.machine;

import org.jspecify.annotations.NullMarked;
