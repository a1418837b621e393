/** The tree of node types, slices, nodes and workloads. */
@NullMarked
package dev.berth.views.tree;

import org.jspecify.annotations.NullMarked;
