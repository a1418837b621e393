package dev.berth.engine.fix;

import dev.berth.engine.source.SourceText;
import dev.berth.engine.source.TextEdit;
import java.util.List;

/** An edit that was seen to cure its finding with no new error. */
public record Fix(String title, List<TextEdit> edits) {
    public List<SourceText> applyTo(List<SourceText> sources) {
        return sources.stream().map(source -> TextEdit.apply(source, edits)).toList();
    }
}
