/** One TPU slice as hosts and chips. */
@NullMarked
package dev.berth.views.topology;

import org.jspecify.annotations.NullMarked;
