package dev.berth.views.editor;

import dev.berth.engine.text.Location;
import dev.berth.views.state.planning.BackgroundPlanner;
import dev.berth.views.state.planning.Problem;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;

/** The problems of one document, indexed by line for its gutter, squiggles, tooltips and Alt+Enter. */
record EditorProblemsByLine(Map<Integer, List<Problem>> byLine) {
    static final EditorProblemsByLine NONE = new EditorProblemsByLine(Map.of());

    static EditorProblemsByLine of(String file, BackgroundPlanner planner) {
        return new EditorProblemsByLine(planner.problems().stream()
                .filter(problem -> problem.lazyLocation().file().equals(file))
                .collect(Collectors.groupingBy(problem -> problem.location().line() - 1)));
    }

    /** Returns the problems on a line, counted from 0, the most severe first. */
    List<Problem> on(int line) {
        return byLine.getOrDefault(line, List.of());
    }

    /** Returns a key that is equal for problems whose squiggles look the same. */
    static List<Object> appearanceKey(Problem problem) {
        Location at = problem.location();
        return List.of(problem.severity(), at.column(), at.end() - at.start());
    }

    static boolean covers(Problem problem, int column) {
        Location at = problem.location();
        return column >= at.column() - 1 && column < at.column() - 1 + Math.max(1, at.end() - at.start());
    }
}
