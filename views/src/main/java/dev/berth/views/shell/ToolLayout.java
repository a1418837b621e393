package dev.berth.views.shell;

import static java.util.Objects.requireNonNull;

import dev.berth.engine.collect.Lists;
import dev.berth.service.settings.ConsoleSettings;
import dev.berth.views.editor.Editor;
import dev.berth.views.editor.EditorTabs;
import dev.berth.views.state.planning.BackgroundPlanner;
import dev.berth.views.widget.HasHeaderControls;
import dev.berth.views.widget.InWindowDialogs;
import dev.berth.views.widget.Ui;
import java.util.ArrayList;
import java.util.EnumMap;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.Consumer;
import java.util.function.Supplier;
import javafx.beans.property.ReadOnlyObjectProperty;
import javafx.scene.Node;
import javafx.scene.Scene;
import javafx.scene.control.Button;
import javafx.scene.control.MenuItem;
import javafx.scene.control.SeparatorMenuItem;
import javafx.scene.input.KeyEvent;
import javafx.scene.input.MouseEvent;
import javafx.scene.layout.Pane;
import javafx.scene.layout.Region;
import org.jspecify.annotations.Nullable;
import org.kordamp.ikonli.feather.Feather;
import org.kordamp.ikonli.javafx.FontIcon;

/** Which tool shows where: the perspectives, and what the user does to them. Whatever does not show is out of the scene. */
final class ToolLayout extends Pane implements DockAreaLayout.Sizes {
    final ToolRegistry tools;
    private final Supplier<EditorTabs> makeEditors;
    private final BackgroundPlanner planner;
    private final Consumer<String> notice;
    private final InWindowDialogs overlays;
    private final PerspectiveArrangements arrangements;
    private final Map<DockArea, Dock> docks = new EnumMap<>(DockArea.class);
    private final Map<Tool, DetachedToolWindow> windows = new HashMap<>();
    private final DockAreaLayout areas = new DockAreaLayout(this);
    private final SingleNodePane editorArea;
    private final ToolStripe stripe;
    private final Button maximiser = Ui.id(
            "maximise", Ui.iconButton(Feather.MAXIMIZE_2, "Maximise or restore", () -> maximise(DockArea.PICTURES)));
    private @Nullable DockArea maximised;

    /** Null until {@link #fill}. */
    private @Nullable EditorTabs editors;

    /** What the Window menu acts on; null for the editor. */
    private @Nullable Tool active;

    /** Where the user was before Berth chose a perspective; null once they have chosen one themselves. */
    private @Nullable Perspective ledFrom;

    ToolLayout(
            ToolRegistry tools,
            BackgroundPlanner planner,
            ConsoleSettings restoredSettings,
            Consumer<String> notice,
            InWindowDialogs overlays,
            Supplier<EditorTabs> makeEditors,
            double windowWidth) {
        this.planner = planner;
        this.notice = notice;
        this.overlays = overlays;
        this.makeEditors = makeEditors;
        setManaged(false);
        arrangements = new PerspectiveArrangements(restoredSettings, windowWidth);
        this.tools = tools;
        editorArea = Ui.styled(new SingleNodePane(), "editor-area");
        whenUsed(editorArea, () -> active = null);
        for (DockArea place : DockArea.DOCKS) {
            Dock dock = new Dock(
                    this,
                    place.id(),
                    place == DockArea.PICTURES ? maximiser : Ui.iconButton(Feather.MINUS, "Hide", () -> hide(place)));
            whenUsed(dock, () -> dock.current().ifPresent(this::activate));
            docks.put(place, dock);
        }
        ToolGestures gestures = new ToolGestures(this, areas);
        for (Tool tool : tools.all) {
            gestures.install(tool, tool.tab);
            tool.tab.setOnAction(event -> visit(tool));
            tool.tab.setOnMouseClicked(click -> {
                if (Ui.isDoubleClick(click)) {
                    maximise(tool);
                }
            });
        }
        stripe = new ToolStripe(this, gestures);
        getChildren().addAll(stripe, areas);

        arrange();
    }

    private static void whenUsed(Node area, Runnable action) {
        area.addEventFilter(MouseEvent.MOUSE_PRESSED, press -> action.run());
        area.addEventFilter(KeyEvent.KEY_PRESSED, press -> action.run());
    }

    /** Makes the editor, and the tools at the sides. They are most of a start, so the picture is drawn without them. */
    void fill() {
        if (editors == null) {
            editors = makeEditors.get();
            editorArea.hold(editors);
            arrange();
        }
    }

    Optional<Editor> editor() {
        fill();
        return requireNonNull(editors).active();
    }

    ReadOnlyObjectProperty<Perspective> perspective() {
        return arrangements.perspective;
    }

    void switchTo(Perspective wanted) {
        ledFrom = null;
        maximised = null;
        arrangements.perspective.set(wanted);
        arrange();
    }

    /** Switches on the user's behalf, and says how to go back. */
    void leadTo(Perspective wanted) {
        Perspective from = arrangements.perspective.get();
        if (from != wanted && maximised == null) {
            switchTo(wanted);
            ledFrom = from;
            notice.accept("Now in " + wanted.title + "; " + from.keys + " goes back to " + from.title);
        }
    }

    /** Takes back {@link #leadTo}, unless the user has switched since. */
    void leadBackFrom(Perspective left) {
        if (ledFrom != null && arrangements.perspective.get() == left) {
            switchTo(ledFrom);
        }
    }

    void reset() {
        arrangements.reset(getWidth());
        maximised = null;
        arrange();
    }

    DockArea placeOf(Tool tool) {
        return arrangements.now().placeOf(tool);
    }

    boolean isDetached(Tool tool) {
        return windows.containsKey(tool);
    }

    boolean isOnShow(Tool tool) {
        return isDetached(tool)
                || (isOpen(placeOf(tool)) && chosen(placeOf(tool)).equals(Optional.of(tool)));
    }

    boolean isOpen(DockArea place) {
        if (maximised != null) {
            return place == maximised;
        }
        // The middle is never empty.
        return place == DockArea.EDITOR
                ? !arrangements.now().hidden.contains(place)
                        || docked(DockArea.PICTURES).isEmpty()
                : !arrangements.now().hidden.contains(place) && !docked(place).isEmpty();
    }

    private List<Tool> docked(DockArea place) {
        return Lists.filter(tools.all, tool -> placeOf(tool) == place && !isDetached(tool));
    }

    Optional<Tool> chosen(DockArea place) {
        List<Tool> docked = docked(place);
        return Lists.first(
                        docked,
                        tool -> tool.name.equals(arrangements.now().chosen.get(place)))
                .or(() -> docked.stream().findFirst());
    }

    Optional<Tool> active() {
        return Optional.ofNullable(active).filter(this::isOnShow);
    }

    /** The area that was last used, or else the centre. */
    DockArea activePlace() {
        return active().map(this::placeOf)
                .orElse(active == null && isOpen(DockArea.EDITOR) ? DockArea.EDITOR : DockArea.PICTURES);
    }

    void activate(Tool tool) {
        active = tool;
    }

    /** Shows a tool from the start, unless the user has arranged this perspective. */
    void prefer(Tool tool) {
        if (!arrangements.isChanged()) {
            arrangements.now().chosen.put(placeOf(tool), tool.name);
            arrangements.now().hidden.remove(placeOf(tool));
            arrange();
        }
    }

    void show(Tool tool) {
        fill();
        active = tool;
        DetachedToolWindow window = windows.get(tool);
        if (window != null) {
            window.raise();
        } else if (isOnShow(tool)) {
            tool.tab.setSelected(true);
        } else {
            arrangements.toChange().chosen.put(placeOf(tool), tool.name);
            open(placeOf(tool));
        }
    }

    /** For a click: the keys then act on this tool, but nothing in it is picked. */
    void visit(Tool tool) {
        show(tool);
        tool.tab.setVisible(true);
        tool.tab.requestFocus();
    }

    private void open(DockArea place) {
        arrangements.toChange().hidden.remove(place);
        if (maximised != place) {
            maximised = null;
        }
        arrange();
    }

    void focus(Tool tool) {
        show(tool);
        takeFocus(tool);
        if (!isDetached(tool) && !windows.isEmpty()) {
            getScene().getWindow().requestFocus();
        }
    }

    static void takeFocus(Tool tool) {
        // What a split or scroll pane holds joins the scene only once the pane has its skin.
        tool.view().applyCss();
        tool.view().requestFocus();
        Scene scene = tool.view().getScene();
        if (scene != null
                && Ui.upFrom(scene.getFocusOwner())
                        .noneMatch(node -> node.equals(tool.view())
                                || (tool.view() instanceof HasHeaderControls own && node.equals(own.tools())))) {
            tool.tab.requestFocus();
        }
    }

    /** As in IntelliJ: show and focus it, or hide it if it has the focus already. */
    void toggle(Tool tool) {
        if (!isDetached(tool)
                && placeOf(tool) != DockArea.PICTURES
                && isOnShow(tool)
                && requireNonNull(docks.get(placeOf(tool))).isFocusWithin()) {
            hide(placeOf(tool));
        } else {
            focus(tool);
        }
    }

    void showEditor() {
        fill();
        active = null;
        if (!isOpen(DockArea.EDITOR)) {
            open(DockArea.EDITOR);
        }
    }

    void toggleEditor() {
        if (isOpen(DockArea.EDITOR)) {
            hide(DockArea.EDITOR);
        } else {
            showEditor();
        }
    }

    void hide(DockArea place) {
        if (place != DockArea.PICTURES) {
            arrangements.toChange().hidden.add(place);
        }
        maximised = null;
        arrange();
    }

    void move(Tool tool, DockArea place) {
        if (place == tool.home) {
            arrangements.toChange().moved.remove(tool.name);
        } else {
            arrangements.toChange().moved.put(tool.name, place);
        }
        Optional.ofNullable(windows.get(tool)).ifPresent(window -> window.stage.hide());
        arrangements.now().chosen.put(place, tool.name);
        open(place);
        focus(tool);
    }

    void grow(double pixels) {
        areas.grow(activePlace(), pixels);
    }

    /** Gives a tool the whole of its window, or takes that back. */
    void maximise(Tool tool) {
        DetachedToolWindow window = windows.get(tool);
        if (window != null) {
            window.stage.setMaximized(!window.stage.isMaximized());
        } else {
            show(tool);
            maximise(placeOf(tool));
        }
    }

    void maximise(DockArea place) {
        if (!restore()) {
            maximised = place;
            arrange();
            notice.accept("Esc brings the other tool windows back");
        }
    }

    /** Ends maximising, and says whether there was any. */
    boolean restore() {
        if (maximised == null) {
            return false;
        }
        maximised = null;
        arrange();
        notice.accept("");
        return true;
    }

    /** Opens a tool in a window of its own, or docks it again. */
    void detach(Tool tool) {
        DetachedToolWindow own = windows.get(tool);
        if (own != null) {
            own.stage.hide();
            return;
        }
        DetachedToolWindow window = new DetachedToolWindow(this, tool, getScene(), overlays);
        windows.put(tool, window);
        maximised = null;
        arrange();
        window.stage.show();
        focus(tool);
    }

    void attach(Tool tool) {
        if (windows.remove(tool) != null) {
            arrangements.toChange().chosen.put(placeOf(tool), tool.name);
            open(placeOf(tool));
            focus(tool);
        }
    }

    void closeWindows() {
        List<DetachedToolWindow> all = List.copyOf(windows.values());
        windows.clear();
        all.forEach(window -> window.stage.hide());
    }

    List<MenuItem> options(Tool tool) {
        List<MenuItem> items = new ArrayList<>(List.of(
                Ui.item(maximised == placeOf(tool) ? "Restore" : "Maximise", () -> maximise(tool)),
                Ui.item(isDetached(tool) ? "Dock" : "Open in a Window", () -> detach(tool)),
                new SeparatorMenuItem()));
        DockArea.DOCKS.stream()
                .filter(place -> place != placeOf(tool) || isDetached(tool))
                .forEach(place -> items.add(Ui.item("Move to " + place.title, () -> move(tool, place))));
        return items;
    }

    private void arrange() {
        Node focused = getScene() == null ? null : getScene().getFocusOwner();
        Map<DockArea, Region> open = new EnumMap<>(DockArea.class);
        docks.forEach((place, dock) -> {
            if (isOpen(place)) {
                dock.hold(
                        docked(place),
                        chosen(place)
                                .filter(tool -> editors != null || place == DockArea.PICTURES)
                                .orElse(null));
                open.put(place, dock);
            }
        });
        if (isOpen(DockArea.EDITOR)) {
            open.put(DockArea.EDITOR, editorArea);
        }
        areas.show(open);
        stripe.refresh();
        ((FontIcon) maximiser.getGraphic()).setIconCode(maximised == null ? Feather.MAXIMIZE_2 : Feather.MINIMIZE_2);
        dimOutdated();
        if (focused != null && focused.getScene() == null) {
            chosen(maximised == null ? DockArea.PICTURES : maximised).ifPresent(ToolLayout::takeFocus);
        }
    }

    /** The Inspector says why there is no plan, and the tables and the project are needed to mend it. */
    void dimOutdated() {
        double opacity = planner.refusal().get() == null ? 1 : 0.45;
        tools.all.stream()
                .filter(tool -> tool.home != DockArea.BOTTOM
                        && !Set.of("Inspector", "Project").contains(tool.name)
                        && tool.isShowing())
                .forEach(tool -> tool.view().setOpacity(opacity));
    }

    @Override
    protected void layoutChildren() {
        stripe.resizeRelocate(0, 0, ToolStripe.WIDTH, getHeight());
        areas.resizeRelocate(ToolStripe.WIDTH, 0, getWidth() - ToolStripe.WIDTH, getHeight());
    }

    @Override
    public double size(DockArea place) {
        return arrangements
                .now()
                .sizes
                .getOrDefault(place, arrangements.perspective.get().size(place, areas.getWidth(), areas.getHeight()));
    }

    @Override
    public void resize(DockArea place, double size) {
        arrangements.toChange().sizes.put(place, size);
    }

    Map<String, ConsoleSettings.Arranged> stored() {
        return arrangements.stored();
    }
}
