package dev.berth.engine.explain;

import static dev.berth.engine.source.Words.code;

import dev.berth.engine.cluster.NodeType;
import dev.berth.engine.cluster.Unknowns;
import java.util.Optional;

/** A launcher node type whose resources only its cloud knows. */
final class UnknownResources {
    private UnknownResources() {}

    static Optional<Finding> find(NodeType type) {
        return type.started().unknown().has(Unknowns.RESOURCES)
                ? Optional.of(Rule.UNKNOWN_RESOURCES
                        .warning(
                                type.origin(),
                                "Only the cloud knows what a node of " + code(type.name())
                                        + " has: the launcher looks up its instance type, and Berth asks no cloud. It counts "
                                        + (type.resources().isEmpty() ? "nothing" : "only " + type.resources())
                                        + " there. State CPU, GPU and memory under `resources`.")
                        .about(type.name()))
                : Optional.empty();
    }
}
