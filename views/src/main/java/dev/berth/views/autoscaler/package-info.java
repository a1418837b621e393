/** What the autoscaler does, round by round. */
@NullMarked
package dev.berth.views.autoscaler;

import org.jspecify.annotations.NullMarked;
