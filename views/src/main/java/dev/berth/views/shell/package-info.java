/**
 * The main window: menus, toolbar, status bar, perspectives and the docking of tool windows. It creates each view and
 * hands it its models, so it may use every other package of the console. None of them may use it.
 */
@NullMarked
package dev.berth.views.shell;

import org.jspecify.annotations.NullMarked;
