/** Everything about the thing that is picked. */
@NullMarked
package dev.berth.views.inspector;

import org.jspecify.annotations.NullMarked;
