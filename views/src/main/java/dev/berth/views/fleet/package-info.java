/** The picture of every node. */
@NullMarked
package dev.berth.views.fleet;

import org.jspecify.annotations.NullMarked;
