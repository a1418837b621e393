/**
 * The one way in. {@link dev.berth.service.DryRunService} opens, plans and compares inputs for the commands and the
 * console alike. Its subpackages hold the interfaces behind which the disk, Git and live clusters lie; the app module
 * implements them. Nothing here uses JavaFX or the network.
 */
@NullMarked
package dev.berth.service;

import org.jspecify.annotations.NullMarked;
