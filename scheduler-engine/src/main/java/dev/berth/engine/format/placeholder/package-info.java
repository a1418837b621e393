/**
 * Finds and fills the placeholders of a manifest, in the syntax of envsubst, Terraform, Jinja and Mako, and those
 * that are left for a person to replace. {@code ManifestTemplate} is the way in. What an unfilled one means for a
 * plan is decided in {@code unfilled}.
 */
@NullMarked
package dev.berth.engine.format.placeholder;

import org.jspecify.annotations.NullMarked;
