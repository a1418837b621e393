package dev.berth.views.shell;

import javafx.scene.input.KeyCombination;
import org.jspecify.annotations.Nullable;

/**
 * A command that appears in a menu and in Find Action. A {@code menu} of the form {@code A/B} is submenu B of menu A.
 */
record MenuAction(String menu, String title, @Nullable KeyCombination shortcut, Runnable run, boolean startsGroup) {}
