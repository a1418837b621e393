package dev.berth.views.editor;

import dev.berth.engine.edit.TextEdit;
import dev.berth.engine.finding.Finding;
import dev.berth.views.services.QuestionDialogs;
import dev.berth.views.state.documents.Document;
import dev.berth.views.state.documents.OpenDocuments;
import dev.berth.views.state.documents.UnsavedChangesGuard;
import dev.berth.views.state.planning.Problem;
import dev.berth.views.state.selection.PlanViewDependencies;
import dev.berth.views.widget.Controls;
import dev.berth.views.widget.VerifiedFixesDialog;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.function.UnaryOperator;
import java.util.stream.Stream;
import javafx.beans.Observable;
import javafx.scene.Node;
import javafx.scene.control.IndexRange;
import javafx.scene.input.KeyCode;
import javafx.scene.input.KeyEvent;
import javafx.scene.layout.BorderPane;
import javafx.scene.layout.StackPane;
import javafx.scene.layout.VBox;
import org.fxmisc.flowless.VirtualizedScrollPane;
import org.fxmisc.richtext.CodeArea;
import org.fxmisc.richtext.model.PlainTextChange;
import org.kordamp.ikonli.feather.Feather;

/** The editor of one document. A change from outside, such as an applied fix, becomes a single undo step. */
public final class Editor extends BorderPane {

    private final PlanViewDependencies context;
    private final UnsavedChangesGuard unsavedChanges;
    private final QuestionDialogs dialogs;
    private final VerifiedFixesDialog fixChooser;
    private final Document document;
    private final CodeArea area = new CodeArea();
    private final EditorDecorations decorations;
    private final CompletionList completions;
    private final FindBar findBar;
    private final StackPane body;
    private final Node linesTooLongNotice;
    /**
     * A copy of the text area's content, kept because the area joins all its lines each time it is asked for its text.
     */
    private String areaText = "";

    /** The same text, edited in place so that a keystroke copies it only once. */
    private final StringBuilder areaBuffer = new StringBuilder();

    private boolean copyingFromDocument;

    Editor(
            PlanViewDependencies context,
            UnsavedChangesGuard unsavedChanges,
            QuestionDialogs dialogs,
            VerifiedFixesDialog fixChooser,
            Document document) {
        this.context = context;
        this.unsavedChanges = unsavedChanges;
        this.dialogs = dialogs;
        this.fixChooser = fixChooser;
        this.document = document;
        decorations = new EditorDecorations(area, document, this::offerFixes);
        completions = new CompletionList(area, document, context.planner());
        findBar = new FindBar(area, document);
        body = new StackPane(new VirtualizedScrollPane<>(area), completions);
        linesTooLongNotice = Controls.emptyState(
                Feather.FILE_TEXT,
                "This file is included in the plan, but its lines are too long to edit here.",
                Controls.button(
                        "Break JSON into lines",
                        null,
                        () -> document.text()
                                .set(MinifiedJsonFormatter.breakIntoLines(
                                        document.text().get()))));
        area.setEditable(!document.isReadOnly());
        // Inserted text takes the style of the character before it, so that its line seldom needs restyling.
        area.setUseInitialStyleForInsertion(false);
        area.setAccessibleText(document.name().get());
        area.plainTextChanges().subscribe(this::copyToDocument);
        area.addEventFilter(KeyEvent.KEY_PRESSED, this::indent);
        area.addEventFilter(KeyEvent.ANY, this::passOnAltKeys);
        area.caretPositionProperty().addListener((property, before, after) -> followCaret());
        document.text().addListener((Observable changed) -> copyFromDocument());
        setTop(new VBox(diskBanner(), findBar));
        copyFromDocument();
        area.moveTo(0);
        area.showParagraphAtTop(0);
        area.getUndoManager().forgetHistory();
        Controls.refreshWhileShown(
                this,
                () -> {
                    decorations.show(
                            EditorProblemsByLine.of(document.id(), context.planner()),
                            context.planner()
                                    .current()
                                    .filter(shownPlan -> document.isPython()
                                            && context.planner().refusal().get() == null)
                                    .map(shownPlan -> CallOutcomeHint.in(document.id(), shownPlan))
                                    .orElse(Map.of()));
                    followCaret();
                },
                context.planner().shownPlan(),
                context.planner().refusal());
    }

    private Node diskBanner() {
        Node banner = Controls.styled(
                Controls.row(
                        Controls.growing(Controls.wrappingLabel("The file has changed on disk.")),
                        Controls.spacer(),
                        Controls.button("Load it", null, () -> unsavedChanges.resolveDiskChange(document, true)),
                        Controls.button("Keep mine", null, () -> unsavedChanges.resolveDiskChange(document, false))),
                "banner");
        banner.visibleProperty().bind(document.changedOnDisk());
        banner.managedProperty().bind(document.changedOnDisk());
        return banner;
    }

    private void copyToDocument(PlainTextChange change) {
        areaText = areaBuffer
                .replace(change.getPosition(), change.getRemovalEnd(), change.getInserted())
                .toString();
        if (!copyingFromDocument) {
            document.text().set(areaText);
        }
    }

    private void copyFromDocument() {
        String text = document.text().get();
        if (text.equals(areaText) && getCenter() != null) {
            return;
        }
        boolean editable = !MinifiedJsonFormatter.hasOverlongLine(text);
        setCenter(editable ? body : linesTooLongNotice);
        if (!editable) {
            return;
        }
        TextEdit edit = TextEdit.between(document.id(), areaText, text);
        boolean first = areaText.isEmpty();
        copyingFromDocument = true;
        area.getUndoManager().preventMerge();
        area.replaceText(edit.start(), edit.end(), edit.replacement());
        area.getUndoManager().preventMerge();
        if (first) {
            area.moveTo(0);
            area.getUndoManager().forgetHistory();
        }
        copyingFromDocument = false;
    }

    /**
     * Passes Alt with a letter, a digit or Enter on to the window's shortcuts, which the text area would otherwise
     * consume. On a Mac only Alt+Enter is passed on, because Alt types characters there.
     */
    private void passOnAltKeys(KeyEvent key) {
        boolean isWindowKey = key.getCode() == KeyCode.ENTER
                || (!Controls.IS_MAC
                        && (key.getCode().isLetterKey()
                                || key.getCode().isDigitKey()
                                || key.getEventType().equals(KeyEvent.KEY_TYPED)));
        if (key.isAltDown() && !key.isControlDown() && isWindowKey && !key.isConsumed()) {
            fireEvent(key.copyFor(this, this));
            key.consume();
        }
    }

    /**
     * Handles Tab and Enter: indents with spaces, because YAML forbids tabs, and starts a new line at the current
     * indentation.
     */
    private void indent(KeyEvent key) {
        if (key.isConsumed() || !area.isEditable() || key.isShortcutDown() || key.isAltDown() || key.isControlDown()) {
            return;
        }
        String line = area.getText(area.getCurrentParagraph());
        String before = line.substring(0, area.getCaretColumn());
        String step = document.isPython() ? "    " : "  ";
        if (key.getCode() == KeyCode.ENTER) {
            area.replaceSelection("\n"
                    + " "
                            .repeat(before.length()
                                    - before.replaceFirst("^ *(- +)?", "").length()
                                    + (before.stripTrailing().endsWith(":") ? step.length() : 0)));
        } else if (key.getCode() == KeyCode.TAB
                && !key.isShiftDown()
                && area.getSelection().getLength() == 0) {
            area.replaceSelection(step);
        } else if (key.getCode() == KeyCode.TAB) {
            changeLines(lines -> key.isShiftDown()
                    ? lines.replaceAll("(?m)^ {1," + step.length() + "}", "")
                    : lines.replaceAll("(?m)^", step));
        } else {
            return;
        }
        area.requestFollowCaret();
        key.consume();
    }

    /** Comments out the selected lines, or uncomments them if they are all comments. */
    public void toggleComment() {
        if (area.isEditable()) {
            changeLines(lines -> lines.lines()
                            .allMatch(line -> line.isBlank() || line.strip().startsWith("#"))
                    ? lines.replaceAll("(?m)^( *)# ?", "$1")
                    : lines.replaceAll("(?m)^( *)(?=\\S)", "$1# "));
        }
    }

    private void changeLines(UnaryOperator<String> change) {
        IndexRange range = area.getSelection();
        int start = areaText.lastIndexOf('\n', range.getStart() - 1) + 1;
        int lineEnd = areaText.indexOf('\n', Math.max(range.getStart(), range.getEnd() - 1));
        int end = lineEnd < 0 ? areaText.length() : lineEnd;
        String shifted = change.apply(areaText.substring(start, end));
        area.replaceText(start, end, shifted);
        if (range.getLength() > 0) {
            area.selectRange(start, start + shifted.length());
        }
    }

    private void followCaret() {
        if (!area.isFocused()
                || copyingFromDocument
                || context.planner().busy().get()
                || context.planner().refusal().get() != null) {
            return;
        }
        context.planner()
                .current()
                .map(shownPlan -> WorkloadAtCaret.at(shownPlan, document.id(), area.getCaretPosition()))
                .ifPresent(focus -> {
                    if (focus.workload() != null) {
                        context.selection().selectWorkload(focus.workload().name());
                    }
                    if (!Objects.equals(
                            focus.selector(),
                            context.selection().highlightedSelector().get())) {
                        context.selection().highlightedSelector().set(focus.selector());
                    }
                });
    }

    private void offerFixes(Problem problem) {
        if (problem.finding() == null) {
            dialogs.ask("This file cannot be planned", problem.summary().advice());
        } else {
            fixChooser.show(problem.finding());
        }
    }

    /** Returns the first finding on the caret's line, or empty if the editor does not have the focus. */
    public Optional<Finding> findingAtCaret() {
        return decorations.problems().on(area.getCurrentParagraph()).stream()
                .filter(problem -> area.isFocused())
                .flatMap(problem -> Stream.ofNullable(problem.finding()))
                .findFirst();
    }

    void jumpTo(OpenDocuments.JumpRequest jump) {
        int line = Math.min(jump.location.line(), area.getParagraphs().size()) - 1;
        if (jump.takesFocus) {
            area.requestFocus();
        }
        area.moveTo(line, Math.min(jump.location.column() - 1, area.getParagraphLength(line)));
        if (area.allParToVisibleParIndex(line).isEmpty()
                || area.allParToVisibleParIndex(
                                Math.min(line + 3, area.getParagraphs().size() - 1))
                        .isEmpty()) {
            area.showParagraphAtTop(Math.max(0, line - 8));
        }
    }

    public CodeArea area() {
        return area;
    }

    public void find() {
        findBar.open(false);
    }

    public void replace() {
        findBar.open(true);
    }

    public void complete() {
        area.requestFocus();
        completions.open(true);
    }
}
