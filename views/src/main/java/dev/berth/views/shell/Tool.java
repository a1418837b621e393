package dev.berth.views.shell;

import dev.berth.views.widget.RepaintingCanvas;
import dev.berth.views.widget.Ui;
import java.util.Locale;
import java.util.function.Supplier;
import javafx.scene.AccessibleRole;
import javafx.scene.Node;
import javafx.scene.Parent;
import javafx.scene.control.ToggleButton;
import org.jspecify.annotations.Nullable;
import org.kordamp.ikonli.feather.Feather;

/** A view that an area, or a window of its own, can show. It is made when it is first shown. */
final class Tool {
    final String name;
    final Feather icon;
    final DockArea home;
    final String keys;
    final ToggleButton tab;
    private final Supplier<Node> make;
    private @Nullable Node view;

    Tool(String name, Feather icon, DockArea home, String keys, Supplier<Node> make) {
        this.name = name;
        this.icon = icon;
        this.home = home;
        // On a Mac, Alt with a digit types a character.
        this.keys = Ui.IS_MAC ? keys.replace("Alt+", "Ctrl+") : keys;
        this.make = make;
        tab = Ui.id("tab-" + id(), new ToggleButton(name));
        tab.getStyleClass().setAll("dock-tab");
        tab.setAccessibleRole(AccessibleRole.TAB_ITEM);
    }

    String id() {
        return name.toLowerCase(Locale.ROOT).replace(' ', '-');
    }

    boolean isPicture() {
        return home == DockArea.PICTURES;
    }

    /** Returns whether the tool is one of the central pictures, or has a canvas somewhere in its view. */
    boolean hasPicture() {
        return isPicture() || containsCanvas(view());
    }

    private static boolean containsCanvas(Node node) {
        return node instanceof RepaintingCanvas
                || (node instanceof Parent parent
                        && parent.getChildrenUnmodifiable().stream().anyMatch(Tool::containsCanvas));
    }

    boolean isShowing() {
        return view != null && view.getScene() != null;
    }

    Node view() {
        if (view == null) {
            view = make.get();
            if (view.getAccessibleText() == null) {
                view.setAccessibleText(name);
            }
        }
        return view;
    }
}
