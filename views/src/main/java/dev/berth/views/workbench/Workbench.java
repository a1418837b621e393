package dev.berth.views.workbench;

import dev.berth.engine.input.InputException;
import dev.berth.engine.plan.WhatIf;
import dev.berth.engine.wording.Words;
import dev.berth.resources.Embedded;
import dev.berth.service.failure.FailureMessages;
import dev.berth.service.settings.ConsoleSettings;
import dev.berth.views.services.ConsoleServices;
import dev.berth.views.services.Dialogs;
import dev.berth.views.state.connection.LiveConnectionModel;
import dev.berth.views.state.documents.Document;
import dev.berth.views.state.documents.FileExporter;
import dev.berth.views.state.documents.OpenDocuments;
import dev.berth.views.state.documents.UnsavedChangesGuard;
import dev.berth.views.state.planning.BackgroundPlanner;
import dev.berth.views.state.planning.ComparisonModel;
import dev.berth.views.state.planning.FixApplier;
import dev.berth.views.state.project.OpenProject;
import dev.berth.views.state.recording.TimelineModel;
import dev.berth.views.state.selection.PlanContext;
import dev.berth.views.state.selection.Selection;
import java.io.File;
import java.io.IOException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.stream.Stream;
import javafx.beans.property.BooleanProperty;
import javafx.beans.property.SimpleBooleanProperty;
import javafx.beans.property.SimpleStringProperty;
import javafx.beans.property.StringProperty;
import javafx.collections.ListChangeListener;

/** The shared models, wired together. */
public final class Workbench {
    public final ConsoleServices outside;
    public final Dialogs dialogs;
    public final OpenDocuments workspace;
    public final UnsavedChangesGuard safekeeping;
    public final BackgroundPlanner planning;
    public final FixApplier fixes;
    public final LiveConnectionModel live;
    public final TimelineModel past;
    public final OpenProject project;
    public final ComparisonModel comparing;
    public final FileExporter exporter;
    public final Selection selection = new Selection();
    public final BooleanProperty dark = new SimpleBooleanProperty();
    /** What just happened, for the status bar. */
    public final StringProperty notice = new SimpleStringProperty("");

    public final ConsoleSettings restored;

    public Workbench(ConsoleServices outside, Dialogs dialogs) {
        this.outside = outside;
        this.dialogs = dialogs;
        restored = outside.store().settings();
        workspace = new OpenDocuments(outside.disk(), dialogs);
        safekeeping = new UnsavedChangesGuard(workspace, outside, dialogs, notice::set);
        planning = new BackgroundPlanner(workspace, outside.disk().resolver(), outside.projects(), outside.threads());
        fixes = new FixApplier(workspace, planning, notice::set);
        exporter = new FileExporter(outside.picker(), safekeeping);
        past = new TimelineModel(outside.clusters(), outside.threads(), planning, selection);
        live = new LiveConnectionModel(outside, workspace, planning, past);
        comparing = new ComparisonModel(planning, outside.disk(), outside.projects());
        project = new OpenProject(
                outside, dialogs, workspace, safekeeping, planning, selection, comparing, live, notice::set);
        workspace.addPathHandler(project::takes);
        workspace.addPathHandler(past::opens);
        dark.set(restored.dark());
        workspace.recent().setAll(restored.recentFiles());
        live.saved().setAll(restored.connections());
        planning.refusal().addListener((property, before, refusal) -> {
            if (refusal != null && (before == null || before.otherCluster() == null)) {
                offerToSwitch(refusal);
            }
        });
        workspace.documents().addListener((ListChangeListener<Document>) change -> {
            while (change.next()) {
                if (change.wasRemoved()) {
                    selection.lit().set(null);
                }
            }
        });
    }

    /** Whoever opens a second cluster most likely means to leave the first. */
    private void offerToSwitch(InputException refusal) {
        Document first = Optional.ofNullable(refusal.otherCluster())
                .flatMap(place -> workspace.find(place.file()))
                .orElse(null);
        Document second = workspace.find(refusal.location().file()).orElse(null);
        if (project.folder().get() != null
                || first == null
                || second == null
                || first.equals(second)
                || second.dirty().get()) {
            return;
        }
        List<Document> earlier = workspace.inputs().stream()
                .takeWhile(document -> !document.equals(second))
                .toList();
        List<Dialogs.Answer> answers =
                new ArrayList<>(List.of(new Dialogs.Answer("Close the first", () -> safekeeping.close(first))));
        if (earlier.size() > 1) {
            answers.add(0, new Dialogs.Answer("Close all earlier files", () -> safekeeping.close(earlier)));
        }
        dialogs.ask(
                "Berth plans one cluster at a time",
                Words.code(first.name().get()) + " and "
                        + Words.code(second.name().get()) + " each describe one.",
                answers.toArray(Dialogs.Answer[]::new));
    }

    /** Opens the given files, else those of last time, else the example. */
    public void start(List<Path> files) {
        workspace.open(
                files.isEmpty()
                        ? restored.openFiles().stream()
                                .filter(file -> new File(file).isFile()
                                        || (new File(file).isDirectory()
                                                && outside.projects()
                                                        .folderOf(Path.of(file))
                                                        .isPresent()))
                                .map(Path::of)
                                .toList()
                        : files);
        safekeeping.recover();
        if (files.isEmpty()
                && workspace.documents().isEmpty()
                && project.folder().get() == null) {
            workspace.replaceWith(Embedded.EXAMPLES.get(0));
        }
    }

    public void openExample(Embedded.Example example) {
        openExample(example, () -> {});
    }

    public void openExample(Embedded.Example example, Runnable then) {
        safekeeping.beforeClosingAll(() -> {
            live.disconnect();
            if (project.folder().get() != null) {
                project.leave();
            }
            comparing.stop();
            planning.whatIf().set(WhatIf.NONE);
            selection.clear();
            selection.lit().set(null);
            workspace.replaceWith(example);
            if (example.id().equals(Embedded.RECORDED)) {
                past.openExample();
            }
            then.run();
        });
    }

    public ConsoleSettings settings(
            Map<String, Double> window, String perspective, Map<String, ConsoleSettings.Arranged> perspectives) {
        return new ConsoleSettings(
                dark.get(),
                window,
                List.of(),
                Stream.concat(
                                Stream.ofNullable(project.folder().get()),
                                workspace.inputs().stream().map(Document::path).filter(Objects::nonNull))
                        .map(Path::toString)
                        .toList(),
                workspace.recent(),
                live.saved(),
                perspective,
                perspectives);
    }

    public void store(ConsoleSettings settings) {
        outside.threads().files().execute(() -> {
            try {
                outside.store().save(settings);
            } catch (IOException failed) {
                outside.threads()
                        .ui()
                        .execute(() ->
                                notice.set("The settings cannot be saved. " + FailureMessages.describe(failed) + "."));
            }
        });
    }

    /** Asks about unsaved edits, and if the user agrees, lets go of everything and runs {@code then}. */
    public void quit(Runnable then) {
        safekeeping.beforeClosingAll(() -> {
            safekeeping.forgetUnsaved();
            live.disconnect();
            then.run();
        });
    }

    public void switchTheme() {
        dark.set(!dark.get());
    }

    public PlanContext planContext() {
        return new PlanContext(planning, selection, dark);
    }

    /** Reads the cluster and the files again, and plans again. This is the Dry Run action; an edit is planned without it. */
    public void dryRun() {
        live.refresh();
        safekeeping.checkDisk();
        planning.replan();
        notice.set("Reading and planning again. Berth also plans as you type.");
    }
}
