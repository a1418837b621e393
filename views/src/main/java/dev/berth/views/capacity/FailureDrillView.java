package dev.berth.views.capacity;

import dev.berth.engine.capacity.FailureDrillResult;
import dev.berth.engine.capacity.OutageFixFinder;
import dev.berth.engine.capacity.SearchProgress;
import dev.berth.engine.cluster.NodeType;
import dev.berth.engine.collect.Lists;
import dev.berth.engine.dryrun.DryRun;
import dev.berth.engine.plan.PlanCost;
import dev.berth.engine.plan.WhatIf;
import dev.berth.engine.plan.WorkloadStatus;
import dev.berth.engine.wording.Words;
import dev.berth.views.services.ConsoleThreads;
import dev.berth.views.state.planning.BackgroundPlanner;
import dev.berth.views.state.planning.FixVerifierAndApplier;
import dev.berth.views.state.planning.ShownPlan;
import dev.berth.views.widget.AdaptiveSplitPane;
import dev.berth.views.widget.CodeStyledText;
import dev.berth.views.widget.Controls;
import dev.berth.views.widget.DataColumn;
import dev.berth.views.widget.DataTable;
import dev.berth.views.widget.DataTableDependencies;
import dev.berth.views.widget.HasHeaderControls;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.function.Function;
import java.util.stream.Stream;
import javafx.scene.Node;
import javafx.scene.control.Button;
import javafx.scene.control.Hyperlink;
import javafx.scene.control.Label;
import javafx.scene.layout.BorderPane;
import javafx.scene.layout.FlowPane;
import javafx.scene.layout.HBox;
import javafx.scene.layout.VBox;
import org.jspecify.annotations.Nullable;
import org.kordamp.ikonli.feather.Feather;

/**
 * The Resilience tool window: a table of which workloads each failure (such as a lost zone or node) would stop.
 * Selecting a failure re-plans with that failure assumed, and lists the fixes for it.
 */
public final class FailureDrillView extends AdaptiveSplitPane implements HasHeaderControls {
    private static final int MAX_WORKLOADS = 24;
    private static final double MAX_COLUMN_WIDTH = 220;
    private static final double LETTER_WIDTH = 7;
    private static final double CELL_PADDING = 20;
    private static final double ICON_WIDTH = 20;

    private final BackgroundPlanner planner;
    private final FixVerifierAndApplier fixes;
    private final DataTableDependencies tables;
    private final BorderPane matrix = new BorderPane();
    private final VBox detail = Controls.withId("cures", new VBox(6));
    private final BackgroundAnalysisButton search;
    private final Button end;
    private final HBox tools = Controls.row();
    private final Label summary = Controls.wrappingLabel("", "muted");
    private @Nullable WhatIf shown;

    public FailureDrillView(
            BackgroundPlanner planner,
            FixVerifierAndApplier fixes,
            DataTableDependencies tables,
            ConsoleThreads threads) {
        this.planner = planner;
        this.fixes = fixes;
        this.tables = tables;
        search = new BackgroundAnalysisButton(
                planner,
                threads,
                Controls.withId("drill", Controls.button("Try each failure", Feather.ZAP, this::drill)),
                this::clear);
        end = Controls.button(
                "End the failure", Feather.X, () -> planner.whatIf().set(WhatIf.NONE), "chip");
        setParts(
                Controls.scrolling(Controls.styled(new VBox(new FlowPane(6, 6, search, end), detail), "page")),
                matrix,
                0.38);
        planner.whatIf().addListener((property, before, after) -> {
            if (shown != null && after.equals(WhatIf.NONE)) {
                shown = null;
                Controls.setShown(end, false);
                detail.getChildren().setAll(summary);
            }
        });
        clear();
    }

    /** Drops the results and ends the chosen failure, which may not exist in the edited inputs. */
    private void clear() {
        boolean wasOn = shown != null && shown.equals(planner.whatIf().get());
        shown = null;
        Controls.setShown(end, false);
        if (wasOn) {
            planner.whatIf().set(WhatIf.NONE);
        }
        detail.getChildren().clear();
        tools.getChildren().clear();
        matrix.setCenter(
                Controls.emptyState(
                        Feather.SHIELD,
                        wasOn
                                ? "The inputs changed, so the failure is off. Try each failure again to see what the change does."
                                : "See which workloads would stop after losing a zone, a node type, a TPU slice, a node or all spot nodes."));
    }

    private void drill() {
        clear();
        search.run(
                (run, progress) -> FailureDrillResult.of(run, List.of(), progress),
                this::show,
                why -> detail.getChildren().setAll(CodeStyledText.of(why)));
    }

    private void show(FailureDrillResult drill) {
        Function<FailureDrillResult.Failure, String> title = each -> each.title() + (each.certain() ? "" : " ?");
        List<DataColumn<FailureDrillResult.Failure>> columns = new ArrayList<>();
        columns.add(new DataColumn<FailureDrillResult.Failure>(
                        "Failure",
                        Math.min(
                                MAX_COLUMN_WIDTH,
                                widthOf(drill.failures().stream().map(title))),
                        title::apply)
                .neverNarrower());
        // This comes first because the column of a harmed workload may be out of sight.
        columns.add(new DataColumn<FailureDrillResult.Failure>(
                        "Stops or shrinks", 216, FailureDrillView::summarise, FailureDrillView::harmIcon)
                .neverNarrower());
        Stream.of(
                        drill.failures().stream().flatMap(each -> each.stops().stream()),
                        drill.failures().stream().flatMap(each -> each.shrinks().keySet().stream()),
                        drill.failures().stream().flatMap(each -> each.needsLaunch().stream()),
                        drill.failures().stream().flatMap(each -> each.moves().stream()))
                .flatMap(names -> names)
                .distinct()
                .limit(MAX_WORKLOADS)
                .forEach(name -> columns.add(new DataColumn<FailureDrillResult.Failure>(
                                name,
                                widthOfColumn(drill, name),
                                each -> effectText(each, name),
                                each -> effectIcon(each, name))
                        .neverNarrower()));
        columns.add(new DataColumn<>(
                "Launches",
                90,
                each -> each.launch().values().stream().mapToInt(hosts -> hosts).sum()));
        columns.add(new DataColumn<>(
                "Hourly cost",
                96,
                each -> each.cost() == null ? "" : PlanCost.format(each.cost().perHour())));
        DataTable<FailureDrillResult.Failure> table =
                new DataTable<>(tables, "resilience", columns, "This cluster has no workers to lose.");
        table.bindToSelection(
                row -> planner.whatIf().get().without().contains(row.outage()), this::showFailure, this::showFailure);
        table.setRows(drill.failures());
        matrix.setCenter(table);
        tools.getChildren().setAll(table.headerControls());
        long harmful = drill.failures().stream()
                .filter(each -> !each.harmed().isEmpty())
                .count();
        summary.setText(harmful + " of " + Words.count(drill.failures().size(), "failure")
                + " stop or shrink work permanently"
                + ". Select one to see its effect and its fixes."
                + (drill.failures().stream().allMatch(FailureDrillResult.Failure::certain)
                        ? ""
                        : " A row with ? depends on Ray's tie-breaking or on an unknown value.")
                + (drill.nodesSkipped() ? " The loss of a single node is not tried in a cluster this large." : ""));
        detail.getChildren().setAll(summary);
    }

    private void showFailure(FailureDrillResult.Failure failure) {
        planner.current().ifPresent(shownPlan -> {
            shown = WhatIf.NONE.outage(failure.outage(), shownPlan.cluster());
            planner.whatIf().set(shown);
        });
        detail.getChildren().setAll(CodeStyledText.of(introduce(failure) + describeEffect(failure)));
        // The cures are inserted above this caveat, so that they are in sight in a low pane.
        if (!failure.describeUnknownZones().isEmpty()) {
            detail.getChildren().add(CodeStyledText.of(failure.describeUnknownZones()));
        }
        planner.current().flatMap(this::typesLost).ifPresent(detail.getChildren()::add);
        Controls.setShown(end, true);
        search.run(
                (run, progress) -> findOffers(run, failure, progress),
                offers -> detail.getChildren().addAll(1, describe(offers)),
                why -> detail.getChildren().add(CodeStyledText.of(why)));
    }

    private record Offers(List<FixVerifierAndApplier.ProvenFix> fixes, List<String> uncured) {}

    private static Offers findOffers(DryRun run, FailureDrillResult.Failure failure, SearchProgress progress) {
        List<OutageFixFinder.Cure> cures =
                failure.harmed().isEmpty() ? List.of() : OutageFixFinder.of(run, failure, progress);
        return new Offers(
                Lists.map(cures, cure -> FixVerifierAndApplier.withDiff(cure.fix(), run.sources())),
                Lists.filter(
                        failure.harmed(),
                        name -> cures.stream().noneMatch(cure -> cure.saved().contains(name))));
    }

    private List<Node> describe(Offers offers) {
        List<Node> rows =
                new ArrayList<>(offers.fixes.stream().limit(3).map(this::cure).toList());
        if (!offers.uncured.isEmpty()) {
            rows.add(
                    CodeStyledText.of(
                            "Berth found no selector, fallback or limit that helps " + Words.codes(offers.uncured, 3)
                                    + ". Move the node type, add one that survives, or use another accelerator; then try again."));
        }
        return rows;
    }

    /** Returns a link to the definition of each node type that the failure takes, since that is where its zone or market is set. */
    private Optional<Node> typesLost(ShownPlan shownPlan) {
        FlowPane links = new FlowPane(6, 0, Controls.label("Cannot launch:", "muted"));
        for (NodeType type : Lists.filter(
                shownPlan.cluster().types(),
                each -> shown != null && shown.unavailable().contains(each.name()))) {
            Hyperlink link = new Hyperlink(type.name());
            link.setMnemonicParsing(false);
            link.setOnAction(event -> planner.reveal(type.origin().location(), true));
            links.getChildren().add(link);
        }
        return links.getChildren().size() == 1 ? Optional.empty() : Optional.of(links);
    }

    @Override
    public void requestFocus() {
        search.requestFocus();
    }

    private Button cure(FixVerifierAndApplier.ProvenFix provenFix) {
        Button button = Controls.button(
                Controls.withoutBackticks(provenFix.fix().title()), Feather.TOOL, () -> fixes.apply(provenFix), "cure");
        button.setMinHeight(USE_PREF_SIZE);
        return button;
    }

    @Override
    public Node headerControls() {
        return tools;
    }

    private static String introduce(FailureDrillResult.Failure failure) {
        return failure.takesHead()
                ? "Losing " + failure.title()
                        + " takes the head, which ends all work unless Ray's state is stored outside it. If the head returns, "
                : "After losing " + failure.title() + ", ";
    }

    private static String describeEffect(FailureDrillResult.Failure failure) {
        List<String> sentences = new ArrayList<>(failure.describeShrinking());
        if (!failure.stops().isEmpty()) {
            sentences.add(0, Words.list(Lists.map(failure.stops(), name -> describeLoss(failure, name)), 4) + ".");
        }
        if (sentences.isEmpty()) {
            sentences.add("no work stops for good.");
        }
        List<String> restarted = displacedBy(failure);
        if (!restarted.isEmpty()) {
            sentences.add("Work that loses a host, and has room elsewhere: " + Words.codes(restarted, 4)
                    + ". Ray restarts a plain actor only if it sets `max_restarts`.");
        }
        return String.join(" ", sentences);
    }

    private static String describeLoss(FailureDrillResult.Failure failure, String workload) {
        String left = failure.partsLeft().get(workload);
        return Words.code(workload) + (left == null ? " cannot run" : " keeps only " + left);
    }

    /** Returns the width in pixels that fits a workload's name and each of its cells, so that as many workloads as possible are in sight. */
    private static double widthOfColumn(FailureDrillResult drill, String workload) {
        double cells = ICON_WIDTH + widthOf(drill.failures().stream().map(failure -> effectText(failure, workload)));
        return Math.min(MAX_COLUMN_WIDTH, Math.max(widthOf(Stream.of(workload)), cells));
    }

    private static double widthOf(Stream<String> texts) {
        return CELL_PADDING
                + LETTER_WIDTH * texts.mapToInt(String::length).max().orElse(0);
    }

    private static String effectText(FailureDrillResult.Failure failure, String workload) {
        if (failure.stops().contains(workload)) {
            String left = failure.partsLeft().get(workload);
            return left == null ? "stops" : "only " + left;
        }
        Integer kept = failure.shrinks().get(workload);
        if (kept != null) {
            return kept == 0 ? "stops" : "only " + kept;
        }
        if (failure.moves().contains(workload)) {
            return "can move";
        }
        return failure.needsLaunch().contains(workload) ? "needs launch" : "";
    }

    private static String summarise(FailureDrillResult.Failure failure) {
        if (!failure.harmed().isEmpty()) {
            return Words.list(List.copyOf(failure.harmed()), 2);
        }
        List<String> displaced = displacedBy(failure);
        if (displaced.isEmpty()) {
            return "none";
        }
        return "none; " + Words.list(displaced, 2) + (displaced.size() == 1 ? " loses a host" : " lose a host");
    }

    /** Returns the work that loses a host, and has room elsewhere. */
    private static List<String> displacedBy(FailureDrillResult.Failure failure) {
        return Stream.concat(failure.needsLaunch().stream(), failure.moves().stream())
                .toList();
    }

    private static @Nullable Node harmIcon(FailureDrillResult.Failure failure) {
        return failure.harmed().isEmpty() ? null : Controls.icon(WorkloadStatus.INFEASIBLE);
    }

    private static @Nullable Node effectIcon(FailureDrillResult.Failure failure, String workload) {
        if (failure.harmed().contains(workload)) {
            return Controls.icon(WorkloadStatus.INFEASIBLE);
        }
        if (failure.moves().contains(workload)) {
            return Controls.icon(Feather.SHUFFLE);
        }
        return failure.needsLaunch().contains(workload) ? Controls.icon(WorkloadStatus.SCALE_UP) : null;
    }
}
