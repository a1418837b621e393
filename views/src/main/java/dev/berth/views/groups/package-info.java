/**
 * The Groups picture: placement groups, with their bundles joined to the nodes and slices that hold them, or to what
 * they lack. It may use the state packages, the widgets and the picture package, but no other tool window.
 */
@NullMarked
package dev.berth.views.groups;

import org.jspecify.annotations.NullMarked;
