package dev.berth.views.tables;

import dev.berth.engine.collect.Lists;
import dev.berth.views.state.planning.BackgroundPlanner;
import dev.berth.views.state.planning.ShownPlan;
import dev.berth.views.widget.DataColumn;
import dev.berth.views.widget.DataTable;
import java.util.List;
import java.util.Optional;
import java.util.function.Function;

/** Keeps a table filled from the plan on show. */
final class TableUpdater<T> {
    private record Content<T>(List<DataColumn<T>> columns, List<T> rows, List<Object> looks) {}

    private final DataTable<T> table;
    private final BackgroundPlanner planning;
    private final List<DataColumn<T>> columns;
    private final Function<ShownPlan, List<T>> rows;
    private final Function<T, Object> look;
    private Content<T> shown = new Content<>(List.of(), List.of(), List.of());
    private int asked;
    private boolean onScreen;

    /** @param look what of a row the table shows or uses */
    TableUpdater(
            DataTable<T> table,
            BackgroundPlanner planning,
            List<DataColumn<T>> columns,
            Function<ShownPlan, List<T>> rows,
            Function<T, Object> look) {
        this.table = table;
        this.planning = planning;
        this.columns = columns;
        this.rows = rows;
        this.look = look;
        table.sceneProperty().addListener((property, before, scene) -> onScreen &= scene != null);
    }

    /** To be called on a refusal too: the edit that was refused may have cancelled the rows of the plan that stays. */
    void refresh() {
        if (planning.current().isEmpty()) {
            show(PlanTables.suited(columns, false), List.of());
            return;
        }
        Content<T> before = shown;
        int turn = ++asked;
        if (!onScreen) {
            // A table that has just been opened takes keys at once, so it cannot wait for its rows.
            onScreen = true;
            show(content(planning.current().orElseThrow()));
            return;
        }
        planning.ask(
                result -> {
                    Content<T> next = content(result);
                    return next.columns.equals(before.columns) && next.looks.equals(before.looks)
                            ? Optional.<Content<T>>empty()
                            : Optional.of(next);
                },
                changed -> changed.filter(next -> turn == asked).ifPresent(this::show));
    }

    private Content<T> content(ShownPlan result) {
        List<T> made = rows.apply(result);
        return new Content<>(PlanTables.suited(columns, result.hasLiveWork()), made, Lists.map(made, look));
    }

    void show(List<DataColumn<T>> own, List<T> all) {
        asked++;
        show(new Content<>(own, all, Lists.map(all, look)));
    }

    private void show(Content<T> next) {
        shown = next;
        table.setColumns(next.columns);
        table.setRows(next.rows);
    }
}
