package dev.berth.views.shell;

import java.util.List;
import java.util.Locale;

/** An area of the window, in the order in which Tab visits them. */
enum DockArea {
    LEFT("Left"),
    EDITOR("Editor"),
    PICTURES("Centre"),
    RIGHT("Right"),
    BOTTOM("Bottom");

    /** Those that hold tools. */
    static final List<DockArea> DOCKS = List.of(LEFT, PICTURES, RIGHT, BOTTOM);

    final String title;

    DockArea(String title) {
        this.title = title;
    }

    String id() {
        return name().toLowerCase(Locale.ROOT);
    }
}
