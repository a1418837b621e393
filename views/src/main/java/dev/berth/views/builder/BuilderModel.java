package dev.berth.views.builder;

import dev.berth.engine.cluster.Resources;
import dev.berth.engine.format.kind.Code;
import dev.berth.engine.format.kind.Kinds;
import dev.berth.engine.format.scenario.Schema;
import dev.berth.engine.format.tree.Documents;
import dev.berth.engine.format.tree.Edits;
import dev.berth.engine.format.tree.Fields;
import dev.berth.engine.format.tree.Morph;
import dev.berth.engine.format.tree.Value;
import dev.berth.engine.format.tree.YamlText;
import dev.berth.engine.plan.Outcome;
import dev.berth.engine.source.InputException;
import dev.berth.engine.source.Location;
import dev.berth.engine.source.Origin;
import dev.berth.engine.source.SourceText;
import dev.berth.engine.source.TextEdit;
import dev.berth.engine.tpu.RayRules;
import dev.berth.engine.workload.Workload;
import dev.berth.views.model.Document;
import dev.berth.views.model.Workbench;
import dev.berth.views.widget.Ui;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import javafx.beans.property.ObjectProperty;
import javafx.beans.property.ReadOnlyObjectProperty;
import javafx.beans.property.ReadOnlyStringProperty;
import javafx.beans.property.SimpleObjectProperty;
import javafx.beans.property.SimpleStringProperty;
import javafx.beans.property.StringProperty;
import org.jspecify.annotations.Nullable;

/** Keeps a form and the text of the picked workload in step. */
final class BuilderModel {
    /** Where the form's workload stands, and the text that the form agrees with. */
    private record Anchor(Document document, int offset, String text, String name) {}

    private final Workbench bench;
    private final ObjectProperty<@Nullable Form> form = new SimpleObjectProperty<>();
    private final StringProperty problem = new SimpleStringProperty("");
    private @Nullable Anchor anchor;
    private boolean writing;

    BuilderModel(Workbench bench) {
        this.bench = bench;
    }

    /** Null unless a workload is picked that stands in an open file. */
    ReadOnlyObjectProperty<@Nullable Form> form() {
        return form;
    }

    /** Why the form as it stands is not written; empty if it is. */
    ReadOnlyStringProperty problem() {
        return problem;
    }

    /** Reads the form afresh, unless the text is as the form left it: rows that are half filled in are in no text. */
    void follow() {
        if (writing) {
            return;
        }
        if (anchor != null
                && anchor.name.equals(bench.selection.workload())
                && anchor.text.equals(anchor.document.text().get())
                && bench.workspace.documents().contains(anchor.document)) {
            return;
        }
        anchor = null;
        problem.set("");
        form.set(bench.selectedOutcome()
                .map(Outcome::workload)
                .flatMap(this::load)
                .orElse(null));
    }

    private Optional<Form> load(Workload workload) {
        Origin origin = workload.origin();
        Location at = origin.location();
        Optional<Document> document = bench.workspace
                .find(at.file())
                .filter(found -> !found.isReadOnly()
                        && bench.planning.current().orElseThrow().sources().stream()
                                .anyMatch(source -> source.name().equals(found.id())
                                        && source.text().equals(found.text().get())));
        Origin list = origin.parent();
        if (document.isEmpty()
                || !(origin instanceof Value item)
                || list == null
                || !List.of("workloads", "deployments").contains(list.key())) {
            return Optional.empty();
        }
        anchor = new Anchor(document.get(), at.start(), document.get().text().get(), workload.name());
        return Optional.of(FormMapping.read(Kinds.named(workload.spec().kind()), FormMapping.map(Morph.plain(item))));
    }

    /** Writes the form into the text, if Ray would accept it. */
    void commit() {
        Form current = form.get();
        Anchor place = anchor;
        if (current == null
                || place == null
                || !place.text.equals(place.document.text().get())) {
            return;
        }
        try {
            Map<String, Object> wanted = FormMapping.write(current);
            boolean inScenario = wanted.containsKey("kind");
            if (inScenario) {
                Kinds.read(
                        Documents.parse(new SourceText("", YamlText.inline(wanted, true)))
                                .get(0),
                        bench.planning
                                .current()
                                .map(result -> result.analysis().scenario().rules())
                                .orElse(RayRules.RECORDED),
                        Code.UNREAD);
            }
            String name = inScenario || place.name.equals(current.base.get("name"))
                    ? String.valueOf(wanted.get("name"))
                    : place.name;
            if (!name.equals(place.name)
                    && bench.planning
                            .current()
                            .flatMap(result -> result.plan().outcome(name))
                            .filter(other -> !other.workload().live()
                                    && other.workload().origin().location().start() != place.offset)
                            .isPresent()) {
                problem.set("Another workload is called " + name + ".");
                return;
            }
            String text = Morph.into(place.document.source(), source -> locate(source, place.offset), wanted)
                    .text();
            current.base = wanted;
            anchor = new Anchor(place.document, place.offset, text, name);
            problem.set("");
            // The pick and the text change in turn, and between them a renamed workload is in neither.
            writing = true;
            bench.selection.pickWorkload(name);
            place.document.text().set(text);
        } catch (InputException refused) {
            problem.set(Ui.plain(String.valueOf(refused.getMessage())));
        } finally {
            writing = false;
        }
    }

    /** Takes the form's workload out of its text. */
    void remove() {
        Anchor place = anchor;
        if (place == null || !place.text.equals(place.document.text().get())) {
            return;
        }
        try {
            SourceText source = place.document.source();
            place.document
                    .text()
                    .set(TextEdit.apply(source, List.of(Edits.removeItem(locate(source, place.offset))))
                            .text());
            bench.selection.clear();
            bench.notice.set("Removed " + place.name + ". Undo brings it back.");
        } catch (InputException refused) {
            problem.set(Ui.plain(String.valueOf(refused.getMessage())));
        }
    }

    /** By structure, not by the scenario's reader: halfway through a change, the workload may be one that Ray would refuse. */
    private static Value locate(SourceText source, int offset) {
        return Documents.parse(source).stream()
                .flatMap(document -> within(document, source.name(), offset))
                .findFirst()
                .orElseThrow(() -> new InputException(
                        Location.startOf(source.name()),
                        "This workload cannot be edited here. Edit its text instead."));
    }

    private static Stream<Value> within(Value value, String file, int offset) {
        if (!value.covers(file, offset)) {
            return Stream.empty();
        }
        if (value.isScalar()) {
            return value.key().equals("serveConfigV2")
                    ? Documents.parseEmbedded(value).stream().flatMap(config -> within(config, file, offset))
                    : Stream.empty();
        }
        return value.isMapping() && value.location().start() == offset && value.has("name")
                ? Stream.of(value)
                : (value.isList() ? value.items() : value.entries())
                        .stream().flatMap(child -> within(child, file, offset));
    }

    /** Adds an actor to the first open list of workloads, or to a new file, and picks it. */
    void add() {
        if (bench.planning.refusal().get() != null) {
            bench.dialogs.ask(
                    "Mend the text first",
                    String.valueOf(bench.planning.refusal().get().getMessage()));
            return;
        }
        String name = IntStream.iterate(1, number -> number + 1)
                .mapToObj(number -> "workload-" + number)
                .filter(each -> bench.workspace.inputs().stream()
                        .noneMatch(document -> document.text().get().contains(each)))
                .findFirst()
                .orElseThrow();
        Map<String, Object> workload = new Fields()
                .put("name", name)
                .put("kind", "actor")
                .put("resources", Map.of(Resources.CPU, 1))
                .map();
        for (Document document : bench.workspace.inputs()) {
            SourceText source = document.source();
            // In a project, an open file may be a template, a program, or another environment's.
            if (bench.project.folder().get() != null
                    && bench.project.toPush().orElse(List.of()).stream()
                            .noneMatch(input -> input.name().equals(source.name())
                                    && !source.name().endsWith(".py"))) {
                continue;
            }
            Optional<Value> list = Documents.parse(source).stream()
                    .filter(Value::isMapping)
                    .flatMap(root -> root.find("workloads").stream())
                    .filter(found -> found.isList() && !found.items().isEmpty())
                    .findFirst();
            if (list.isPresent()) {
                TextEdit edit = Edits.append(list.get(), workload);
                document.text().set(TextEdit.apply(source, List.of(edit)).text());
                bench.planning.reveal(source.locate(edit.start(), edit.start()), false);
                bench.selection.pickWorkload(name);
                return;
            }
        }
        bench.workspace.create(
                "workloads.yaml",
                YamlText.document(new Fields()
                        .put("version", Schema.VERSION)
                        .put("workloads", List.of(workload))
                        .map()));
        bench.selection.pickWorkload(name);
    }
}
