package dev.berth.engine.explain;

import dev.berth.engine.source.TextEdit;
import java.util.List;
import java.util.function.Supplier;

/** An edit that may cure a finding, and is not proven yet. Its supplier throws {@link InputException} where the text cannot take it. */
public record Remedy(String title, Supplier<List<TextEdit>> edits) {
    static Remedy of(String title, Supplier<TextEdit> edit) {
        return new Remedy(title, () -> List.of(edit.get()));
    }
}
