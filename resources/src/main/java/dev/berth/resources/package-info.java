/** Themes, examples and the scenario's JSON Schema. */
@NullMarked
package dev.berth.resources;

import org.jspecify.annotations.NullMarked;
