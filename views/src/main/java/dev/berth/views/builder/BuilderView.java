package dev.berth.views.builder;

import dev.berth.engine.cluster.Resources;
import dev.berth.engine.finding.Severity;
import dev.berth.engine.format.kind.Key;
import dev.berth.engine.format.kind.Kinds;
import dev.berth.engine.format.kind.Snippet;
import dev.berth.engine.plan.Outcome;
import dev.berth.engine.source.Field;
import dev.berth.engine.source.Words;
import dev.berth.engine.tpu.Generation;
import dev.berth.engine.workload.Workload;
import dev.berth.views.model.Result;
import dev.berth.views.model.Workbench;
import dev.berth.views.widget.PickField;
import dev.berth.views.widget.Ui;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.function.Consumer;
import java.util.function.Supplier;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import javafx.scene.Node;
import javafx.scene.control.Button;
import javafx.scene.control.Label;
import javafx.scene.control.MenuButton;
import javafx.scene.control.ScrollPane;
import javafx.scene.control.TextField;
import javafx.scene.layout.BorderPane;
import javafx.scene.layout.VBox;
import org.kordamp.ikonli.feather.Feather;

/** The form of the picked workload. Every change is written into its text at once. */
public final class BuilderView extends BorderPane {

    private final Workbench bench;
    private final BuilderModel model;
    private final VBox page = Ui.id("builder", Ui.styled(new VBox(), "page"));
    private final ScrollPane scroll = Ui.scrolling(page);
    private final Button add;
    private final Node empty =
            Ui.empty(Feather.SLIDERS, "Add a workload, or pick one from an open file, to edit it as a form.");
    private final Label verdict = Ui.id("builder-verdict", Ui.wrapped(""));
    private final List<ClauseRows> selectors = new ArrayList<>();

    public BuilderView(Workbench bench) {
        this.bench = bench;
        model = new BuilderModel(bench);
        add = Ui.id("add-workload", Ui.button("New workload", Feather.PLUS, model::add));
        MenuButton copy = Ui.menu(
                "Copy as",
                () -> bench.selectedOutcome().stream()
                        .flatMap(outcome ->
                                Arrays.stream(Snippet.values()).filter(form -> form.suits(outcome.workload())))
                        .map(form -> Ui.item(form.title(), () -> copy(bench, form)))
                        .toList());
        setTop(Ui.styled(Ui.row(add, Ui.spacer(), Ui.id("copy-as", copy)), "bar"));
        setBottom(Ui.styled(verdict, "verdict"));
        verdict.setMaxWidth(Double.MAX_VALUE);
        model.form().addListener((property, before, after) -> draw());
        model.problem().addListener((property, before, after) -> showVerdict());
        draw();
        Ui.follow(
                this,
                () -> {
                    model.follow();
                    selectors.forEach(ClauseRows::count);
                    showVerdict();
                },
                bench.planning.result(),
                bench.selection.picks());
    }

    public void addWorkload() {
        model.add();
    }

    /** Copies the picked workload, or with none all that the user drafted. */
    public static void copy(Workbench bench, Snippet form) {
        List<Workload> workloads = bench.selectedOutcome()
                .map(outcome -> Stream.of(outcome.workload()))
                .orElseGet(() -> bench.planning.current().stream()
                        .flatMap(result -> result.analysis().scenario().workloads().stream())
                        .filter(workload -> !workload.live()))
                .filter(form::suits)
                .toList();
        if (!workloads.isEmpty()) {
            Ui.copy(form.write(
                    workloads,
                    bench.planning.current().orElseThrow().plan().scenario().rules()));
        }
        bench.notice.set(
                workloads.isEmpty()
                        ? "Nothing here can be written as " + form.title()
                        : "Copied "
                                + Words.list(
                                        workloads.stream().map(Workload::name).toList(), 3) + " as " + form.title());
    }

    private void showVerdict() {
        Optional<Outcome> outcome =
                bench.selectedOutcome().filter(found -> model.form().get() != null);
        String problem = model.problem().get();
        verdict.setText(
                !problem.isEmpty()
                        ? "Not written yet. " + problem
                        : outcome.map(found -> found.status().phrase() + " " + found.tally()
                                        + (found.units().placed() == 0
                                                ? ""
                                                : ": "
                                                        + bench.planning
                                                                .current()
                                                                .orElseThrow()
                                                                .plan()
                                                                .where(found)))
                                .orElse(""));
        verdict.setGraphic(
                !problem.isEmpty()
                        ? Ui.icon(Severity.ERROR)
                        : outcome.map(found -> Ui.icon(found.status())).orElse(null));
        Ui.show(verdict, !verdict.getText().isEmpty());
    }

    private void draw() {
        Form form = model.form().get();
        boolean hadFocus = isFocusWithin();
        int focusedRow = IntStream.range(0, page.getChildren().size())
                .filter(row -> page.getChildren().get(row).isFocusWithin())
                .findFirst()
                .orElse(0);
        setCenter(form == null ? empty : scroll);
        selectors.clear();
        page.getChildren().clear();
        if (form == null) {
            return;
        }
        if (form.base.containsKey("kind")) {
            page.getChildren().add(field("Kind", kinds(form)));
        }
        form.scalarKeys().forEach(key -> page.getChildren().add(field(key.title(), scalar(form, key))));
        form.parts.forEach(part -> drawPart(form, part));
        if (form.hasBundles()) {
            page.getChildren().add(reshaping("Add other bundles", () -> {
                Form.Part part = new Form.Part();
                part.resources.add(new Form.ResourceRow(Resources.CPU, "1"));
                form.parts.add(part);
            }));
        }
        if (form.hasFallbacks()) {
            drawFallbacks(form);
        }
        page.getChildren().add(Ui.button("Remove this workload", Feather.TRASH_2, model::remove, "quiet"));
        if (hadFocus) {
            // What a button adds takes the button's row, so the focus lands on it.
            page.getChildren().stream()
                    .skip(focusedRow)
                    .flatMap(row -> Stream.ofNullable(row.lookup(focusedRow == 0 ? "#builder-kind" : ".text-field")))
                    .findFirst()
                    .orElse(add)
                    .requestFocus();
        }
    }

    private Node kinds(Form form) {
        MenuButton menu = Ui.id(
                "builder-kind",
                Ui.menu(
                        form.kind.id(),
                        () -> Kinds.IDS.stream()
                                .map(kind -> Ui.item(kind, () -> {
                                    if (!kind.equals(form.kind.id())) {
                                        reshape(() -> form.become(kind));
                                    }
                                }))
                                .toList()));
        menu.setMaxWidth(Double.MAX_VALUE);
        return menu;
    }

    private Node scalar(Form form, Key key) {
        String text = form.scalars.getOrDefault(key.name(), "");
        Supplier<List<String>> topologies =
                () -> Generation.ofVersion(form.scalars.getOrDefault("accelerator_version", ""))
                        .map(Generation::topologies)
                        .orElse(List.of());
        Supplier<List<String>> picks = () -> key.field() == Field.TOPOLOGY
                ? topologies.get()
                : key.field() == Field.COUNT ? List.of("1", "2", "4", "8", "16", "32") : key.choices();
        TextField field = key.schema().equals(Key.TEXT) && key.choices().isEmpty()
                ? new TextField(text)
                : new PickField(key.field() == Field.STRATEGY ? "PACK" : "1", text, () -> PickField.of(picks.get()));
        return committing(Ui.id("builder-" + key.name(), field), typed -> form.scalars.put(key.name(), typed));
    }

    private void drawPart(Form form, Form.Part part) {
        if (form.hasBundles()) {
            PickField copies = new PickField(
                    "1", String.valueOf(part.copies), () -> PickField.of(List.of("1", "2", "4", "8", "16")));
            page.getChildren()
                    .add(Ui.styled(
                            Ui.row(
                                    Ui.label("Bundles", "strong"),
                                    Ui.growing(committing(
                                            copies,
                                            typed -> part.copies = typed.strip().matches("[1-9]\\d{0,3}")
                                                    ? Integer.parseInt(typed.strip())
                                                    : part.copies)),
                                    Ui.iconButton(
                                            Feather.TRASH_2,
                                            "Remove these bundles",
                                            () -> reshape(() -> form.parts.remove(part)))),
                            "part"));
        }
        page.getChildren().add(Ui.label("Resources", "heading"));
        for (Form.ResourceRow row : part.resources) {
            PickField name = new PickField(
                    "resource",
                    row.name,
                    () -> PickField.of(
                            bench.planning.current().map(Result::resourceNames).orElse(Set.of())));
            PickField amount = new PickField(
                    "amount",
                    row.amount,
                    () -> PickField.of(
                            row.name.equals(Resources.MEMORY)
                                    ? List.of("1Gi", "4Gi", "16Gi", "64Gi")
                                    : List.of("0.25", "0.5", "1", "2", "4", "8")));
            page.getChildren()
                    .add(Ui.row(
                            Ui.growing(committing(name, typed -> row.name = typed)),
                            Ui.growing(committing(amount, typed -> row.amount = typed)),
                            Ui.iconButton(
                                    Feather.X,
                                    "Remove this resource",
                                    () -> reshape(() -> part.resources.remove(row)))));
        }
        page.getChildren().add(reshaping("Add resource", () -> part.resources.add(new Form.ResourceRow("", "1"))));
        if (form.hasSelector()) {
            page.getChildren().addAll(Ui.label("Selector", "heading"), selector(part.clauses));
        }
    }

    private void drawFallbacks(Form form) {
        for (int each = 0; each < form.fallbacks.size(); each++) {
            int at = each;
            Button earlier = Ui.iconButton(
                    Feather.ARROW_UP,
                    "Try this one earlier",
                    () -> reshape(() -> Collections.swap(form.fallbacks, at, at - 1)));
            earlier.setVisible(at > 0);
            page.getChildren()
                    .addAll(
                            Ui.styled(
                                    Ui.row(
                                            Ui.label("Fallback " + (at + 1), "strong"),
                                            Ui.spacer(),
                                            earlier,
                                            Ui.iconButton(
                                                    Feather.TRASH_2,
                                                    "Remove this fallback",
                                                    () -> reshape(() -> form.fallbacks.remove(at)))),
                                    "part"),
                            selector(form.fallbacks.get(at)));
        }
        page.getChildren()
                .add(reshaping(
                        "Add fallback", () -> form.fallbacks.add(new ArrayList<>(List.of(new Form.ClauseRow())))));
    }

    private Node selector(List<Form.ClauseRow> rows) {
        selectors.add(new ClauseRows(bench, rows, model::commit));
        return selectors.get(selectors.size() - 1);
    }

    private TextField committing(TextField field, Consumer<String> store) {
        field.textProperty().addListener((property, before, after) -> {
            store.accept(after);
            model.commit();
        });
        return field;
    }

    private Button reshaping(String text, Runnable change) {
        return Ui.button(text, Feather.PLUS, () -> reshape(change), "quiet");
    }

    /** A change that adds or takes away rows. */
    private void reshape(Runnable change) {
        change.run();
        draw();
        model.commit();
    }

    private static Node field(String title, Node control) {
        return Ui.row(Ui.label(title, "muted", "field-title"), Ui.growing(control));
    }

    @Override
    public void requestFocus() {
        add.requestFocus();
    }
}
