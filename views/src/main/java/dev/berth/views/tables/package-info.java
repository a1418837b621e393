/** The Problems, Plan and Nodes tables. */
@NullMarked
package dev.berth.views.tables;

import org.jspecify.annotations.NullMarked;
