package dev.berth.views.shell;

import dev.berth.views.widget.HasTools;
import dev.berth.views.widget.Ui;
import java.util.List;
import java.util.Locale;
import java.util.Optional;
import java.util.function.Supplier;
import javafx.application.Platform;
import javafx.beans.property.BooleanProperty;
import javafx.beans.property.SimpleBooleanProperty;
import javafx.scene.Node;
import javafx.scene.control.ToggleButton;
import javafx.scene.layout.BorderPane;
import javafx.scene.layout.HBox;
import javafx.scene.shape.Rectangle;
import org.jspecify.annotations.Nullable;
import org.kordamp.ikonli.feather.Feather;

/** One area of the window, which shows one of its tools at a time. A tool is made when it is first shown. */
final class Dock extends BorderPane {
    /** A view that the dock can show. */
    static final class Tool {
        final String name;
        final Feather icon;
        final ToggleButton tab;
        final BooleanProperty showing = new SimpleBooleanProperty();
        private final Supplier<Node> make;
        private @Nullable Node view;

        Tool(String name, Feather icon, Supplier<Node> make) {
            this.name = name;
            this.icon = icon;
            this.make = make;
            tab = Ui.id("tab-" + name.toLowerCase(Locale.ROOT).replace(' ', '-'), new ToggleButton(name));
            tab.getStyleClass().setAll("dock-tab");
            tab.setMinWidth(USE_PREF_SIZE);
        }

        Node view() {
            if (view == null) {
                view = make.get();
            }
            return view;
        }
    }

    final String name;
    final List<Tool> tools;
    final BooleanProperty open = new SimpleBooleanProperty(true);
    private final HBox ownTools = Ui.row();
    private Tool current;

    Dock(String name, boolean collapsible, Tool... tools) {
        this.name = name;
        this.tools = List.of(tools);
        current = tools[0];
        getStyleClass().addAll("dock", "dock-" + name);
        setMinSize(120, 80);
        HBox header = Ui.styled(new HBox(), "dock-header");
        for (Tool tool : tools) {
            tool.tab.setOnAction(event -> show(tool));
            header.getChildren().add(tool.tab);
        }
        header.getChildren().addAll(Ui.spacer(), ownTools);
        if (collapsible) {
            header.getChildren().add(Ui.iconButton(Feather.MINUS, "Hide", () -> open.set(false)));
        }
        header.setMinWidth(0);
        // In a narrow dock the tools are cut off, rather than drawn over the neighbour.
        Rectangle clip = new Rectangle();
        clip.widthProperty().bind(header.widthProperty());
        clip.heightProperty().bind(header.heightProperty());
        header.setClip(clip);
        setTop(header);
        open.addListener((property, before, after) -> mark());
    }

    Tool current() {
        return current;
    }

    void show(Tool tool) {
        select(tool);
        open.set(true);
    }

    void select(Tool tool) {
        current = tool;
        setCenter(tool.view());
        ownTools.getChildren().setAll(tool.view() instanceof HasTools view ? List.of(view.tools()) : List.of());
        mark();
    }

    /** As in IntelliJ: show and focus it, or hide it if it has the focus already. */
    void toggle(Tool tool) {
        if (tool.showing.get() && isFocusWithin()) {
            open.set(false);
        } else {
            focus(tool);
        }
    }

    void focus(Tool tool) {
        show(tool);
        // A dock that was hidden joins the scene only when its split pane is next laid out.
        Optional.ofNullable(tool.view().getScene())
                .ifPresentOrElse(
                        scene -> tool.view().requestFocus(), () -> Platform.runLater(tool.view()::requestFocus));
    }

    private void mark() {
        tools.forEach(tool -> {
            tool.tab.setSelected(tool.equals(current));
            tool.showing.set(tool.equals(current) && open.get());
        });
    }
}
