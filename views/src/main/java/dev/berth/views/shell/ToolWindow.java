package dev.berth.views.shell;

import dev.berth.views.widget.Controls;
import dev.berth.views.widget.RepaintingCanvas;
import java.util.Locale;
import java.util.function.Supplier;
import javafx.scene.AccessibleRole;
import javafx.scene.Node;
import javafx.scene.Parent;
import javafx.scene.control.ToggleButton;
import org.jspecify.annotations.Nullable;
import org.kordamp.ikonli.feather.Feather;

/** One tool window: its name, icon, shortcut and tab. Its view is created when it is first shown. */
final class ToolWindow {
    final String name;
    final Feather icon;
    final DockArea defaultArea;
    final String shortcut;
    final ToggleButton tab;
    private final Supplier<Node> viewFactory;
    private @Nullable Node view;

    ToolWindow(String name, Feather icon, DockArea defaultArea, String shortcut, Supplier<Node> viewFactory) {
        this.name = name;
        this.icon = icon;
        this.defaultArea = defaultArea;
        // On a Mac use Ctrl instead, because Alt with a digit types a character there.
        this.shortcut = Controls.IS_MAC ? shortcut.replace("Alt+", "Ctrl+") : shortcut;
        this.viewFactory = viewFactory;
        tab = Controls.withId("tab-" + id(), new ToggleButton(name));
        tab.getStyleClass().setAll("dock-tab");
        tab.setAccessibleRole(AccessibleRole.TAB_ITEM);
    }

    String id() {
        return name.toLowerCase(Locale.ROOT).replace(' ', '-');
    }

    boolean isPicture() {
        return defaultArea == DockArea.PICTURES;
    }

    /** Returns whether the tool can be exported as an image: it docks in the window's centre by default, or has a canvas. */
    boolean canExportImage() {
        return isPicture() || containsCanvas(view());
    }

    private static boolean containsCanvas(Node node) {
        return node instanceof RepaintingCanvas
                || (node instanceof Parent parent
                        && parent.getChildrenUnmodifiable().stream().anyMatch(ToolWindow::containsCanvas));
    }

    boolean isShowing() {
        return view != null && view.getScene() != null;
    }

    Node view() {
        if (view == null) {
            view = viewFactory.get();
            if (view.getAccessibleText() == null) {
                view.setAccessibleText(name);
            }
        }
        return view;
    }
}
