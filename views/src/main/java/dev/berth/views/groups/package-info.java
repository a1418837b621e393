/** Placement groups, with their bundles joined to nodes and slices. */
@NullMarked
package dev.berth.views.groups;

import org.jspecify.annotations.NullMarked;
