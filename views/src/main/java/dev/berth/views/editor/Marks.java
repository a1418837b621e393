package dev.berth.views.editor;

import dev.berth.engine.finding.Finding;
import dev.berth.engine.finding.Gist;
import dev.berth.engine.finding.Severity;
import dev.berth.engine.source.InputException;
import dev.berth.engine.source.Location;
import dev.berth.views.model.Planning;
import dev.berth.views.widget.GistView;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** The problems of one document by line, which feed its gutter, squiggles, tooltips and Alt+Enter. */
record Marks(Map<Integer, List<Mark>> byLine) {
    /** A finding, or with none the reason why the text has no plan. */
    record Mark(
            Severity severity,
            Gist gist,
            Location location,
            @Nullable Finding finding) {
        /** What of it is drawn. */
        List<Object> look() {
            return List.of(severity, location.column(), location.end() - location.start());
        }

        boolean covers(int column) {
            return column >= location.column() - 1
                    && column < location.column() - 1 + Math.max(1, location.end() - location.start());
        }
    }

    static final Marks NONE = new Marks(Map.of());

    /** While the text is broken, the old findings' places no longer hold. */
    static Marks of(String file, Planning planning) {
        InputException refusal = planning.refusal().get();
        Stream<Mark> all = refusal != null
                ? refusal.all().stream().map(each -> new Mark(Severity.ERROR, GistView.of(each), each.location(), null))
                : planning.current().stream()
                        .flatMap(result -> result.analysis().findings().stream())
                        .map(finding -> new Mark(finding.severity(), finding.gist(), finding.location(), finding));
        return new Marks(all.filter(mark -> mark.location.file().equals(file))
                .collect(Collectors.groupingBy(mark -> mark.location.line() - 1)));
    }

    /** The gravest first; lines count from 0. */
    List<Mark> on(int line) {
        return byLine.getOrDefault(line, List.of());
    }
}
