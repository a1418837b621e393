package dev.berth.views.tables;

import dev.berth.engine.collect.Lists;
import dev.berth.views.state.planning.BackgroundPlanner;
import dev.berth.views.state.planning.ShownPlan;
import dev.berth.views.widget.DataColumn;
import dev.berth.views.widget.DataTable;
import java.util.List;
import java.util.Optional;
import java.util.function.Function;

/** Keeps a table's rows up to date with the shown plan, and leaves the table alone if they have not changed. */
final class TableUpdater<T> {
    /** What the table shows, with the keys by which it is compared with the next plan's rows. */
    private record Content<T>(List<DataColumn<T>> columns, List<T> rows, List<Object> displayKeys) {}

    private final DataTable<T> table;
    private final BackgroundPlanner planner;
    private final List<DataColumn<T>> columns;
    private final Function<ShownPlan, List<T>> rows;
    private final Function<T, Object> displayKey;
    private Content<T> shown = new Content<>(List.of(), List.of(), List.of());
    private int latestRequest;
    private boolean onScreen;

    /**
     * Creates an updater, which does nothing until {@link #refresh} is called.
     *
     * @param displayKey returns the parts of a row that the table shows or uses. Rows with equal keys count as
     *     unchanged.
     */
    TableUpdater(
            DataTable<T> table,
            BackgroundPlanner planner,
            List<DataColumn<T>> columns,
            Function<ShownPlan, List<T>> rows,
            Function<T, Object> displayKey) {
        this.table = table;
        this.planner = planner;
        this.columns = columns;
        this.rows = rows;
        this.displayKey = displayKey;
        table.sceneProperty().addListener((property, before, scene) -> onScreen &= scene != null);
    }

    /**
     * Recomputes the rows. Call it after a refused edit too, because that edit may have cancelled the computation for
     * the plan that remains shown.
     */
    void refresh() {
        if (planner.current().isEmpty()) {
            show(PlanTables.columnsFor(columns, false), List.of());
            return;
        }
        Content<T> before = shown;
        int request = ++latestRequest;
        if (!onScreen) {
            // Fill a table that has just been opened immediately, because it receives key presses at once.
            onScreen = true;
            show(content(planner.current().orElseThrow()));
            return;
        }
        planner.query(
                shownPlan -> {
                    Content<T> next = content(shownPlan);
                    return next.columns.equals(before.columns) && next.displayKeys.equals(before.displayKeys)
                            ? Optional.<Content<T>>empty()
                            : Optional.of(next);
                },
                changed -> changed.filter(next -> request == latestRequest).ifPresent(this::show));
    }

    private Content<T> content(ShownPlan shownPlan) {
        List<T> createdRows = rows.apply(shownPlan);
        return new Content<>(
                PlanTables.columnsFor(columns, shownPlan.hasLiveWork()),
                createdRows,
                Lists.map(createdRows, displayKey));
    }

    void show(List<DataColumn<T>> own, List<T> all) {
        latestRequest++;
        show(new Content<>(own, all, Lists.map(all, displayKey)));
    }

    private void show(Content<T> next) {
        shown = next;
        table.setColumns(next.columns);
        table.setRows(next.rows);
    }
}
