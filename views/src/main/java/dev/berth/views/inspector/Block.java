package dev.berth.views.inspector;

import dev.berth.engine.cluster.RayNode;
import dev.berth.engine.explain.Explanation;
import dev.berth.engine.explain.evidence.SelectorMatch;
import dev.berth.engine.finding.Finding;
import dev.berth.engine.finding.Severity;
import dev.berth.engine.plan.Status;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** A part of the inspector's page. */
sealed interface Block {
    /** The name of what is inspected. */
    record Title(
            String name,
            String detail,
            @Nullable Status status,
            @Nullable Severity alarm) implements Block {
        Title(String name, String detail) {
            this(name, detail, null, null);
        }
    }

    /** A section's heading. */
    record Heading(String text) implements Block {}

    /** A sentence. */
    record Words(String text) implements Block {}

    /** Names and values; an entry with a node or a workload leads to it. */
    record Pairs(List<Pair> pairs) implements Block {}

    /** One of {@link Pairs}. */
    record Pair(
            String name,
            String value,
            String note,
            @Nullable RayNode node,
            @Nullable String workload) {
        Pair(String name, String value) {
            this(name, value, "", null, null);
        }
    }

    /** A finding with its fixes. */
    record Problem(Finding finding) implements Block {}

    /** Each clause's matches, alone and so far. */
    record Clauses(SelectorMatch match) implements Block {}

    /** Nodes against checks. */
    record Grid(Explanation.Need need) implements Block {}
}
