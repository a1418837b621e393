package dev.berth.views.editor;

import dev.berth.engine.label.Clause;
import dev.berth.engine.label.Selector;
import dev.berth.engine.workload.Workload;
import dev.berth.views.state.planning.ShownPlan;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** The workload and the label selector whose text contains the editor's caret. */
record WorkloadAtCaret(
        @Nullable Workload workload, @Nullable Selector selector) {
    static WorkloadAtCaret at(ShownPlan shownPlan, String file, int offset) {
        Workload workload = shownPlan.analysis().scenario().workloads().stream()
                .filter(each -> each.origin().covers(file, offset))
                .findFirst()
                .orElse(null);
        List<Clause> typed = workload == null
                ? List.of()
                : workload.clauses().stream()
                        .filter(clause -> clause.origin() != null
                                && clause.origin().parent() != null
                                && clause.origin().parent().covers(file, offset))
                        .distinct()
                        .toList();
        return new WorkloadAtCaret(workload, typed.isEmpty() ? null : new Selector(typed));
    }
}
