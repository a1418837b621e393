package dev.berth.views.whatif;

import dev.berth.engine.collect.Lists;
import dev.berth.engine.input.InputException;
import dev.berth.engine.plan.PlanDiff;
import dev.berth.engine.plan.WorkloadOutcome;
import dev.berth.engine.plan.WorkloadStatus;
import dev.berth.engine.wording.Words;
import dev.berth.views.state.planning.ShownPlan;
import dev.berth.views.state.selection.PlanContext;
import dev.berth.views.widget.AdaptiveSplitPane;
import dev.berth.views.widget.DataColumn;
import dev.berth.views.widget.DataTable;
import dev.berth.views.widget.HasHeaderControls;
import dev.berth.views.widget.SuggestingTextField;
import dev.berth.views.widget.TableContext;
import dev.berth.views.widget.Ui;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.function.Function;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import javafx.scene.Node;
import javafx.scene.control.CheckBox;
import javafx.scene.control.Label;
import javafx.scene.control.Menu;
import javafx.scene.control.MenuButton;
import javafx.scene.control.MenuItem;
import javafx.scene.layout.BorderPane;
import javafx.scene.layout.FlowPane;
import javafx.scene.layout.VBox;
import org.jspecify.annotations.Nullable;
import org.kordamp.ikonli.feather.Feather;

/** The what-if's controls, beside what it changes against the plan before. */
public final class WhatIfView extends AdaptiveSplitPane implements HasHeaderControls {
    private record Change(
            String subject,
            String change,
            String before,
            String after,
            String detail,
            @Nullable WorkloadStatus status) {}

    private static final int MOST_LISTED = 40;
    private static final List<DataColumn<Change>> COLUMNS = List.of(
            new DataColumn<>(
                    "Workload or type",
                    140,
                    Change::subject,
                    row -> row.status == null ? Ui.icon(Feather.LAYERS) : Ui.icon(row.status)),
            new DataColumn<>("Change", 90, Change::change),
            new DataColumn<>("Before", 100, Change::before),
            new DataColumn<>("After", 100, Change::after),
            new DataColumn<>("Detail", 340, Change::detail));

    private final PlanContext context;
    private final WhatIfEditor experiments;
    private final DataTable<Change> table;
    private final SuggestingTextField selector;
    private final FlowPane chips = new FlowPane(6, 6);
    private final Label problem = Ui.wrapped("", "tone-error");

    private boolean showsMisfit;

    public WhatIfView(PlanContext context, TableContext tables) {
        this.context = context;
        experiments = new WhatIfEditor(context);
        table = new DataTable<>(
                tables,
                "what-if",
                COLUMNS,
                "No change. Take nodes away, mark a type as out of stock, or add replicas.");
        table.link(
                row -> row.subject.equals(context.selection().workload()),
                row -> {
                    if (row.status != null) {
                        context.selection().pickWorkload(row.subject);
                    }
                },
                row -> context.selectedOutcome().ifPresent(context.planner()::reveal));
        selector =
                Ui.id("what-if-selector", new SuggestingTextField("Nodes, as key=value", "", experiments::suggestions));
        CheckBox forGood = new CheckBox("Their types cannot launch either");
        forGood.setSelected(true);
        forGood.setMinWidth(USE_PREF_SIZE);

        Runnable takeAway = () -> takeAway(forGood.isSelected());
        selector.setOnAction(event -> takeAway.run());
        MenuButton stock = Ui.menu(
                "Out of stock",
                () -> context.planner().current().stream()
                        .flatMap(result -> result.catalog().types().stream())
                        .limit(MOST_LISTED)
                        .map(type -> Ui.item(type.name(), () -> experiments.outOfStock(type.name())))
                        .toList());
        Node take = Ui.row(Ui.growing(selector), Ui.id("take-away", Ui.button("Take away", null, takeAway)));
        Node menus = Ui.row(stock, Ui.menu("Add replicas", this::growths));
        VBox controls = Ui.styled(new VBox(take, forGood, menus, problem), "page");
        Ui.show(problem, false);
        hold(Ui.scrolling(controls), new BorderPane(table, Ui.styled(chips, "chips"), null, null, null), 0.36);
        Ui.follow(this, this::showChips, context.planner().whatIf());
        Ui.follow(this, this::showChanges, context.planner().result());
    }

    private void showChips() {
        Ui.show(chips, !experiments.active().isEmpty());
        chips.getChildren()
                .setAll(Lists.map(
                        experiments.active(), each -> Ui.button(each.text(), Feather.X, each.undo(), "chip")));
    }

    private void showChanges() {
        Optional<PlanDiff> diff = context.planner().current().map(ShownPlan::diff);
        table.setRows(diff.map(WhatIfView::changes).orElse(List.of()));
        Optional<String> misfit = experiments.misfit();
        if (misfit.isPresent() || showsMisfit) {
            showProblem(misfit.orElse(""));
        }
        showsMisfit = misfit.isPresent();
    }

    private void showProblem(String text) {
        problem.setText(Ui.plain(text));
        Ui.show(problem, !text.isEmpty());
    }

    private void takeAway(boolean forGood) {
        try {
            experiments.takeAway(selector.getText(), forGood);
            selector.clear();
            Ui.show(problem, false);
        } catch (InputException refused) {
            showProblem(String.valueOf(refused.getMessage()));
        }
    }

    private List<MenuItem> growths() {
        Stream<WorkloadOutcome> all =
                Stream.concat(context.selectedOutcome().stream(), context.planner().outcomes().stream());
        return all.filter(outcome -> outcome.units().size() > 0)
                .map(WorkloadOutcome::name)
                .distinct()
                .limit(MOST_LISTED)
                .<MenuItem>map(name -> {
                    Menu menu = new Menu(name);
                    IntStream.of(1, 2, 5, 10, 50)
                            .forEach(by -> menu.getItems().add(Ui.item("+" + by, () -> experiments.grow(name, by))));
                    menu.setMnemonicParsing(false);
                    return menu;
                })
                .toList();
    }

    private static List<Change> changes(PlanDiff diff) {
        Function<@Nullable WorkloadStatus, String> phrase = status -> status == null ? "" : status.phrase();
        List<Change> rows = new ArrayList<>();
        for (PlanDiff.Change change : diff.workloads()) {
            String before = phrase.apply(change.before());
            String after = phrase.apply(change.after());
            rows.add(new Change(
                    change.workload(), change.kind().phrase(), before, after, change.detail(), change.after()));
        }
        diff.launch().forEach((type, hosts) -> {
            String before = Words.count(hosts.before(), "host");
            rows.add(new Change(type, "launches", before, Words.count(hosts.after(), "host"), "", null));
        });
        Optional.ofNullable(diff.cost())
                .ifPresent(change -> rows.add(new Change("cost", "changes", "", "", change, null)));
        return rows;
    }

    @Override
    public Node tools() {
        return table.tools();
    }

    @Override
    public void requestFocus() {
        selector.requestFocus();
    }
}
