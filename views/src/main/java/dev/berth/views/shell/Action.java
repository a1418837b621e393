package dev.berth.views.shell;

import javafx.scene.input.KeyCombination;
import org.jspecify.annotations.Nullable;

/** Something that the user can ask for, in a menu and in Find Action. A menu of {@code A/B} is a submenu. */
record Action(String menu, String title, @Nullable KeyCombination keys, Runnable run, boolean startsGroup) {}
