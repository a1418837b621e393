package dev.berth.views.state.selection;

import dev.berth.engine.plan.WorkloadOutcome;
import dev.berth.views.state.planning.BackgroundPlanner;
import java.util.Optional;
import javafx.beans.property.ReadOnlyBooleanProperty;

/** The three models that most views of the plan follow: the plan itself, the selection in it, and the theme. */
public record PlanViewDependencies(BackgroundPlanner planner, Selection selection, ReadOnlyBooleanProperty darkTheme) {
    /** Returns the outcome of the selected workload in the shown plan. */
    public Optional<WorkloadOutcome> selectedOutcome() {
        return planner.outcome(selection.workload());
    }
}
