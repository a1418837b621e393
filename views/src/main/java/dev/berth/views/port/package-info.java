/** What the views need from outside: files, settings and live clusters. Nothing here uses JavaFX. */
@NullMarked
package dev.berth.views.port;

import org.jspecify.annotations.NullMarked;
