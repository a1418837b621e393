/** A form that writes workloads, for those who do not write YAML. */
@NullMarked
package dev.berth.views.builder;

import org.jspecify.annotations.NullMarked;
