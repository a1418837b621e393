/**
 * Plans the open documents in the background, and holds what comes of it: the shown plan, its problems, their fixes,
 * and the comparison with an earlier plan. It may use the documents and the services. It uses JavaFX properties, but
 * no window or control.
 */
@NullMarked
package dev.berth.views.state.planning;

import org.jspecify.annotations.NullMarked;
