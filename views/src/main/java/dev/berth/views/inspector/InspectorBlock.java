package dev.berth.views.inspector;

import dev.berth.engine.explain.WorkloadExplanation;
import dev.berth.engine.explain.evidence.SelectorMatch;
import dev.berth.engine.finding.FindingSummary;
import dev.berth.engine.finding.Severity;
import dev.berth.engine.plan.WorkloadStatus;
import dev.berth.views.state.planning.Problem;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** A part of the inspector's page. All but {@link ProblemCard} are plain values, so a part that a new plan leaves equal is not drawn again. */
sealed interface InspectorBlock {
    /**
     * The name of what is inspected.
     *
     * @param standing whether it is live work or a draft; empty where all is drafted
     */
    record Title(
            String name,
            String detail,
            String standing,
            @Nullable WorkloadStatus status,
            @Nullable Severity alarm) implements InspectorBlock {
        Title(String name, String detail) {
            this(name, detail, "", null, null);
        }
    }

    /** A section's heading. */
    record Heading(String text) implements InspectorBlock {}

    /** A sentence. */
    record Sentence(String text) implements InspectorBlock {}

    /** Names, and values that may be long. */
    record Facts(List<FindingSummary.Fact> facts) implements InspectorBlock {}

    /** Names and values; an entry with a node's id or a workload leads to it. */
    record Pairs(List<Pair> pairs) implements InspectorBlock {}

    /** One of {@link Pairs}. */
    record Pair(
            String name,
            String value,
            String note,
            @Nullable String node,
            @Nullable String workload) {
        Pair(String name, String value) {
            this(name, value, "", null, null);
        }
    }

    /** A problem with its fixes. */
    record ProblemCard(Problem problem) implements InspectorBlock {}

    /** Each clause's matches, alone and so far. */
    record ClauseMatches(List<SelectorMatch.Step> steps) implements InspectorBlock {}

    /** Nodes against checks. */
    record CheckGrid(List<String> checks, List<WorkloadExplanation.Row> rows, int leftOut) implements InspectorBlock {}
}
