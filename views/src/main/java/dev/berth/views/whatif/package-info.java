/** Trying the plan without some nodes, out of stock, or with more work. */
@NullMarked
package dev.berth.views.whatif;

import org.jspecify.annotations.NullMarked;
