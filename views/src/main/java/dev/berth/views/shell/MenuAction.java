package dev.berth.views.shell;

import javafx.scene.input.KeyCombination;
import org.jspecify.annotations.Nullable;

/** Something that the user can ask for, in a menu and in Find Action. A menu of {@code A/B} is a submenu. */
record MenuAction(String menu, String title, @Nullable KeyCombination shortcut, Runnable run, boolean startsGroup) {}
