package dev.berth.engine.explain.setup;

import static dev.berth.engine.wording.Words.code;

import dev.berth.engine.cluster.NodeType;
import dev.berth.engine.cluster.UnknownFields;
import dev.berth.engine.finding.Finding;
import dev.berth.engine.finding.RuleId;
import java.util.Optional;

/** A node type whose resources only its cloud, or a started node, knows. */
final class UnknownResources {
    private UnknownResources() {}

    static Optional<Finding> find(NodeType type) {
        return type.started().unknown().has(UnknownFields.RESOURCES)
                ? Optional.of(RuleId.UNKNOWN_RESOURCES
                        .warning(
                                type.origin(),
                                "Only its machine knows what a node of " + code(type.name())
                                        + " has: the launcher looks that up, and Berth asks no cloud. It counts "
                                        + (type.resources().isEmpty() ? "nothing" : "only " + type.resources())
                                        + " there. State CPU, GPU and memory under `resources`.")
                        .about(type.name()))
                : Optional.empty();
    }
}
