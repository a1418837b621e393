package dev.berth.views.capacity;

import static java.util.Objects.requireNonNull;

import dev.berth.engine.capacity.LimitSizing;
import dev.berth.engine.collect.Lists;
import dev.berth.engine.plan.PlanCost;
import dev.berth.views.services.ConsoleThreads;
import dev.berth.views.state.planning.FixApplier;
import dev.berth.views.state.planning.ShownPlan;
import dev.berth.views.state.project.OpenProject;
import dev.berth.views.state.selection.PlanContext;
import dev.berth.views.widget.AdaptiveSplitPane;
import dev.berth.views.widget.CodeStyledText;
import dev.berth.views.widget.Palette;
import dev.berth.views.widget.Ui;
import java.util.Comparator;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Stream;
import javafx.geometry.HPos;
import javafx.scene.Node;
import javafx.scene.control.Label;
import javafx.scene.control.Tooltip;
import javafx.scene.layout.Background;
import javafx.scene.layout.ColumnConstraints;
import javafx.scene.layout.FlowPane;
import javafx.scene.layout.GridPane;
import javafx.scene.layout.HBox;
import javafx.scene.layout.Priority;
import javafx.scene.layout.Region;
import javafx.scene.layout.VBox;
import javafx.scene.paint.Color;
import org.kordamp.ikonli.feather.Feather;

/** What the plan costs by node type and workload, and what other limits would save. */
public final class CostView extends AdaptiveSplitPane {
    private static final int MOST_TYPES = 40;

    private final PlanContext context;
    private final FixApplier fixes;
    private final OpenProject openProject;
    private final VBox totals = Ui.id("cost-totals", new VBox(2));
    private final VBox saving = Ui.id("saving", new VBox(4));
    private final GridPane chart = Ui.id("cost-chart", new GridPane(10, 4));
    private final FlowPane legend = new FlowPane(12, 4);
    private final SearchRunnerBar search;

    public CostView(PlanContext context, FixApplier fixes, OpenProject openProject, ConsoleThreads threads) {
        this.context = context;
        this.fixes = fixes;
        this.openProject = openProject;
        search = new SearchRunnerBar(
                context.planner(),
                threads,
                Ui.id("size", Ui.button("Find cheaper limits", Feather.TRENDING_DOWN, this::size)),
                saving.getChildren()::clear);
        ColumnConstraints bars = new ColumnConstraints();
        bars.setHgrow(Priority.ALWAYS);
        chart.getColumnConstraints().addAll(new ColumnConstraints(), bars, new ColumnConstraints());
        hold(
                Ui.scrolling(Ui.styled(new VBox(totals, search, saving), "page")),
                Ui.scrolling(Ui.styled(new VBox(legend, chart), "page")),
                0.36);
        Ui.follow(this, this::refresh, context.planner().result(), context.darkTheme());
    }

    private record Bill(ShownPlan result, Optional<PlanCost> cost, Map<String, Map<String, Double>> shares) {}

    private void refresh() {
        if (context.planner().current().isEmpty()) {
            Stream.of(totals, chart, legend).forEach(pane -> pane.getChildren().clear());
        }
        context.planner()
                .ask(
                        result -> new Bill(result, PlanCost.of(result.plan()), PlanCost.shares(result.plan())),
                        this::show);
    }

    private void show(Bill bill) {
        Ui.show(search, bill.cost.isPresent());
        totals.getChildren()
                .setAll(bill.cost
                        .<List<Node>>map(cost -> List.of(
                                Ui.wrapped(
                                        cost.phrase() + (cost.now() == cost.perHour() ? "" : " after this plan"),
                                        "strong"),
                                Ui.wrapped(
                                        PlanCost.format(cost.now()) + " now · " + PlanCost.format(cost.atLimits())
                                                + " at the limits",
                                        "muted")))
                        .orElse(List.of(CodeStyledText.of(
                                "No prices yet. They go in a CSV with the headings `node_type,per_hour`, or under `prices` in a YAML file. "
                                        + (openProject.folder().get() == null
                                                ? "Open that file."
                                                : "List that file under `files` in `berth.yaml`.")))));
        chart.getChildren().clear();
        Map<String, Double> sums = new HashMap<>();
        Map<String, Double> byWorkload = new LinkedHashMap<>();
        bill.shares.forEach((type, shares) -> shares.forEach((name, amount) -> {
            sums.merge(type, amount, Double::sum);
            byWorkload.merge(name, amount, Double::sum);
        }));
        List<Map.Entry<String, Double>> types = dearest(sums, MOST_TYPES);
        for (int row = 0; row < types.size(); row++) {
            HBox bar = new HBox();
            bar.setMinWidth(0);
            bar.setPrefWidth(0);
            requireNonNull(bill.shares.get(types.get(row).getKey())).entrySet().stream()
                    .sorted(Comparator.comparing(each -> each.getKey().equals(PlanCost.IDLE)))
                    .forEach(share -> {
                        Region part = swatch(share.getKey(), bill.result, 16);
                        part.prefWidthProperty()
                                .bind(bar.widthProperty()
                                        .multiply(
                                                share.getValue() / types.get(0).getValue()));
                        Tooltip.install(
                                part,
                                new Tooltip(share.getKey() + ": " + PlanCost.format(share.getValue()) + " an hour"));
                        bar.getChildren().add(part);
                    });
            Label sum = Ui.label(PlanCost.format(types.get(row).getValue()), "mono");
            GridPane.setHalignment(sum, HPos.RIGHT);
            chart.addRow(row, Ui.label(types.get(row).getKey()), bar, sum);
        }
        legend.getChildren().setAll(Lists.map(dearest(byWorkload, 12), each -> {
            Label entry = Ui.label(each.getKey() + " " + PlanCost.format(each.getValue()), "muted");
            entry.setGraphic(swatch(each.getKey(), bill.result, 10));
            return entry;
        }));
    }

    private static List<Map.Entry<String, Double>> dearest(Map<String, Double> amounts, int most) {
        return amounts.entrySet().stream()
                .sorted(Map.Entry.<String, Double>comparingByValue().reversed().thenComparing(Map.Entry::getKey))
                .limit(most)
                .toList();
    }

    private Region swatch(String name, ShownPlan result, double side) {
        boolean workload = result.order().containsKey(name);
        Region part = new Region();
        part.setPrefSize(side, side);
        part.setMaxHeight(side);
        Color grey = Color.gray(0.5, name.equals(PlanCost.IDLE) ? 0.25 : 0.7);
        part.setBackground(
                Background.fill(workload ? Palette.of(context.darkTheme().get()).workload(result, name) : grey));
        if (workload) {
            part.setOnMouseClicked(click -> context.selection().pickWorkload(name));
        }
        return part;
    }

    private void size() {
        saving.getChildren().clear();
        search.run(
                (run, progress) -> Map.entry(run, LimitSizing.of(run, Map.of(), List.of(), true, progress)),
                found -> {
                    LimitSizing sizing = found.getValue().sizing();
                    if (sizing != null && sizing.fix() != null) {
                        FixApplier.Offer offer =
                                FixApplier.offer(sizing.fix(), found.getKey().sources());
                        saving.getChildren()
                                .add(Ui.row(
                                        Ui.id(
                                                "apply-size",
                                                Ui.button("Apply", Feather.TOOL, () -> fixes.apply(offer), "accent")),
                                        Ui.growing(Ui.wrapped(sizing.summary().get(0)))));
                    }
                    Stream<String> lines =
                            sizing == null ? Stream.of(found.getValue().whyNone()) : detailLines(sizing);
                    lines.forEach(line -> saving.getChildren().add(Ui.wrapped(line, "muted")));
                },
                why -> saving.getChildren().setAll(CodeStyledText.of(why)));
    }

    @Override
    public void requestFocus() {
        search.requestFocus();
    }

    /** Leaves out the first line of the summary if that already stands beside the Apply button. */
    private static Stream<String> detailLines(LimitSizing sizing) {
        return Stream.concat(sizing.summary().stream().skip(sizing.fix() == null ? 0 : 1), sizing.changes().stream());
    }
}
