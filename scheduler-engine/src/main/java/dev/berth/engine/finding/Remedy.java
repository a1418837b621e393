package dev.berth.engine.finding;

import static java.util.stream.Collectors.joining;

import dev.berth.engine.edit.TextEdit;
import dev.berth.engine.input.InputException;
import dev.berth.engine.origin.SourceChange;
import java.util.List;
import java.util.Optional;
import java.util.function.LongFunction;

/**
 * Changes that may cure a finding, and are not proven yet. There are none where no file holds what would have to change.
 *
 * @param withFewerReplicas the same remedy asking for so many replicas fewer; empty where it asks for none, or would then add none
 */
public record Remedy(String title, List<SourceChange> changes, LongFunction<Optional<Remedy>> withFewerReplicas) {
    public Remedy(String title, List<SourceChange> changes) {
        this(title, changes, fewer -> Optional.empty());
    }

    public Remedy(String title, SourceChange... changes) {
        this(title, List.of(changes));
    }

    public static Remedy all(List<Remedy> parts) {
        return new Remedy(
                parts.stream().map(Remedy::title).collect(joining("; ")),
                parts.stream().flatMap(part -> part.changes.stream()).toList(),
                fewer -> {
                    List<Remedy> smaller = parts.stream()
                            .flatMap(part -> part.withFewerReplicas.apply(fewer).stream())
                            .toList();
                    return smaller.isEmpty() ? Optional.empty() : Optional.of(all(smaller));
                });
    }

    /** Throws {@link InputException} where a text cannot take its change. */
    public List<TextEdit> edits() {
        return changes.stream()
                .flatMap(change -> change.at().edits(change).stream())
                .toList();
    }
}
