/**
 * The open recording of a cluster, and the recorded moment that is planned in place of the present. It may use the
 * planning and selection packages and the services. It uses JavaFX properties, but no window or control.
 */
@NullMarked
package dev.berth.views.state.recording;

import org.jspecify.annotations.NullMarked;
