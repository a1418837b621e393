package dev.berth.views.fleet;

import dev.berth.engine.label.Labels;
import dev.berth.views.picture.Colouring;
import dev.berth.views.picture.DrawingViewport;
import dev.berth.views.picture.LatestOnlyWorker;
import dev.berth.views.picture.Legend;
import dev.berth.views.picture.PictureToolbar;
import dev.berth.views.state.planning.ShownPlan;
import dev.berth.views.state.selection.PlanContext;
import dev.berth.views.widget.Palette;
import dev.berth.views.widget.Ui;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.function.Consumer;
import java.util.stream.Stream;
import javafx.application.Platform;
import javafx.beans.value.ObservableValue;
import javafx.geometry.Pos;
import javafx.scene.Node;
import javafx.scene.control.MenuButton;
import javafx.scene.control.MenuItem;
import javafx.scene.input.KeyEvent;
import javafx.scene.input.ScrollEvent;
import javafx.scene.layout.BorderPane;
import javafx.scene.layout.HBox;
import javafx.scene.layout.StackPane;
import org.jspecify.annotations.Nullable;
import org.kordamp.ikonli.feather.Feather;

/** Every node, by type or by any label. Drag or scroll to pan; Ctrl and the wheel, or + and -, zoom; the arrow keys walk the nodes. */
public final class FleetView extends BorderPane {
    private static final String BY_TYPE = "By type";
    private static final String MAIN_RESOURCE = "Main resource";
    private static final int MOST_LISTED = 40;
    private static final double ALL_TOOLS_FROM = 380;
    private static final double ZOOMS_FROM = 270;
    private static final long MOMENT_MILLIS = 2500;

    private final PlanContext context;
    private final ObservableValue<@Nullable ShownPlan> drawn;
    private final DrawingViewport<FleetLayout> sheet;
    private final Legend legend;
    private final LatestOnlyWorker<FleetModel> models = new LatestOnlyWorker<>(this::take);
    private final AtomicBoolean marksChanges = new AtomicBoolean();
    private final MenuButton grouping =
            PictureToolbar.menu("fleet-grouping", "Group the nodes", BY_TYPE, this::groupings);
    private final MenuButton colours =
            PictureToolbar.menu("fleet-colours", "Colour the nodes", title(Colouring.By.WORKLOAD), this::colourings);
    private final MenuButton resources =
            PictureToolbar.menu("fleet-resource", "The resource to show first", MAIN_RESOURCE, this::resources);
    private final Node empty = Ui.empty(Feather.GRID, "No nodes yet. Open a manifest, or connect to a cluster.");
    private final HBox tools;

    private @Nullable FleetModel model;
    private long taken;
    private String key = "";
    private String resource = "";
    private Colouring.By by = Colouring.By.WORKLOAD;

    /** Null to fit. */
    private @Nullable TileZoom zoom;

    public FleetView(PlanContext context) {
        this(context, context.planner().result());
    }

    public FleetView(PlanContext context, ObservableValue<@Nullable ShownPlan> drawn) {
        this.context = context;
        this.drawn = drawn;
        sheet = new DrawingViewport<>(context, "fleet", "Fleet", "Plus and minus zoom, and 0 fits.");
        legend = new Legend(context);
        HBox zooms = new HBox(
                Ui.iconButton(Feather.ZOOM_OUT, "Zoom out", () -> zoom(-1)),
                Ui.iconButton(Feather.ZOOM_IN, "Zoom in", () -> zoom(1)),
                Ui.iconButton(Feather.CROP, "Fit", () -> zoom(0)));
        zooms.setAlignment(Pos.CENTER);
        tools = PictureToolbar.bar(grouping, colours, resources, Ui.spacer(), zooms);
        widthProperty().addListener((property, before, width) -> {
            Ui.show(resources, width.doubleValue() >= ALL_TOOLS_FROM || !resource.isEmpty());
            Ui.show(zooms, width.doubleValue() >= ZOOMS_FROM);
        });
        setTop(tools);
        setCenter(new StackPane(sheet, empty));
        setBottom(legend);
        setMinSize(0, 0);
        sheet.addEventFilter(ScrollEvent.SCROLL, wheel -> {
            if (wheel.isShortcutDown() && wheel.getDeltaY() != 0) {
                zoom(wheel.getDeltaY() > 0 ? 1 : -1);
                wheel.consume();
            }
        });
        sheet.setOnKeyPressed(this::onKey);

        Ui.follow(this, this::refresh, drawn, context.darkTheme());
        Ui.follow(this, sheet::repaint, context.selection().lit());
    }

    private void onKey(KeyEvent pressed) {
        if (pressed.isShortcutDown() || pressed.isAltDown()) {
            return;
        }
        switch (pressed.getCode()) {
            case PLUS, EQUALS, ADD -> zoom(1);
            case MINUS, SUBTRACT -> zoom(-1);
            case DIGIT0, NUMPAD0 -> zoom(0);
            default -> {
                return;
            }
        }
        pressed.consume();
    }

    /** What is drawn, once it has been. */
    public Optional<FleetLayout> shown() {
        return sheet.shown();
    }

    private List<MenuItem> groupings() {
        Stream<String> keys = Stream.ofNullable(model)
                .flatMap(all -> all.result().catalog().keys().stream())
                .filter(each -> !each.equals(Labels.NODE_ID));
        return choices(keys, BY_TYPE, each -> {
            key = each;
            grouping.setText(each.isEmpty() ? BY_TYPE : "By " + each.replaceFirst(".*/", ""));
        });
    }

    private List<MenuItem> resources() {
        Stream<String> names = Stream.ofNullable(model)
                .flatMap(all -> all.result().cards().stream())
                .flatMap(card -> card.resources().stream())
                .distinct();
        return choices(names, MAIN_RESOURCE, each -> {
            resource = each;
            resources.setText(each.isEmpty() ? MAIN_RESOURCE : each);
        });
    }

    /** The usual choice, which is taken as the empty name, and then the others. */
    private List<MenuItem> choices(Stream<String> names, String usual, Consumer<String> choose) {
        return Stream.concat(Stream.of(""), names.limit(MOST_LISTED))
                .map(each -> Ui.item(each.isEmpty() ? usual : each, () -> {
                    choose.accept(each);
                    refresh();
                }))
                .toList();
    }

    private List<MenuItem> colourings() {
        return Stream.of(Colouring.By.values())
                .map(each -> Ui.item("Colour by " + each.phrase, () -> {
                    by = each;
                    colours.setText(title(each));
                    refresh();
                }))
                .toList();
    }

    private static String title(Colouring.By by) {
        return "Colour: " + by.phrase;
    }

    private void refresh() {
        ShownPlan result = drawn.getValue();
        boolean nothing = result == null
                || (result.cards().isEmpty() && result.cardsWithTakenAway().isEmpty());
        empty.setVisible(nothing);
        Stream.of(tools, sheet, legend).forEach(part -> part.setVisible(!nothing));
        if (result == null || nothing) {
            models.cancel();
            model = null;
            sheet.clear();
            return;
        }
        ShownPlan before = model == null ? null : model.result();
        String groupedBy = key;
        String first = resource;
        Colouring.By colouredBy = by;
        Palette palette = Palette.of(context.darkTheme().get());
        models.compute(
                LatestOnlyWorker.isLarge(result),
                () -> FleetModel.of(result, before, groupedBy, first, colouredBy, palette));
    }

    private void take(FleetModel next) {
        model = next;
        long turn = ++taken;

        marksChanges.set(!next.changed().isEmpty() || next.gone() > 0);
        if (marksChanges.get()) {
            // Not an animation, which would ask for a frame sixty times a second while it waits.
            CompletableFuture.delayedExecutor(MOMENT_MILLIS, TimeUnit.MILLISECONDS, Runnable::run)
                    .execute(() -> Platform.runLater(() -> unmark(turn)));
        }
        showLegend();
        layOut();
    }

    private void unmark(long turn) {
        if (turn == taken) {
            marksChanges.set(false);
            showLegend();
            sheet.repaint();
        }
    }

    private void showLegend() {
        if (model != null) {
            Palette palette = Palette.of(context.darkTheme().get());
            List<Legend.Entry> keys = new ArrayList<>(model.colouring().keys());
            if (!model.result().split().isEmpty()) {
                keys.add(new Legend.Entry("split", Legend.Mark.FRAME, palette.error()));
            }
            if (marksChanges.get()) {
                String text =
                        model.changed().size() + " changed" + (model.gone() > 0 ? ", " + model.gone() + " gone" : "");
                keys.add(new Legend.Entry(text, Legend.Mark.CHANGED, palette.text()));
            }
            legend.show(model.colouring().entries(), keys);
        }
    }

    private void layOut() {
        FleetModel all = model;
        TileZoom chosen = zoom;
        if (all != null) {
            sheet.show(
                    LatestOnlyWorker.isLarge(all.result()),
                    (width, height) -> new FleetLayout(
                            all,
                            chosen == null ? FleetLayout.fitting(all, width, height) : chosen,
                            width,
                            marksChanges::get));
        }
    }

    /** By a step, or with 0 to fit. */
    private void zoom(int steps) {
        TileZoom now = zoom != null ? zoom : shown().map(layout -> layout.zoom).orElse(null);
        zoom = steps == 0 || now == null ? null : now.next(steps);
        layOut();
    }

    @Override
    public void requestFocus() {
        sheet.requestFocus();
    }
}
