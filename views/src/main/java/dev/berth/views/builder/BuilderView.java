package dev.berth.views.builder;

import dev.berth.engine.finding.Severity;
import dev.berth.engine.format.kind.SnippetFormat;
import dev.berth.engine.plan.WorkloadOutcome;
import dev.berth.engine.wording.Words;
import dev.berth.engine.workload.Workload;
import dev.berth.views.model.Workbench;
import dev.berth.views.widget.Ui;
import java.util.Arrays;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;
import javafx.scene.Node;
import javafx.scene.control.Button;
import javafx.scene.control.Label;
import javafx.scene.control.MenuButton;
import javafx.scene.control.ScrollPane;
import javafx.scene.layout.BorderPane;
import javafx.scene.layout.Region;
import org.jspecify.annotations.Nullable;
import org.kordamp.ikonli.feather.Feather;

/** The form of the picked workload. Every change is written into its text at once. */
public final class BuilderView extends BorderPane {

    private final Workbench bench;
    private final BuilderModel model;
    private final ScrollPane scroll = Ui.scrolling(new Region());
    private final Button add;
    private final Node empty =
            Ui.empty(Feather.SLIDERS, "Add a workload, or pick one from an open file, to edit it as a form.");
    private final Label verdict = Ui.id("builder-verdict", Ui.wrapped(""));
    private @Nullable FormPage page;

    public BuilderView(Workbench bench) {
        this.bench = bench;
        model = new BuilderModel(bench);
        add = Ui.id("add-workload", Ui.button("New workload", Feather.PLUS, model::add));
        MenuButton copy = Ui.menu(
                "Copy as",
                () -> bench.selectedOutcome().stream()
                        .flatMap(outcome ->
                                Arrays.stream(SnippetFormat.values()).filter(form -> form.suits(outcome.workload())))
                        .map(form -> Ui.item(form.title(), () -> copy(bench, form)))
                        .toList());
        copy.setAccessibleText("Copy the workload as");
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
                    Optional.ofNullable(page).ifPresent(FormPage::count);
                    showVerdict();
                },
                bench.planning.result(),
                bench.selection.picks());
    }

    public void addWorkload() {
        model.add();
    }

    /** Copies the picked workload, or with none all that the user drafted. */
    public static void copy(Workbench bench, SnippetFormat form) {
        List<Workload> workloads = bench.selectedOutcome()
                .map(outcome -> Stream.of(outcome.workload()))
                .orElseGet(() -> bench.planning.current().stream()
                        .flatMap(result -> result.analysis().scenario().workloads().stream())
                        .filter(workload -> !workload.live()))
                .filter(form::suits)
                .toList();
        if (!workloads.isEmpty()) {
            Ui.copy(form.write(workloads, bench.planning.rules()));
        }
        bench.notice.set(
                workloads.isEmpty()
                        ? "Nothing here can be written as " + form.title()
                        : "Copied "
                                + Words.list(
                                        workloads.stream().map(Workload::name).toList(), 3) + " as " + form.title());
    }

    private void showVerdict() {
        Optional<WorkloadOutcome> outcome =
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
        WorkloadForm form = model.form().get();
        boolean hadFocus = isFocusWithin();
        page = form == null ? null : new FormPage(bench, model, form, scroll);
        scroll.setContent(page);
        setCenter(page == null ? empty : scroll);
        if (hadFocus) {
            FormPage.focus(page == null ? add : page);
        }
    }

    @Override
    public void requestFocus() {
        add.requestFocus();
    }
}
