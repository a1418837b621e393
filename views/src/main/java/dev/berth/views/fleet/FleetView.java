package dev.berth.views.fleet;

import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;

import dev.berth.engine.label.Labels;
import dev.berth.engine.plan.PrefetchedComputation;
import dev.berth.views.machines.PodsByMachineView;
import dev.berth.views.picture.ColourScheme;
import dev.berth.views.picture.InteractiveDrawingPane;
import dev.berth.views.picture.LatestOnlyBackgroundTask;
import dev.berth.views.picture.Legend;
import dev.berth.views.picture.PictureToolbar;
import dev.berth.views.state.planning.ShownPlan;
import dev.berth.views.state.selection.PlanViewDependencies;
import dev.berth.views.widget.Controls;
import dev.berth.views.widget.Palette;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.function.Consumer;
import java.util.function.Supplier;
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

/** The picture in the Fleet tool window: a zoomable tile for every Ray node, grouped by node type or by any label. */
public final class FleetView extends BorderPane {
    private static final String BY_TYPE = "By type";
    private static final String BY_MACHINE = "By machine";
    private static final String MAIN_RESOURCE = "Main resource";
    private static final int MAX_LISTED = 40;
    private static final double ALL_TOOLS_FROM = 380;
    private static final double ZOOMS_FROM = 270;
    private static final long CHANGE_MARK_MILLIS = 2500;

    private final PlanViewDependencies context;
    private final ObservableValue<@Nullable ShownPlan> planSource;
    private final InteractiveDrawingPane<FleetLayout> viewport;
    private final Legend legend;
    private final LatestOnlyBackgroundTask<FleetSections> models = new LatestOnlyBackgroundTask<>(this::showModel);
    private final AtomicBoolean marksChanges = new AtomicBoolean();
    private final MenuButton grouping =
            PictureToolbar.menu("fleet-grouping", "Group the nodes", BY_TYPE, this::groupings);
    private final MenuButton colours = PictureToolbar.menu(
            "fleet-colours", "Colour the nodes", title(ColourScheme.Mode.WORKLOAD), this::colourings);
    private final MenuButton resources =
            PictureToolbar.menu("fleet-resource", "The resource to show first", MAIN_RESOURCE, this::resources);
    private final Node empty =
            Controls.emptyState(Feather.GRID, "No nodes yet. Open a manifest, or connect to a cluster.");
    private final HBox tools;
    private final HBox zooms;
    private final PodsByMachineView machines;

    /** Whether the user chose the grouping "By machine", which shows pods on Kubernetes nodes. Null until the user chooses any grouping. */
    private @Nullable Boolean choseMachines;

    /**
     * True once a plan has had pending pods. The view then keeps grouping by Kubernetes node, so that the user also
     * sees the pods get placed after a fix.
     */
    private boolean sawPendingPods;

    private @Nullable FleetSections model;
    private Runnable layOutLatest = () -> {};
    private long modelCount;
    private String groupingLabel = "";
    private String resource = "";
    private ColourScheme.Mode colourMode = ColourScheme.Mode.WORKLOAD;

    /** The zoom level that the user chose; null to fit all nodes into view. */
    private @Nullable TileZoom zoom;

    public FleetView(PlanViewDependencies context) {
        this(context, context.planner().shownPlan());
    }

    public FleetView(PlanViewDependencies context, ObservableValue<@Nullable ShownPlan> drawn) {
        this.context = context;
        this.planSource = drawn;
        viewport = new InteractiveDrawingPane<>(
                context, "fleet", "Fleet", "Press plus or minus to zoom, and 0 to fit all nodes into view.");
        legend = new Legend(context);
        machines = new PodsByMachineView(context);
        zooms = new HBox(
                Controls.iconButton(Feather.ZOOM_OUT, "Zoom out", () -> zoom(-1)),
                Controls.iconButton(Feather.ZOOM_IN, "Zoom in", () -> zoom(1)),
                Controls.iconButton(Feather.CROP, "Fit", () -> zoom(0)));
        zooms.setAlignment(Pos.CENTER);
        tools = PictureToolbar.bar(grouping, colours, resources, Controls.spacer(), zooms);
        widthProperty().addListener((property, before, width) -> {
            Controls.setShown(resources, width.doubleValue() >= ALL_TOOLS_FROM || !resource.isEmpty());
            Controls.setShown(zooms, width.doubleValue() >= ZOOMS_FROM);
        });
        setTop(tools);
        StackPane pictures = new StackPane(viewport, machines, empty);
        // Let the stack shrink. Otherwise the minimum height of its hidden children would push the picture over the
        // toolbar and the legend.
        pictures.setMinSize(0, 0);
        setCenter(pictures);
        setBottom(legend);
        setMinSize(0, 0);
        viewport.addEventFilter(ScrollEvent.SCROLL, wheel -> {
            if (wheel.isShortcutDown() && wheel.getDeltaY() != 0) {
                zoom(wheel.getDeltaY() > 0 ? 1 : -1);
                wheel.consume();
            }
        });
        viewport.setOnKeyPressed(this::onKey);

        Controls.refreshWhileShown(this, this::refresh, drawn, context.darkTheme());
        Controls.refreshWhileShown(this, viewport::repaint, context.selection().highlightedSelector());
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

    /** Returns the layout that is drawn, or empty before the first one is ready. */
    public Optional<FleetLayout> shown() {
        return viewport.shown();
    }

    private List<MenuItem> groupings() {
        Stream<String> markEntries = Stream.ofNullable(planSource.getValue())
                .flatMap(shownPlan -> shownPlan.catalog().keys().stream())
                .filter(each -> !each.equals(Labels.NODE_ID));
        List<MenuItem> items = new ArrayList<>(choices(markEntries, BY_TYPE, each -> {
            groupingLabel = each;
            choseMachines = false;
        }));
        if (PodsByMachineView.canShow(planSource.getValue())) {
            items.add(1, Controls.menuItem(BY_MACHINE, () -> {
                choseMachines = true;
                refresh();
            }));
        }
        return items;
    }

    /**
     * Returns the picture of Kubernetes nodes and their pods. It replaces the picture of Ray nodes when the user groups
     * "By machine", or when pods are pending.
     */
    public PodsByMachineView machines() {
        return machines;
    }

    /**
     * Switches between the picture of Ray nodes and the picture of Kubernetes nodes ("machines"), and returns true if
     * the Kubernetes one is shown.
     */
    private boolean showMachines(@Nullable ShownPlan shownPlan) {
        boolean possible = shownPlan != null && PodsByMachineView.canShow(shownPlan);
        sawPendingPods = possible && (sawPendingPods || PodsByMachineView.hasPendingPods(requireNonNull(shownPlan)));
        boolean byMachine = possible && requireNonNullElse(choseMachines, sawPendingPods);
        String byLabel = groupingLabel.isEmpty() ? BY_TYPE : "By " + groupingLabel.replaceFirst(".*/", "");
        grouping.setText(byMachine ? BY_MACHINE : byLabel);
        machines.setVisible(byMachine);
        setBottom(byMachine ? null : legend);
        Stream.of(colours, resources, zooms).forEach(tool -> tool.setDisable(byMachine));
        if (byMachine) {
            machines.show(requireNonNull(shownPlan));
        }
        return byMachine;
    }

    private List<MenuItem> resources() {
        Stream<String> names = Stream.ofNullable(model)
                .flatMap(all -> all.shownPlan().nodes().stream())
                .flatMap(node -> node.resources().stream())
                .distinct();
        return choices(names, MAIN_RESOURCE, each -> {
            resource = each;
            resources.setText(each.isEmpty() ? MAIN_RESOURCE : each);
        });
    }

    /**
     * Returns a menu's items: first the default choice, titled {@code usual}, which passes an empty string to
     * {@code choose}; then one item for each name.
     */
    private List<MenuItem> choices(Stream<String> names, String usual, Consumer<String> choose) {
        return Stream.concat(Stream.of(""), names.limit(MAX_LISTED))
                .map(each -> Controls.menuItem(each.isEmpty() ? usual : each, () -> {
                    choose.accept(each);
                    refresh();
                }))
                .toList();
    }

    private List<MenuItem> colourings() {
        return Stream.of(ColourScheme.Mode.values())
                .map(each -> Controls.menuItem("Colour by " + each.phrase, () -> {
                    colourMode = each;
                    colours.setText(title(each));
                    refresh();
                }))
                .toList();
    }

    private static String title(ColourScheme.Mode mode) {
        return "Colour: " + mode.phrase;
    }

    private void refresh() {
        ShownPlan shownPlan = planSource.getValue();
        boolean nothing = shownPlan == null
                || (shownPlan.nodes().isEmpty()
                        && shownPlan.nodesWithTakenAway().isEmpty());
        boolean byMachine = showMachines(shownPlan);
        empty.setVisible(nothing && !byMachine);
        tools.setVisible(!nothing || PodsByMachineView.canShow(shownPlan));
        Stream.of(viewport, legend).forEach(part -> part.setVisible(!nothing && !byMachine));
        if (shownPlan == null || nothing || byMachine) {
            models.cancel();
            model = null;
            layOutLatest = () -> {};
            viewport.clear();
            return;
        }
        ShownPlan before = model == null ? null : model.shownPlan();
        String groupedBy = groupingLabel;
        String first = resource;
        ColourScheme.Mode colouredBy = colourMode;
        Palette palette = Palette.of(context.darkTheme().get());
        PrefetchedComputation<FleetSections> sections = new PrefetchedComputation<>(
                () -> FleetSections.of(shownPlan, before, groupedBy, first, colouredBy, palette));
        boolean large = LatestOnlyBackgroundTask.isLarge(shownPlan);
        models.compute(large, sections::get);
        // Queued at once, so that the layout need not wait for the FX thread to take the sections.
        layOutLatest = () -> layOut(large, sections::get);
        layOutLatest.run();
    }

    private void showModel(FleetSections next) {
        model = next;
        long modelNumber = ++modelCount;

        marksChanges.set(!next.changedNodeIds().isEmpty() || next.goneCount() > 0);
        if (marksChanges.get()) {
            // Use a timer, because a JavaFX animation would request sixty frames a second while it waits.
            CompletableFuture.delayedExecutor(CHANGE_MARK_MILLIS, TimeUnit.MILLISECONDS, Runnable::run)
                    .execute(() -> Platform.runLater(() -> clearChangeMarks(modelNumber)));
        }
        showLegend();
    }

    private void clearChangeMarks(long modelNumber) {
        if (modelNumber == modelCount) {
            marksChanges.set(false);
            showLegend();
            viewport.repaint();
        }
    }

    private void showLegend() {
        if (model != null) {
            Palette palette = Palette.of(context.darkTheme().get());
            List<Legend.Entry> markEntries =
                    new ArrayList<>(model.colourScheme().markEntries());
            if (!model.shownPlan().splitWorkloads().isEmpty()) {
                markEntries.add(new Legend.Entry("split", Legend.Mark.FRAME, palette.error()));
            }
            if (marksChanges.get()) {
                String text = model.changedNodeIds().size() + " changed"
                        + (model.goneCount() > 0 ? ", " + model.goneCount() + " gone" : "");
                markEntries.add(new Legend.Entry(text, Legend.Mark.CHANGED, palette.text()));
            }
            legend.show(model.colourScheme().colourEntries(), markEntries);
        }
    }

    private void layOut(boolean large, Supplier<FleetSections> sections) {
        TileZoom chosen = zoom;
        viewport.show(large, (width, height) -> {
            FleetSections all = sections.get();
            return new FleetLayout(
                    all, chosen == null ? FleetLayout.fitting(all, width, height) : chosen, width, marksChanges::get);
        });
    }

    /** Zooms in by one level for a positive number, and out for a negative one. For 0, fits all nodes into view. */
    private void zoom(int steps) {
        TileZoom now = zoom != null ? zoom : shown().map(layout -> layout.zoom).orElse(null);
        zoom = steps == 0 || now == null ? null : now.next(steps);
        layOutLatest.run();
    }

    @Override
    public void requestFocus() {
        (machines.isVisible() ? machines : viewport).requestFocus();
    }
}
