/** The window: menus, toolbar, tool windows and status bar. */
@NullMarked
package dev.berth.views.shell;

import org.jspecify.annotations.NullMarked;
