package dev.berth.views.tables;

import static java.util.Objects.requireNonNullElse;
import static java.util.stream.Collectors.joining;

import dev.berth.engine.cluster.Cluster;
import dev.berth.engine.cluster.RayNode;
import dev.berth.engine.cluster.Resources;
import dev.berth.engine.collect.Lists;
import dev.berth.engine.dryrun.LiveState;
import dev.berth.engine.finding.Severity;
import dev.berth.engine.label.Labels;
import dev.berth.engine.plan.WorkloadOutcome;
import dev.berth.engine.plan.WorkloadStatus;
import dev.berth.engine.wording.Words;
import dev.berth.engine.workload.LiveWorkloadMetadata;
import dev.berth.engine.workload.Workload;
import dev.berth.views.state.documents.FileExporter;
import dev.berth.views.state.planning.BackgroundPlanner;
import dev.berth.views.state.planning.NodeSummary;
import dev.berth.views.state.planning.Problem;
import dev.berth.views.state.planning.ShownPlan;
import dev.berth.views.state.selection.PlanContext;
import dev.berth.views.widget.DataColumn;
import dev.berth.views.widget.DataTable;
import dev.berth.views.widget.FindingSummaryView;
import dev.berth.views.widget.TableContext;
import dev.berth.views.widget.Ui;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Comparator;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.function.Function;
import java.util.stream.Stream;
import javafx.scene.Node;
import javafx.scene.control.ScrollPane;
import org.jspecify.annotations.Nullable;

/** What each table shows. Rows are plain values that are made off the FX thread, and a table whose rows stay equal is left alone. */
public final class PlanTables {
    /** {@code standing} is empty unless there is live work, and the problem is a workload's. */
    record ProblemRow(Problem problem, String workload, String standing) {}

    /** A workload in its plan. */
    private record Planned(
            String name,
            String standing,
            String kind,
            WorkloadStatus status,
            @Nullable Severity alarm,
            int placed,
            int units,
            String job,
            DataColumn.Amount age,
            String where,
            String doubts) {}

    private record NodeRow(
            String id, String name, String type, String state, List<String> used, String holders, String labels) {}

    private static final String LIVE_NOW = "live now";
    private static final double DETAIL_SHARE = 0.35;
    private static final double LEAST_WIDTH_FOR_DETAIL = 1200;
    private static final Set<String> LIVE_ONLY = Set.of("Work", "Job", "Age");

    private static final List<DataColumn<ProblemRow>> PROBLEMS = List.of(
            new DataColumn<ProblemRow>(
                            "Severity", 96, row -> row.problem.severity().id(), row -> Ui.icon(row.problem.severity()))
                    .neverNarrower(),
            new DataColumn<>("Workload", 110, ProblemRow::workload),
            new DataColumn<>("Work", 100, ProblemRow::standing).neverNarrower(),
            new DataColumn<>(
                    "Cause",
                    380,
                    row -> row.problem.finding() == null
                            ? Ui.plain(row.problem.message())
                            : row.problem.summary().cause()),
            new DataColumn<>("Rule", 140, row -> row.problem.rule()),
            new DataColumn<>("Place", 150, row -> Ui.brief(row.problem.location())),
            new DataColumn<>("Message", 0, row -> Ui.plain(row.problem.message())));

    private static final List<DataColumn<Planned>> PLAN = List.of(
            new DataColumn<>("Workload", 150, Planned::name),
            new DataColumn<>("Work", 100, Planned::standing).neverNarrower(),
            new DataColumn<>("Kind", 140, Planned::kind).neverNarrower(),
            new DataColumn<Planned>("Status", 130, row -> row.status.phrase(), row -> Ui.icon(row.status, row.alarm))
                    .neverNarrower(),
            new DataColumn<>("Placed", 70, Planned::placed),
            new DataColumn<>("Units", 70, Planned::units),
            new DataColumn<>("Job", 160, Planned::job),
            new DataColumn<>("Age", 140, Planned::age),
            new DataColumn<>("Where", 380, Planned::where),
            new DataColumn<>("Not known", 280, Planned::doubts));

    private static final List<DataColumn<NodeRow>> NODES = List.of(
            new DataColumn<>("Node", 160, NodeRow::name),
            new DataColumn<>("Type", 110, NodeRow::type),
            new DataColumn<>("State", 90, NodeRow::state).neverNarrower(),
            used(0),
            used(1),
            used(2),
            new DataColumn<>("Holds", 200, NodeRow::holders),
            new DataColumn<>("Labels", 420, NodeRow::labels));

    private PlanTables() {}

    private static DataColumn<NodeRow> used(int processor) {
        return new DataColumn<>(Resources.PROCESSORS.get(processor), 84, row -> row.used.get(processor));
    }

    static <T> List<DataColumn<T>> suited(List<DataColumn<T>> columns, boolean live) {
        return Lists.filter(columns, column -> live || !LIVE_ONLY.contains(column.title()));
    }

    /** The errors of the cluster as it is come first, since no draft has mended them yet. */
    static List<ProblemRow> problems(ShownPlan result) {
        Stream<ProblemRow> live = result.hiddenLiveErrors().stream()
                .map(each -> new ProblemRow(new Problem(each), requireNonNullElse(each.workload(), ""), LIVE_NOW));
        Stream<ProblemRow> planned = result.analysis().findings().stream()
                .map(each -> new ProblemRow(
                        new Problem(each),
                        requireNonNullElse(each.workload(), ""),
                        result.plan()
                                .outcome(each.workload())
                                .map(result::standing)
                                .orElse("")));
        return Stream.concat(live, planned).toList();
    }

    private static List<Planned> planned(ShownPlan result) {
        List<Planned> rows = new ArrayList<>();
        for (WorkloadOutcome outcome : result.plan().outcomes()) {
            Optional<WorkloadOutcome> live = result.liveBehind(outcome);
            live.ifPresent(now -> rows.add(liveRow(outcome.name(), now, result)));
            Workload workload = outcome.workload();
            String doubts = String.join("; ", result.analysis().doubtsOf(outcome.name()));
            String notKnown = Ui.plain(result.analysis().missing().getOrDefault(outcome.name(), doubts));
            // A workload of unknown status has no placement to show, so Where says what is missing instead.
            boolean unknown = outcome.status() == WorkloadStatus.UNKNOWN;
            rows.add(new Planned(
                    outcome.name(),
                    live.isPresent() && workload.live() ? "with edits" : result.standing(outcome),
                    workload.spec().kind(),
                    outcome.status(),
                    result.alarm(outcome),
                    outcome.units().placed(),
                    outcome.units().size(),
                    workload.liveMetadata().owner(),
                    age(workload.liveMetadata(), result.cluster()),
                    unknown ? notKnown : result.plan().where(outcome),
                    unknown ? "" : notKnown));
        }
        return rows;
    }

    private static Planned liveRow(String name, WorkloadOutcome now, ShownPlan result) {
        Workload work = now.workload();
        int running = (int) work.runningOn().stream().filter(Objects::nonNull).count();
        return new Planned(
                name,
                LIVE_NOW,
                work.spec().kind(),
                now.status(),
                null,
                running,
                now.units().size(),
                work.liveMetadata().owner(),
                age(work.liveMetadata(), result.cluster()),
                LiveState.describe(now),
                "");
    }

    private static DataColumn.Amount age(LiveWorkloadMetadata tenure, Cluster cluster) {
        Optional<Duration> time = tenure.waited(cluster).or(() -> tenure.held(cluster));
        return new DataColumn.Amount(
                tenure.age(cluster, Words::duration),
                time.map(Duration::toSeconds).orElse(-1L));
    }

    /** Usage is written with "of", because a spreadsheet takes 3/8 for a date. */
    private static NodeRow row(NodeSummary card) {
        RayNode node = card.node();
        return new NodeRow(
                node.id(),
                node.shortName(),
                requireNonNullElse(node.type(), node.labels().getOrDefault(Labels.NODE_GROUP, "")),
                card.state().phrase,
                Lists.map(Resources.PROCESSORS, resource -> card.usage(resource).replace("/", " of ")),
                card.holders(),
                node.labels().entrySet().stream()
                        .filter(label -> !label.getKey().equals(Labels.NODE_ID)
                                || !label.getValue().equals(node.shortName()))
                        // Ray's long id would hide the labels that people know.
                        .sorted(Comparator.comparing(label -> label.getKey().equals(Labels.NODE_ID)))
                        .map(Object::toString)
                        .collect(joining(", ")));
    }

    public static void exportPlan(BackgroundPlanner planner, FileExporter exporter) {
        Optional<ShownPlan> shown = planner.current();
        DataTable.export(
                exporter,
                "plan",
                suited(PLAN, shown.filter(ShownPlan::hasLiveWork).isPresent()),
                shown.map(PlanTables::planned).orElse(List.of()));
    }

    public static Node problemsView(PlanContext context, TableContext tables) {
        DataTable<ProblemRow> table = new DataTable<>(
                tables, "problems", suited(PROBLEMS, false), "No problems. Edit a selector, or try What if.");
        BackgroundPlanner planning = context.planner();
        addDetail(table);
        TableUpdater<ProblemRow> feed =
                new TableUpdater<>(table, planning, PROBLEMS, PlanTables::problems, PlanTables::look);
        Ui.follow(
                table,
                () -> {
                    if (planning.refusal().get() == null) {
                        feed.refresh();
                    } else {
                        feed.show(
                                suited(PROBLEMS, false),
                                Lists.map(planning.problems(), each -> new ProblemRow(each, "", "")));
                    }
                },
                planning.result(),
                planning.refusal());
        table.link(
                row -> row.workload.equals(context.selection().workload())
                        || Optional.ofNullable(context.selection().finding())
                                .filter(picked -> picked.identity().equals(row.problem.identity()))
                                .isPresent(),
                row -> Lists.first(planning.findings(), each -> each.identity().equals(row.problem.identity()))
                        .ifPresent(context.selection()::pickFinding),
                row -> planning.reveal(row.problem.location(), true));
        return table;
    }

    /** Offsets shift with every letter that is typed above, and no cell shows them. */
    private static List<Object> look(ProblemRow row) {
        Problem all = row.problem;
        return Arrays.asList(
                row.standing,
                all.severity(),
                all.summary(),
                all.message(),
                all.identity(),
                all.location().toString());
    }

    /** The current row's evidence and advice, beside the table where there is room. */
    private static void addDetail(DataTable<ProblemRow> table) {
        FindingSummaryView gist = Ui.id("problem-detail", Ui.styled(new FindingSummaryView(), "page"));
        ScrollPane detail = Ui.styled(Ui.scrolling(gist), "problem-detail");
        detail.setAccessibleText("The selected problem");
        detail.prefWidthProperty().bind(table.widthProperty().multiply(DETAIL_SHARE));
        detail.visibleProperty()
                .bind(gist.visibleProperty().and(table.widthProperty().greaterThan(LEAST_WIDTH_FOR_DETAIL)));
        detail.managedProperty().bind(detail.visibleProperty());
        gist.setVisible(false);
        table.setRight(detail);
        table.onCurrent(current -> {
            gist.setVisible(current.isPresent());
            current.ifPresent(row -> gist.show(row.problem.severity(), row.problem.summary()));
        });
    }

    public static Node planView(PlanContext context, TableContext tables) {
        DataTable<Planned> table = new DataTable<>(
                tables,
                "plan",
                suited(PLAN, false),
                "No workloads yet. Add one in the Builder, or open a file of them.");
        Ui.follow(
                table,
                new TableUpdater<>(table, context.planner(), PLAN, PlanTables::planned, row -> row)::refresh,
                context.planner().result(),
                context.planner().refusal());
        table.link(
                row -> row.name.equals(context.selection().workload()),
                row -> context.selection().pickWorkload(row.name),
                row -> context.planner().outcome(row.name).ifPresent(context.planner()::reveal));
        return table;
    }

    public static Node nodesView(PlanContext context, TableContext tables) {
        DataTable<NodeRow> table =
                new DataTable<>(tables, "nodes", NODES, "No nodes yet. Open a manifest, or connect to a cluster.");
        Function<NodeRow, Optional<RayNode>> node = row -> context.planner()
                .current()
                .flatMap(result -> result.card(row.id))
                .map(NodeSummary::node);
        Ui.follow(
                table,
                new TableUpdater<>(
                        table,
                        context.planner(),
                        NODES,
                        result -> Lists.map(result.cards(), PlanTables::row),
                        row -> row)::refresh,
                context.planner().result(),
                context.planner().refusal());
        table.link(
                row -> row.id.equals(context.selection().node()),
                row -> node.apply(row).ifPresent(context.selection()::pickNode),
                row -> node.apply(row)
                        .ifPresent(
                                found -> context.planner().reveal(found.origin().location(), true)));
        return table;
    }
}
