package dev.berth.views.editor;

import dev.berth.engine.collect.Lists;
import dev.berth.views.state.documents.Document;
import dev.berth.views.state.planning.Problem;
import java.util.Collection;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Consumer;
import javafx.application.Platform;
import javafx.beans.property.ObjectProperty;
import javafx.beans.property.SimpleObjectProperty;
import javafx.scene.input.KeyEvent;
import org.fxmisc.richtext.CodeArea;
import org.fxmisc.richtext.model.StyleSpans;
import org.fxmisc.richtext.model.StyleSpansBuilder;

/**
 * Draws an editor's syntax colours and problem underlines, and keeps its gutter up to date. Only lines
 * near the visible area are styled, so typing is equally fast in any size of file.
 */
final class EditorDecorations {
    /** Everything that a line's styling depends on. A line whose key is unchanged is not styled again. */
    private record LineStyleKey(Object paragraph, List<List<Object>> marks, int columns) {}

    /** Long lines are styled in steps of this many columns, so that horizontal scrolling seldom restyles them. */
    private static final int COLUMN_STEP = 16;

    private static final int MARGIN_LINES = 10;
    private static final double MIN_LINE_HEIGHT = 14;
    private static final double MIN_COLUMN_WIDTH = 7;

    private final CodeArea area;
    private final ObjectProperty<EditorProblemsByLine> problems = new SimpleObjectProperty<>(EditorProblemsByLine.NONE);
    private final ObjectProperty<Map<Integer, CallOutcomeHint>> callHints = new SimpleObjectProperty<>(Map.of());
    private final Document document;
    private Map<Integer, LineStyleKey> styled = Map.of();
    private boolean restyleQueued;
    private boolean textChanged;

    EditorDecorations(CodeArea area, Document document, Consumer<Problem> onGutterClick) {
        this.area = area;
        this.document = document;

        EditorGutter gutter = new EditorGutter(area, document, problems, callHints);
        area.setParagraphGraphicFactory(line -> gutter.of(line, onGutterClick));
        area.estimatedScrollYProperty().addListener((property, before, after) -> restyleSoon());
        area.estimatedScrollXProperty().addListener((property, before, after) -> restyleSoon());
        area.widthProperty().addListener((property, before, after) -> restyleSoon());
        area.heightProperty().addListener((property, before, after) -> restyleSoon());
        area.plainTextChanges().subscribe(change -> {
            textChanged = true;
            area.setTextInsertionStyle(null);
            restyleSoon();
        });
        area.addEventFilter(KeyEvent.KEY_TYPED, key -> styleAhead(key.getCharacter()));
        Runnable beforeFrame = this::prepareFrame;
        area.sceneProperty().addListener((property, before, after) -> {
            Optional.ofNullable(before).ifPresent(scene -> scene.removePreLayoutPulseListener(beforeFrame));
            Optional.ofNullable(after).ifPresent(scene -> scene.addPreLayoutPulseListener(beforeFrame));
        });
        new ProblemTooltip(area, problems::get).install();
    }

    EditorProblemsByLine problems() {
        return problems.get();
    }

    void show(EditorProblemsByLine found, Map<Integer, CallOutcomeHint> byLine) {
        problems.set(found);
        callHints.set(byLine);
        restyleSoon();
    }

    /** Gives a character its colour before it is inserted, so that its line seldom has to be replaced a second time. */
    private void styleAhead(String typed) {
        int line = area.getCurrentParagraph();
        int lineStart = area.getCaretPosition() - area.getCaretColumn();
        int from = area.getSelection().getStart() - lineStart;
        int to = area.getSelection().getEnd() - lineStart;
        if (from < 0 || to > area.getParagraphLength(line)) {
            return;
        }
        String after =
                new StringBuilder(area.getText(line)).replace(from, to, typed).toString();
        int end = 0;
        for (SyntaxHighlighter.Span span :
                SyntaxHighlighter.spans(after, problems.get().on(line), document.isPython(), from)) {
            end += span.length();
            if (end > from) {
                area.setTextInsertionStyle(span.classes());
                return;
            }
        }
    }

    /**
     * Styles the lines and builds the typed line's nodes. It runs as a task of its own, in the idle time before the next
     * frame, and again at the start of a frame that comes sooner.
     */
    private void prepareFrame() {
        restyle();
        if (textChanged) {
            textChanged = false;
            // Laying out creates the typed line's nodes. If that happens after the frame's CSS pass, JavaFX adds a
            // frame in which nothing has changed, and repaints the whole window for it.
            area.layout();
        }
    }

    private void restyleSoon() {
        if (!restyleQueued) {
            restyleQueued = true;
            // Two tasks, so that the next key need not wait for both.
            Platform.runLater(() -> {
                restyle();
                Platform.runLater(this::prepareFrame);
            });
        }
    }

    private void restyle() {
        if (!restyleQueued) {
            return;
        }
        restyleQueued = false;
        int lines = area.getParagraphs().size();
        double total = area.totalHeightEstimateProperty().getOrElse(0.0);
        int first = total <= 0 ? 0 : (int) (area.estimatedScrollYProperty().getOrElse(0.0) / total * lines);
        int columns = ((int) ((area.estimatedScrollXProperty().getOrElse(0.0) + area.getWidth()) / MIN_COLUMN_WIDTH)
                                / COLUMN_STEP
                        + 1)
                * COLUMN_STEP;
        Map<Integer, LineStyleKey> before = styled;
        styled = new HashMap<>();
        for (int line = Math.max(0, first - MARGIN_LINES);
                line < Math.min(lines, first + area.getHeight() / MIN_LINE_HEIGHT + MARGIN_LINES);
                line++) {
            List<String> room = callHints.get().containsKey(line) ? List.of("with-result") : List.of();
            if (!room.equals(List.copyOf(area.getParagraph(line).getParagraphStyle()))) {
                area.setParagraphStyle(line, room);
            }
            List<List<Object>> appearanceKeys = Lists.map(problems.get().on(line), EditorProblemsByLine::appearanceKey);
            if (area.getParagraphLength(line) > 0
                    && !new LineStyleKey(area.getParagraph(line), appearanceKeys, columns).equals(before.get(line))) {
                colour(line, columns);
            }
            styled.put(line, new LineStyleKey(area.getParagraph(line), appearanceKeys, columns));
        }
    }

    private void colour(int line, int columns) {
        StyleSpansBuilder<Collection<String>> builder = new StyleSpansBuilder<>();
        SyntaxHighlighter.spans(area.getText(line), problems.get().on(line), document.isPython(), columns)
                .forEach(span -> builder.add(span.classes(), span.length()));
        StyleSpans<Collection<String>> spans = builder.create();
        if (!spans.equals(area.getStyleSpans(line))) {
            area.setStyleSpans(line, 0, spans);
        }
    }
}
