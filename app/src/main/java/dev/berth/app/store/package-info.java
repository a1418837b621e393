/** Files on disk: the user's, the settings and unsaved text. */
@NullMarked
package dev.berth.app.store;

import org.jspecify.annotations.NullMarked;
