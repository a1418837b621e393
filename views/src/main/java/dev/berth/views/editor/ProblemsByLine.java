package dev.berth.views.editor;

import dev.berth.engine.text.Location;
import dev.berth.views.state.planning.BackgroundPlanner;
import dev.berth.views.state.planning.Problem;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;

/** The problems of one document by line, which feed its gutter, squiggles, tooltips and Alt+Enter. */
record ProblemsByLine(Map<Integer, List<Problem>> byLine) {
    static final ProblemsByLine NONE = new ProblemsByLine(Map.of());

    static ProblemsByLine of(String file, BackgroundPlanner planner) {
        return new ProblemsByLine(planner.problems().stream()
                .filter(problem -> problem.location().file().equals(file))
                .collect(Collectors.groupingBy(problem -> problem.location().line() - 1)));
    }

    /** The gravest first; lines count from 0. */
    List<Problem> on(int line) {
        return byLine.getOrDefault(line, List.of());
    }

    /** What of a problem is drawn. */
    static List<Object> appearanceKey(Problem problem) {
        Location at = problem.location();
        return List.of(problem.severity(), at.column(), at.end() - at.start());
    }

    static boolean covers(Problem problem, int column) {
        Location at = problem.location();
        return column >= at.column() - 1 && column < at.column() - 1 + Math.max(1, at.end() - at.start());
    }
}
