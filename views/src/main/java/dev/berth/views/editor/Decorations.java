package dev.berth.views.editor;

import static java.util.stream.Collectors.joining;

import dev.berth.engine.finding.Severity;
import dev.berth.views.widget.Ui;
import java.time.Duration;
import java.util.Collection;
import java.util.function.Consumer;
import java.util.function.IntFunction;
import javafx.application.Platform;
import javafx.beans.binding.Bindings;
import javafx.beans.binding.ObjectBinding;
import javafx.beans.property.ObjectProperty;
import javafx.beans.property.SimpleObjectProperty;
import javafx.scene.Node;
import javafx.scene.control.Label;
import javafx.scene.control.Tooltip;
import javafx.scene.input.KeyEvent;
import javafx.scene.layout.HBox;
import org.fxmisc.richtext.CodeArea;
import org.fxmisc.richtext.LineNumberFactory;
import org.fxmisc.richtext.event.MouseOverTextEvent;
import org.fxmisc.richtext.model.StyleSpans;
import org.fxmisc.richtext.model.StyleSpansBuilder;
import org.fxmisc.richtext.model.TwoDimensional;
import org.jspecify.annotations.Nullable;

/** An editor's colours, squiggles, gutter and tooltips. Only the lines near the screen are styled, so a keystroke costs the same in any file. */
final class Decorations {
    private static final int MARGIN_LINES = 10;
    private static final double LEAST_LINE_HEIGHT = 14;

    private final CodeArea area;
    private final ObjectProperty<Marks> marks = new SimpleObjectProperty<>(Marks.NONE);
    private boolean queued;

    Decorations(CodeArea area, Consumer<Marks.Mark> onGutterClick) {
        this.area = area;
        IntFunction<Node> numbers = LineNumberFactory.get(area, digits -> "%" + Math.max(2, digits) + "s", null, null);
        area.setParagraphGraphicFactory(
                line -> Ui.styled(new HBox(numbers.apply(line), gutterMark(line, onGutterClick)), "gutter"));
        area.estimatedScrollYProperty().addListener((property, before, after) -> restyleSoon());
        area.heightProperty().addListener((property, before, after) -> restyleSoon());
        area.plainTextChanges().subscribe(change -> restyleSoon());
        Tooltip tip = new Tooltip();
        tip.setWrapText(true);
        tip.setMaxWidth(460);
        area.setMouseOverTextDelay(Duration.ofMillis(400));
        area.addEventHandler(MouseOverTextEvent.MOUSE_OVER_TEXT_BEGIN, over -> {
            TwoDimensional.Position at = area.offsetToPosition(over.getCharacterIndex(), TwoDimensional.Bias.Forward);
            tip.setText(marks.get().on(at.getMajor()).stream()
                    .filter(mark -> mark.covers(at.getMinor()))
                    .limit(3)
                    .map(mark -> Ui.plain(mark.message()))
                    .collect(joining("\n\n")));
            if (!tip.getText().isEmpty()) {
                tip.show(
                        area,
                        over.getScreenPosition().getX(),
                        over.getScreenPosition().getY() + 14);
            }
        });
        area.addEventHandler(MouseOverTextEvent.MOUSE_OVER_TEXT_END, over -> tip.hide());
        area.addEventFilter(KeyEvent.KEY_PRESSED, key -> tip.hide());
    }

    Marks marks() {
        return marks.get();
    }

    void show(Marks found) {
        marks.set(found);
        restyleSoon();
    }

    private Node gutterMark(int line, Consumer<Marks.Mark> onClick) {
        Label mark = Ui.label("", "gutter-mark");
        ObjectBinding<@Nullable Severity> worst = Bindings.createObjectBinding(
                () -> marks.get().on(line).stream()
                        .findFirst()
                        .map(Marks.Mark::severity)
                        .orElse(null),
                marks);
        // A listener, so that a new plan with the same mark keeps its icon. The label holds the binding, which listens
        // weakly.
        mark.setUserData(worst);
        worst.subscribe(severity -> mark.setGraphic(severity == null ? null : Ui.icon(severity)));
        mark.setOnMousePressed(press -> marks.get().on(line).stream()
                .findFirst()
                .ifPresent(found -> Platform.runLater(() -> onClick.accept(found))));
        return mark;
    }

    private void restyleSoon() {
        if (!queued) {
            queued = true;
            Platform.runLater(this::restyle);
        }
    }

    private void restyle() {
        queued = false;
        int lines = area.getParagraphs().size();
        double total = area.totalHeightEstimateProperty().getOrElse(0.0);
        int first = total <= 0 ? 0 : (int) (area.estimatedScrollYProperty().getOrElse(0.0) / total * lines);
        for (int line = Math.max(0, first - MARGIN_LINES);
                line < Math.min(lines, first + area.getHeight() / LEAST_LINE_HEIGHT + MARGIN_LINES);
                line++) {
            String text = area.getText(line);
            if (text.isEmpty()) {
                continue;
            }
            StyleSpansBuilder<Collection<String>> builder = new StyleSpansBuilder<>();
            Highlighter.spans(text, marks.get().on(line)).forEach(span -> builder.add(span.classes(), span.length()));
            StyleSpans<Collection<String>> spans = builder.create();
            if (!spans.equals(area.getStyleSpans(line))) {
                area.setStyleSpans(line, 0, spans);
            }
        }
    }
}
