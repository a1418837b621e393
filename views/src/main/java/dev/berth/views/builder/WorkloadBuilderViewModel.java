package dev.berth.views.builder;

import dev.berth.engine.cluster.Resources;
import dev.berth.engine.edit.TextEdit;
import dev.berth.engine.fix.PythonCallArgumentEdit;
import dev.berth.engine.format.document.DocumentEdits;
import dev.berth.engine.format.document.DocumentParser;
import dev.berth.engine.format.document.DocumentRewriter;
import dev.berth.engine.format.document.DocumentValue;
import dev.berth.engine.format.document.FormEditedYamlMapping;
import dev.berth.engine.format.document.MapBuilder;
import dev.berth.engine.format.document.YamlWriter;
import dev.berth.engine.format.kind.PythonWorkloadFinder;
import dev.berth.engine.format.kind.ServeDeploymentKindCodec;
import dev.berth.engine.format.kind.WorkloadKinds;
import dev.berth.engine.format.placeholder.EmbeddedManifestFinder;
import dev.berth.engine.format.scenario.ScenarioSchema;
import dev.berth.engine.input.FileType;
import dev.berth.engine.input.InputException;
import dev.berth.engine.origin.Origin;
import dev.berth.engine.plan.WorkloadOutcome;
import dev.berth.engine.text.Location;
import dev.berth.engine.text.SourceText;
import dev.berth.engine.workload.Workload;
import dev.berth.views.services.QuestionDialogs;
import dev.berth.views.state.documents.Document;
import dev.berth.views.state.documents.OpenDocuments;
import dev.berth.views.state.project.OpenProjectState;
import dev.berth.views.state.selection.PlanViewDependencies;
import dev.berth.views.widget.Controls;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Consumer;
import java.util.stream.IntStream;
import javafx.beans.property.ObjectProperty;
import javafx.beans.property.ReadOnlyObjectProperty;
import javafx.beans.property.ReadOnlyStringProperty;
import javafx.beans.property.SimpleObjectProperty;
import javafx.beans.property.SimpleStringProperty;
import javafx.beans.property.StringProperty;
import org.jspecify.annotations.Nullable;

/** The Builder's view model. It keeps the form and the YAML of the selected workload in sync, in both directions. */
final class WorkloadBuilderViewModel {
    /**
     * The position of the form's workload in its document, and the document text that the form is in sync with.
     *
     * @param typed the workload as it was before the form changed it. Every change is applied to this original, so a
     *     row that is emptied and filled again keeps its YAML comment.
     */
    private record TextPosition(Document document, int offset, FormEditedYamlMapping typed, String text, String name) {}

    /**
     * The arguments that the user has entered in the form for the Python call that starts a workload. They are not
     * written into the program yet.
     */
    record WantedCall(String workload, Map<String, Object> arguments) {}

    private final PlanViewDependencies context;
    private final OpenDocuments documents;
    private final OpenProjectState openProject;
    private final QuestionDialogs dialogs;
    private final Consumer<String> notice;
    private final ObjectProperty<@Nullable WorkloadForm> form = new SimpleObjectProperty<>();
    private final StringProperty problem = new SimpleStringProperty("");
    private @Nullable TextPosition position;
    private final ObjectProperty<@Nullable WantedCall> wantedCall = new SimpleObjectProperty<>();

    /** The name of the workload in the form if it comes from a call in a Python program; otherwise null. */
    private @Nullable String calledWorkload;

    /** The forms with an edit of a Python call that the user left without applying, by workload. */
    private final Map<String, WorkloadForm> unappliedForms = new HashMap<>();

    private boolean writing;

    WorkloadBuilderViewModel(
            PlanViewDependencies context,
            OpenDocuments documents,
            OpenProjectState openProject,
            QuestionDialogs dialogs,
            Consumer<String> notice) {
        this.context = context;
        this.documents = documents;
        this.openProject = openProject;
        this.dialogs = dialogs;
        this.notice = notice;
        openProject.folder().addListener((property, before, after) -> unappliedForms.clear());
    }

    /**
     * Returns the form. Its value is null unless the selected workload is written in an open, editable file, or started
     * by a call in a program.
     */
    ReadOnlyObjectProperty<@Nullable WorkloadForm> form() {
        return form;
    }

    /** Returns the edited arguments of the workload's Python call. The property holds null while there is no valid change to apply. */
    ReadOnlyObjectProperty<@Nullable WantedCall> wantedCall() {
        return wantedCall;
    }

    /** Returns why the form's current values were not written into the text. Its value is empty if they were. */
    ReadOnlyStringProperty problem() {
        return problem;
    }

    /**
     * Rebuilds the form from the text. Does nothing if the form itself wrote that text, because rebuilding would lose
     * half-filled rows, which are never written.
     */
    void syncWithText() {
        if (writing) {
            return;
        }
        if (position != null
                && position.name.equals(context.selection().workload())
                && position.text.equals(position.document.text().get())
                && documents.all().contains(position.document)) {
            return;
        }
        setAsideUnappliedForm();
        if (!problem.get().isEmpty()) {
            form.set(null);
        }
        position = null;
        problem.set("");
        Optional<Workload> selected = context.selectedOutcome().map(WorkloadOutcome::workload);
        Optional<WorkloadForm> unapplied = selected.map(workload -> unappliedForms.remove(workload.name()));
        Optional<WorkloadForm> ofCall = selected.flatMap(workload -> loadCall(workload, unapplied.orElse(null)));
        calledWorkload = ofCall.isPresent() ? selected.orElseThrow().name() : null;
        boolean keepsForm = ofCall.isPresent() && ofCall.get().equals(form.get());
        form.set(ofCall.or(() -> selected.flatMap(this::load)).orElse(null));
        if (!keepsForm) {
            wantedCall.set(null);
        }
        if (unapplied.isPresent() && unapplied.equals(ofCall)) {
            commit();
        }
    }

    /** Keeps the form if the user selects something else before applying its edit, so that it can come back. */
    private void setAsideUnappliedForm() {
        WorkloadForm shown = form.get();
        if (shown != null
                && calledWorkload != null
                && wantedCall.get() != null
                && !calledWorkload.equals(context.selection().workload())) {
            unappliedForms.put(calledWorkload, shown);
            notice.accept("Your edit of " + calledWorkload + " is not in the code yet. Select it again to apply it.");
        }
    }

    /** Returns the form of a workload's call. The form that the user was editing is reused, unless the call has changed since. */
    private Optional<WorkloadForm> loadCall(Workload workload, @Nullable WorkloadForm unapplied) {
        WorkloadForm edited = workload.name().equals(calledWorkload) ? form.get() : unapplied;
        return PythonCallArgumentEdit.argumentsOf(workload)
                .map(arguments -> edited != null && edited.isInSyncWith(arguments)
                        ? edited
                        : WorkloadForm.ofCall(
                                WorkloadKinds.named(workload.spec().kind()), arguments));
    }

    private Optional<WorkloadForm> load(Workload workload) {
        Origin origin = workload.origin();
        Location at = origin.location();
        Optional<Document> document = documents
                .find(at.file())
                .filter(found -> !found.isReadOnly()
                        && context.planner().current().orElseThrow().sources().stream()
                                .anyMatch(source -> source.name().equals(found.id())
                                        && source.text().equals(found.text().get())));
        Origin list = origin.parent();
        if (document.isEmpty()
                || !(origin instanceof DocumentValue item)
                || list == null
                || !List.of("workloads", "deployments").contains(list.key())) {
            return Optional.empty();
        }
        position = new TextPosition(
                document.get(),
                at.start(),
                FormEditedYamlMapping.of(item),
                document.get().text().get(),
                workload.name());
        Map<String, Object> typed = FormEntry.map(DocumentRewriter.toPlainValue(item));
        // Keep the existing form if this workload is unchanged, so that an edit elsewhere in the file does not rebuild
        // its controls.
        return Optional.ofNullable(form.get())
                .filter(shown -> shown.isInSyncWith(typed))
                .or(() -> Optional.of(
                        new WorkloadForm(WorkloadKinds.named(workload.spec().kind()), typed)));
    }

    /**
     * Writes the form's values into the YAML text, if Ray would accept them. For a workload from a Python program it
     * only sets {@code wantedCall}, so that the edit is checked and previewed first.
     */
    void commit() {
        WorkloadForm current = form.get();
        if (current != null && calledWorkload != null) {
            proposeCallEdit(current, calledWorkload);
            return;
        }
        TextPosition textPosition = position;
        if (writing
                || current == null
                || textPosition == null
                || !textPosition.text.equals(textPosition.document.text().get())) {
            return;
        }
        try {
            Map<String, Object> wanted = current.workload();
            check(current, wanted);
            // In the plan, a deployment from a Serve config may have a longer name than in the YAML, one that includes
            // its application's name. Keep that longer name unless the user renamed the deployment.
            String name = current.inScenario || textPosition.name.equals(current.writtenName())
                    ? String.valueOf(wanted.get("name"))
                    : textPosition.name;
            if (!name.equals(textPosition.name)
                    && context.planner()
                            .outcome(name)
                            .filter(other -> !other.workload().live()
                                    && other.workload().origin().location().start() != textPosition.offset)
                            .isPresent()) {
                problem.set("Another workload is called " + name + ".");
                return;
            }
            String text = textPosition.typed.rewrittenTo(wanted);
            position = new TextPosition(textPosition.document, textPosition.offset, textPosition.typed, text, name);
            problem.set("");
            // If the workload was renamed, the selected workload's name and the document's text disagree until both are
            // updated below. Until then, stop syncing the form from the text.
            writing = true;
            current.noteWritten(wanted);
            context.selection().selectWorkload(name);
            textPosition.document.text().set(text);
        } catch (InputException refused) {
            problem.set(Controls.withoutBackticks(String.valueOf(refused.getMessage())));
        } finally {
            writing = false;
        }
    }

    private void proposeCallEdit(WorkloadForm current, String workload) {
        // A half-filled selector clause would be dropped from the code, which could leave a fallback with an empty
        // selector that matches any node.
        if (current.root.hasUnfinishedClause()) {
            wantedCall.set(null);
            problem.set("Give each clause a label and a value, or remove it.");
            return;
        }
        try {
            Map<String, Object> wanted = current.workload();
            problem.set("");
            wantedCall.set(current.isInSyncWith(wanted) ? null : new WantedCall(workload, wanted));
        } catch (InputException refused) {
            wantedCall.set(null);
            problem.set(Controls.withoutBackticks(String.valueOf(refused.getMessage())));
        }
    }

    private void check(WorkloadForm current, Map<String, Object> wanted) {
        DocumentValue item = DocumentParser.parse(new SourceText("", YamlWriter.inline(wanted, true)))
                .get(0);
        if (current.inScenario) {
            WorkloadKinds.read(item, context.planner().rules(), PythonWorkloadFinder.UNREAD);
        } else {
            ServeDeploymentKindCodec.deployment(item, null, item.require("name").text(), true);
        }
    }

    /** Removes the form's workload from its document. */
    void remove() {
        TextPosition textPosition = position;
        if (textPosition == null
                || !textPosition.text.equals(textPosition.document.text().get())) {
            return;
        }
        try {
            SourceText source = textPosition.document.source();
            textPosition
                    .document
                    .text()
                    .set(TextEdit.apply(
                                    source,
                                    List.of(DocumentEdits.removeItem(
                                            FormEditedYamlMapping.at(source, textPosition.offset))))
                            .text());
            context.selection().clear();
            notice.accept("Removed " + textPosition.name + ". Undo brings it back.");
        } catch (InputException refused) {
            problem.set(Controls.withoutBackticks(String.valueOf(refused.getMessage())));
        }
    }

    /** Adds an actor to the first open list of workloads, or to a new file, and selects it. */
    void add() {
        if (context.planner().refusal().get() != null) {
            dialogs.ask(
                    "Fix the error in the input files first",
                    String.valueOf(context.planner().refusal().get().getMessage()));
            return;
        }
        String name = IntStream.iterate(1, number -> number + 1)
                .mapToObj(number -> "workload-" + number)
                .filter(each -> documents.inputs().stream()
                        .noneMatch(document -> document.text().get().contains(each)))
                .findFirst()
                .orElseThrow();
        Map<String, Object> workload = new MapBuilder()
                .put("name", name)
                .put("kind", "actor")
                .put("resources", Map.of(Resources.CPU, 1))
                .map();
        for (Document document : documents.inputs()) {
            SourceText source = document.source();
            // In a project, skip open files that are not YAML inputs of this environment, such as templates and
            // programs.
            if (openProject.folder().get() != null
                    && openProject.sourcesToPush().orElse(List.of()).stream()
                            .noneMatch(input ->
                                    input.name().equals(source.name()) && !FileType.isProgram(source.name()))) {
                continue;
            }
            // Do not parse files that cannot have a `workloads` list: a Helm template or a Terraform file need not be
            // valid YAML.
            if (!source.text().contains("workloads") || EmbeddedManifestFinder.isHolder(source)) {
                continue;
            }
            Optional<DocumentValue> list = DocumentParser.parse(source).stream()
                    .filter(DocumentValue::isMapping)
                    .flatMap(root -> root.find("workloads").stream())
                    .filter(found -> found.isList() && !found.items().isEmpty())
                    .findFirst();
            if (list.isPresent()) {
                TextEdit edit = DocumentEdits.append(list.get(), workload);
                document.text().set(TextEdit.apply(source, List.of(edit)).text());
                context.planner().reveal(source.locate(edit.start(), edit.start()), false);
                context.selection().selectWorkload(name);
                return;
            }
        }
        documents.create(
                "workloads.yaml",
                YamlWriter.document(new MapBuilder()
                        .put("version", ScenarioSchema.VERSION)
                        .put("workloads", List.of(workload))
                        .map()));
        context.selection().selectWorkload(name);
    }
}
