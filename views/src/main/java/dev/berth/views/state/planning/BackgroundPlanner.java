package dev.berth.views.state.planning;

import static java.util.Objects.requireNonNullElse;

import dev.berth.engine.collect.Lists;
import dev.berth.engine.dryrun.DryRun;
import dev.berth.engine.dryrun.LiveState;
import dev.berth.engine.explain.PlanAnalysis;
import dev.berth.engine.finding.Finding;
import dev.berth.engine.finding.Severity;
import dev.berth.engine.format.document.FileResolver;
import dev.berth.engine.input.InputException;
import dev.berth.engine.plan.WhatIf;
import dev.berth.engine.plan.WorkloadOutcome;
import dev.berth.engine.release.RayRelease;
import dev.berth.engine.text.Location;
import dev.berth.engine.text.SourceText;
import dev.berth.service.DryRunService;
import dev.berth.service.InputRequest;
import dev.berth.service.InputSource;
import dev.berth.service.failure.InternalFaults;
import dev.berth.service.live.Snapshot;
import dev.berth.service.project.ProjectReader;
import dev.berth.service.recording.RecordingStore;
import dev.berth.views.services.ConsoleThreads;
import dev.berth.views.state.documents.OpenDocuments;
import java.io.File;
import java.nio.file.Path;
import java.time.Instant;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.concurrent.CancellationException;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.function.Consumer;
import java.util.function.Function;
import java.util.function.Supplier;
import javafx.beans.InvalidationListener;
import javafx.beans.property.BooleanProperty;
import javafx.beans.property.ObjectProperty;
import javafx.beans.property.ReadOnlyBooleanProperty;
import javafx.beans.property.ReadOnlyObjectProperty;
import javafx.beans.property.SimpleBooleanProperty;
import javafx.beans.property.SimpleObjectProperty;
import org.jspecify.annotations.Nullable;

/** Plans the open documents in the background, again after every change. A newer change cancels an older plan. */
public final class BackgroundPlanner {
    private record Text(String name, String text) {
        InputSource source() {
            SourceText source = new SourceText(name, text);
            return new File(name).isAbsolute()
                    ? new InputSource.OpenFile(Path.of(name), source)
                    : new InputSource.Unsaved(source);
        }
    }

    /** A recorded time, which is planned in place of the live cluster. */
    public record Moment(RecordingStore history, Instant time, boolean withFiles) {}

    /** A request, with the service that sees the files as they were when it was made. */
    public record Opened(DryRunService service, InputRequest request) {}

    /** Turns the open texts into a request. */
    @FunctionalInterface
    public interface RequestSource {
        Opened open(List<InputSource> texts);
    }

    private final OpenDocuments workspace;
    private final FileResolver resolver;
    private final ProjectReader projects;
    private final ConsoleThreads threads;
    private final ObjectProperty<@Nullable Snapshot> snapshot = new SimpleObjectProperty<>();
    private final ObjectProperty<WhatIf> whatIf = new SimpleObjectProperty<>(WhatIf.NONE);
    private final ObjectProperty<@Nullable RayRelease> release = new SimpleObjectProperty<>();
    private final ObjectProperty<@Nullable ShownPlan> result = new SimpleObjectProperty<>();
    private final ObjectProperty<@Nullable InputException> refusal = new SimpleObjectProperty<>();
    private final BooleanProperty busy = new SimpleBooleanProperty();
    private @Nullable Moment moment;

    /** These two are the planner's thread's own. */
    private @Nullable Snapshot lastReading;

    private @Nullable LiveState lastLiveState;

    private List<Text> texts = List.of();
    private AtomicBoolean latestCancelled = new AtomicBoolean();
    private AtomicBoolean shownCancelled = latestCancelled;

    /** Says what the open texts stand for, on the planner's thread. An open project replaces it. */
    private RequestSource requests;

    private boolean inProject;

    public BackgroundPlanner(
            OpenDocuments workspace, FileResolver resolver, ProjectReader projects, ConsoleThreads threads) {
        this.projects = projects;
        this.workspace = workspace;
        // With the line breaks of a document, so that places hold once the file is opened.
        this.resolver =
                resolver.mapping(file -> new SourceText(file.name(), file.text().replace("\r\n", "\n")));
        this.threads = threads;
        requests = this::looseFiles;
        workspace.documents().addListener((InvalidationListener) changed -> {
            if (!currentTexts().equals(texts)) {
                replan();
            }
        });
        snapshot.addListener((property, before, after) -> {
            if (moment == null) {
                replan();
            }
        });
        whatIf.addListener((property, before, after) -> replan());
        release.addListener((property, before, after) -> replan());
    }

    /** The last good plan; null while there is nothing to plan. */
    public ReadOnlyObjectProperty<@Nullable ShownPlan> result() {
        return result;
    }

    public Optional<ShownPlan> current() {
        return Optional.ofNullable(result.get());
    }

    /** Why the present text has no plan, if it has none. */
    public ReadOnlyObjectProperty<@Nullable InputException> refusal() {
        return refusal;
    }

    /** The gravest first. While the text is broken, the old findings' places no longer hold. */
    public List<Problem> problems() {
        return refusal.get() != null
                ? Lists.map(refusal.get().all(), Problem::of)
                : Lists.map(findings(), Problem::new);
    }

    /** Counts the errors and warnings that the Problems table lists, with the live errors that a draft hides. */
    public long countErrorsAndWarnings() {
        long planned = problems().stream()
                .filter(problem -> problem.severity() != Severity.INFO)
                .count();
        if (refusal.get() != null) {
            return planned;
        }
        return planned + current().map(shown -> shown.hiddenLiveErrors().size()).orElse(0);
    }

    public List<Finding> findings() {
        return current().map(shown -> shown.analysis().findings()).orElse(List.of());
    }

    public List<WorkloadOutcome> outcomes() {
        return current().map(shown -> shown.plan().outcomes()).orElse(List.of());
    }

    public Optional<WorkloadOutcome> outcome(@Nullable String name) {
        return current().flatMap(shown -> shown.plan().outcome(name));
    }

    public RayRelease rules() {
        return current().map(ShownPlan::rules).orElse(RayRelease.RECORDED);
    }

    public ReadOnlyBooleanProperty busy() {
        return busy;
    }

    public ObjectProperty<WhatIf> whatIf() {
        return whatIf;
    }

    /** The release that is tried; null for the inputs' own. */
    public ObjectProperty<@Nullable RayRelease> release() {
        return release;
    }

    public ObjectProperty<@Nullable Snapshot> snapshot() {
        return snapshot;
    }

    public FileResolver resolver() {
        return resolver;
    }

    /** Plans a project from now on; with null, the open files by themselves. */
    public void planProject(@Nullable RequestSource project) {
        inProject = project != null;
        requests = requireNonNullElse(project, this::looseFiles);
        replan();
    }

    public void showMoment(@Nullable Moment other) {
        if (!Objects.equals(moment, other)) {
            moment = other;
            replan();
        }
    }

    /** Captures the open texts as they are now. The supplier may run on any thread. */
    public Supplier<Opened> openFiles() {
        List<Text> mine = currentTexts();
        RayRelease tried = release.get();
        RequestSource source = requests;
        return () -> {
            Opened opened = source.open(Lists.map(mine, Text::source));
            return new Opened(opened.service, opened.request.withRelease(tried));
        };
    }

    /** The request for files that are open without a project. */
    private Opened looseFiles(List<InputSource> texts) {
        return new Opened(new DryRunService(projects.view(editsIn(texts))), InputRequest.of(texts, null));
    }

    /** Returns the open files' texts by path, to be laid over the disk. */
    public static Map<Path, String> editsIn(List<InputSource> texts) {
        Map<Path, String> edits = new LinkedHashMap<>();
        for (InputSource text : texts) {
            if (text instanceof InputSource.OpenFile file) {
                edits.put(file.path(), file.text().text());
            }
        }
        return edits;
    }

    private List<Text> currentTexts() {
        return workspace.inputs().stream()
                .map(document -> new Text(document.id(), document.text().get()))
                .toList();
    }

    public void replan() {
        latestCancelled.set(true);
        shownCancelled.set(true);
        AtomicBoolean cancelled = new AtomicBoolean();
        latestCancelled = cancelled;
        List<Text> mine = currentTexts();
        texts = mine;
        Snapshot live = snapshot.get();
        Moment past = moment;
        WhatIf tried = whatIf.get();
        Supplier<Opened> files = past == null || past.withFiles ? openFiles() : () -> looseFiles(List.of());
        if (mine.isEmpty() && live == null && past == null && !inProject) {
            finish(cancelled, null, null);
            return;
        }
        busy.set(true);
        threads.planner().execute(() -> {
            try {
                if (!cancelled.get()) {
                    long started = System.nanoTime();
                    Snapshot cluster = past == null ? live : past.history.at(past.time);
                    Opened opened = files.get();
                    InputRequest request = opened.request.onCluster(cluster);
                    DryRun run = opened.service.open(request);
                    PlanAnalysis analysis = opened.service.plan(run, tried.cancelledBy(cancelled::get), null);
                    ShownPlan planned = ShownPlan.of(request, run, analysis, liveState(run, cluster), started);
                    threads.ui().execute(() -> finish(cancelled, planned, null));
                }
            } catch (CancellationException outdated) {
                // A newer plan is queued, and will report.
            } catch (RuntimeException | OutOfMemoryError | StackOverflowError failed) {
                InputException refused = whyNoPlan(failed, mine.isEmpty() ? "" : mine.get(0).name);
                threads.ui().execute(() -> finish(cancelled, null, refused));
            }
        });
    }

    /** A reading's own state does not change while the user types, so it is worked out once. */
    private @Nullable LiveState liveState(DryRun run, @Nullable Snapshot reading) {
        boolean drafted =
                !run.inputs().files().isEmpty() || !run.inputs().renderers().isEmpty();
        if (reading == null || !drafted || lastLiveState == null || !reading.equals(lastReading)) {
            lastLiveState = LiveState.behind(run).orElse(null);
            lastReading = reading;
        }
        return lastLiveState;
    }

    private void finish(AtomicBoolean cancelled, @Nullable ShownPlan planned, @Nullable InputException refused) {
        if (cancelled.get()) {
            return;
        }
        if (refused == null) {
            shownCancelled = cancelled;
        }
        // A plan that stays on show can be asked about again.
        shownCancelled.set(false);
        busy.set(false);
        refusal.set(refused);
        if (refused == null) {
            result.set(planned);
            workspace.refreshLive(planned == null ? List.of() : planned.sources());
        }
    }

    public void cancel() {
        if (busy.get()) {
            latestCancelled.set(true);
            finish(
                    new AtomicBoolean(),
                    null,
                    new InputException(
                            texts.isEmpty() ? "" : texts.get(0).name,
                            "Planning was cancelled. Dry run starts it again."));
        }
    }

    /** Works something out from the plan on show, on the planner's thread. The answer is dropped if a newer plan overtakes it. */
    public <T> void ask(Function<ShownPlan, T> question, Consumer<T> answer) {
        ShownPlan asked = result.get();
        if (asked == null) {
            return;
        }
        threads.planner().execute(() -> {
            try {
                asked.plan().options().checkCancelled();
                T found = question.apply(asked);
                threads.ui().execute(() -> {
                    if (asked.plan().equals(current().map(ShownPlan::plan).orElse(null))) {
                        answer.accept(found);
                    }
                });
            } catch (CancellationException outdated) {
                // Whoever asked hears of the newer plan, and asks again.
            }
        });
    }

    /** Shows where a workload is written. */
    public void reveal(WorkloadOutcome outcome) {
        reveal(outcome.workload().place().location(), true);
    }

    public void reveal(Location location, boolean takesFocus) {
        Location kept = current().map(shown -> shown.run().kept(location)).orElse(location);
        openInProject(kept.file());
        workspace.reveal(kept, current().map(ShownPlan::sources).orElse(List.of()), takesFocus);
    }

    /** A project's files are planned without being open, so one is opened when it is to be shown or edited. */
    public void openInProject(String file) {
        if (inProject && workspace.find(file).isEmpty() && new File(file).isAbsolute() && new File(file).isFile()) {
            workspace.open(List.of(Path.of(file)));
        }
    }

    private static InputException whyNoPlan(Throwable failed, String firstFile) {
        if (failed instanceof InputException refused) {
            return refused;
        }
        if (failed instanceof OutOfMemoryError) {
            return new InputException(firstFile, "This needs more memory than Java was given.");
        }
        return new InputException(firstFile, InternalFaults.report(failed));
    }
}
