package dev.berth.views.shell;

import dev.berth.engine.finding.Severity;
import dev.berth.views.autoscaler.AutoscalerView;
import dev.berth.views.builder.BuilderView;
import dev.berth.views.capacity.CostView;
import dev.berth.views.capacity.ResilienceView;
import dev.berth.views.editor.EditorTabs;
import dev.berth.views.fleet.FleetView;
import dev.berth.views.groups.GroupsView;
import dev.berth.views.inspector.InspectorView;
import dev.berth.views.live.PushesView;
import dev.berth.views.model.Workbench;
import dev.berth.views.project.CompareView;
import dev.berth.views.project.ProjectView;
import dev.berth.views.shell.Dock.Tool;
import dev.berth.views.tables.Tables;
import dev.berth.views.topology.DomainsView;
import dev.berth.views.topology.TopologyView;
import dev.berth.views.tree.ClusterTree;
import dev.berth.views.whatif.WhatIfView;
import dev.berth.views.widget.Overlays;
import dev.berth.views.widget.Ui;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;
import java.util.stream.Stream;
import javafx.css.PseudoClass;
import javafx.geometry.Orientation;
import javafx.scene.Node;
import javafx.scene.control.Button;
import javafx.scene.control.SplitPane;
import javafx.scene.layout.BorderPane;
import javafx.scene.layout.VBox;
import javafx.stage.Screen;
import org.kordamp.ikonli.feather.Feather;

/** The docks around the editor, and their sizes. */
final class Layout extends BorderPane {
    private static final Map<String, Double> FIRST_SIZES =
            Map.of("left", 196.0, "right", 284.0, "bottom", 176.0, "editor", 0.46);
    private static final double FIRST_WIDTH = 1280;

    final Dock left;
    final Dock pictures;
    final Dock right;
    final Dock bottom;
    final EditorTabs editors;
    private final SplitPane middle;
    private final SplitPane across = new SplitPane();
    private final SplitPane down = new SplitPane(across);
    private final Map<String, Double> sizes = new HashMap<>(FIRST_SIZES);
    private boolean arranged;

    Layout(Workbench bench, Overlays overlays, EditorTabs editors) {
        this.editors = editors;
        left = new Dock(
                "left",
                true,
                new Tool("Cluster", Feather.LAYERS, () -> new ClusterTree(bench)),
                new Tool("Project", Feather.FOLDER, () -> new ProjectView(bench, overlays)));
        pictures = new Dock(
                "pictures",
                false,
                new Tool("Fleet", Feather.GRID, () -> new FleetView(bench)),
                new Tool("Topology", Feather.BOX, () -> new TopologyView(bench)),
                new Tool("Groups", Feather.GIT_MERGE, () -> new GroupsView(bench)),
                new Tool("Domains", Feather.SERVER, () -> new DomainsView(bench)),
                new Tool("Compare", Feather.GIT_PULL_REQUEST, () -> new CompareView(bench)));
        right = new Dock(
                "right",
                true,
                new Tool("Inspector", Feather.INFO, () -> new InspectorView(bench, overlays)),
                new Tool("Builder", Feather.SLIDERS, () -> new BuilderView(bench)));
        bottom = new Dock(
                "bottom",
                true,
                new Tool("Problems", Feather.ALERT_CIRCLE, () -> Tables.problemsView(bench)),
                new Tool("Plan", Feather.LIST, () -> Tables.planView(bench)),
                new Tool("Nodes", Feather.SERVER, () -> Tables.nodesView(bench)),
                new Tool("Autoscaler", Feather.TRENDING_UP, () -> new AutoscalerView(bench)),
                new Tool("What if", Feather.SHUFFLE, () -> new WhatIfView(bench)),
                new Tool("Pushes", Feather.UPLOAD_CLOUD, () -> new PushesView(bench, overlays)),
                new Tool("Cost", Feather.DOLLAR_SIGN, () -> new CostView(bench)),
                new Tool("Resilience", Feather.SHIELD, () -> new ResilienceView(bench)));
        middle = new SplitPane(editors, pictures);
        across.getItems().add(middle);
        down.setOrientation(Orientation.VERTICAL);
        setCenter(down);
        down.setMinSize(0, 0);
        Stream<Node> buttons = Stream.of(toggles(left), toggles(right), Stream.<Node>of(Ui.spacer()), toggles(bottom))
                .flatMap(each -> each);
        setLeft(Ui.styled(new VBox(buttons.toArray(Node[]::new)), "stripe"));
        Map<String, Double> stored = bench.restored.layout();
        double roomier =
                Math.sqrt(Math.max(1, Screen.getPrimary().getVisualBounds().getWidth() / FIRST_WIDTH));
        FIRST_SIZES.forEach((name, size) ->
                sizes.put(name, stored.getOrDefault(name, size < 1 ? size : size * Math.min(roomier, 1.25))));
        for (Dock dock : docks()) {
            SplitPane.setResizableWithParent(dock, dock.equals(pictures));
            dock.open.set(dock.equals(pictures) || !bench.restored.hidden().contains(dock.name));
            double tool = stored.getOrDefault(dock.name + ".tool", dock.equals(bottom) ? 1.0 : 0.0);
            dock.select(dock.tools.get(Math.floorMod((int) tool, dock.tools.size())));
            dock.open.addListener((property, before, after) -> {
                measure();
                arrange();
            });
        }
        arrange();
        // The Inspector says why there is no plan, so it alone is not outdated then.
        Runnable dim = () -> Stream.of(left, pictures, right)
                .map(Dock::getCenter)
                .filter(view -> !(view instanceof InspectorView || view instanceof ProjectView))
                .forEach(view -> view.setOpacity(bench.planning.refusal().get() == null ? 1 : 0.45));
        Ui.follow(
                this,
                dim,
                bench.planning.refusal(),
                left.centerProperty(),
                pictures.centerProperty(),
                right.centerProperty());
        Ui.follow(
                this,
                () -> Optional.ofNullable(bench.project.folder().get()).ifPresent(opened -> left.select(project())),
                bench.project.folder());
        Runnable count = () -> {
            long problems = Tables.problems(bench.planning).stream()
                    .filter(problem -> problem.severity() != Severity.INFO)
                    .count();
            bottom.tools.get(0).tab.setText(problems == 0 ? "Problems" : "Problems  " + problems);
        };
        Ui.follow(this, count, bench.planning.result(), bench.planning.refusal());
    }

    Tool project() {
        return left.tools.get(1);
    }

    CompareView showCompare() {
        Tool tool = pictures.tools.get(4);
        pictures.focus(tool);
        return (CompareView) tool.view();
    }

    List<Dock> docks() {
        return List.of(left, right, bottom, pictures);
    }

    private static Stream<Node> toggles(Dock dock) {
        return dock.tools.stream().map(tool -> {
            Button button = Ui.iconButton(tool.icon, tool.name, () -> {
                if (tool.showing.get()) {
                    dock.open.set(false);
                } else {
                    dock.show(tool);
                }
            });
            button.setFocusTraversable(false);
            tool.showing.addListener((property, before, showing) ->
                    button.pseudoClassStateChanged(PseudoClass.getPseudoClass("selected"), showing));
            return button;
        });
    }

    private void arrange() {
        place(across, left, true);
        place(across, right, false);
        place(down, bottom, false);
        arranged = false;
        requestLayout();
    }

    private static void place(SplitPane pane, Dock dock, boolean first) {
        if (!dock.open.get()) {
            pane.getItems().remove(dock);
        } else if (!pane.getItems().contains(dock)) {
            pane.getItems().add(first ? 0 : pane.getItems().size(), dock);
        }
    }

    @Override
    protected void layoutChildren() {
        super.layoutChildren();
        if (down.getWidth() < FIRST_WIDTH / 2) {
            arranged = false;
        } else if (!arranged) {
            arranged = true;
            across.setDividerPositions(Stream.of(left, right)
                    .filter(dock -> dock.open.get())
                    .mapToDouble(dock ->
                            dock.equals(left) ? size("left") / down.getWidth() : 1 - size("right") / down.getWidth())
                    .toArray());
            down.setDividerPositions(1 - size("bottom") / down.getHeight());
            middle.setDividerPositions(size("editor"));
        }
    }

    private double size(String name) {
        return sizes.getOrDefault(name, 0.0);
    }

    private void measure() {
        Stream.of(left, right, bottom)
                .filter(dock -> arranged && dock.getScene() != null && dock.getWidth() > 0)
                .forEach(dock -> sizes.put(dock.name, dock.equals(bottom) ? dock.getHeight() : dock.getWidth()));
        if (arranged) {
            sizes.put("editor", middle.getDividerPositions()[0]);
        }
    }

    /** What brings this layout back at the next start. */
    Map<String, Double> sizes() {
        measure();
        Map<String, Double> all = new TreeMap<>(sizes);
        docks().forEach(dock -> all.put(dock.name + ".tool", (double) dock.tools.indexOf(dock.current())));
        return all;
    }

    List<String> hidden() {
        return docks().stream()
                .filter(dock -> !dock.open.get())
                .map(dock -> dock.name)
                .toList();
    }
}
