package dev.berth.engine.finding;

import static java.util.stream.Collectors.joining;

import dev.berth.engine.source.Change;
import dev.berth.engine.source.TextEdit;
import java.util.List;

/** Changes that may cure a finding, and are not proven yet. There are none where no file holds what would have to change. */
public record Remedy(String title, List<Change> changes) {
    public Remedy(String title, Change... changes) {
        this(title, List.of(changes));
    }

    public static Remedy all(List<Remedy> parts) {
        return new Remedy(
                parts.stream().map(Remedy::title).collect(joining("; ")),
                parts.stream().flatMap(part -> part.changes.stream()).toList());
    }

    /** Throws {@link InputException} where a text cannot take its change. */
    public List<TextEdit> edits() {
        return changes.stream()
                .flatMap(change -> change.at().edits(change).stream())
                .toList();
    }
}
