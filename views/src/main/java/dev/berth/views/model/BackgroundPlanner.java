package dev.berth.views.model;

import static java.util.Objects.requireNonNullElse;

import dev.berth.engine.dryrun.DryRun;
import dev.berth.engine.dryrun.DryRunInputs;
import dev.berth.engine.dryrun.LiveState;
import dev.berth.engine.dryrun.OtherEnvironments;
import dev.berth.engine.finding.Finding;
import dev.berth.engine.format.tree.FileResolver;
import dev.berth.engine.plan.WorkloadOutcome;
import dev.berth.engine.plan.WhatIf;
import dev.berth.engine.source.InputException;
import dev.berth.engine.source.Lists;
import dev.berth.engine.source.Location;
import dev.berth.engine.source.SourceText;
import dev.berth.engine.tpu.RayRelease;
import dev.berth.port.RecordingStore;
import dev.berth.port.ProjectReader;
import dev.berth.port.Snapshot;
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
    private record Text(String name, String text) {}

    /** A recorded time, which is planned in place of the live cluster. */
    record Moment(RecordingStore history, Instant time, boolean withFiles) {}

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

    /** Makes the inputs from the open texts, on the planner's thread; null while those texts are the inputs. */
    private @Nullable Function<List<SourceText>, DryRunInputs> gatherer;

    BackgroundPlanner(OpenDocuments workspace, FileResolver resolver, ProjectReader projects, ConsoleThreads threads) {
        this.projects = projects;
        this.workspace = workspace;
        // With the line breaks of a document, so that places hold once the file is opened.
        this.resolver =
                resolver.mapping(file -> new SourceText(file.name(), file.text().replace("\r\n", "\n")));
        this.threads = threads;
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

    ObjectProperty<@Nullable Snapshot> snapshot() {
        return snapshot;
    }

    FileResolver resolver() {
        return resolver;
    }

    void gatherWith(@Nullable Function<List<SourceText>, DryRunInputs> other) {
        gatherer = other;
        replan();
    }

    void showMoment(@Nullable Moment other) {
        if (!Objects.equals(moment, other)) {
            moment = other;
            replan();
        }
    }

    /** What makes the inputs of the files as they are now, without a live cluster. It may run on any thread. */
    Supplier<DryRunInputs> openInputs() {
        List<Text> mine = currentTexts();
        RayRelease rules = release.get();
        Function<List<SourceText>, DryRunInputs> gather = requireNonNullElse(gatherer, this::looseFiles);
        return () -> gather.apply(Lists.map(mine, file -> new SourceText(file.name, file.text)))
                .on(rules);
    }

    /** Files that are opened one by one may still belong to a project, whose environments a fix must not harm. */
    private DryRunInputs looseFiles(List<SourceText> texts) {
        Map<Path, String> saved = new LinkedHashMap<>();
        texts.stream()
                .filter(text -> new File(text.name()).isAbsolute())
                .forEach(text -> saved.put(Path.of(text.name()), text.text()));
        DryRunInputs inputs = new DryRunInputs(texts, resolver);
        return saved.isEmpty()
                ? inputs
                : inputs.withOtherEnvironments(new OtherEnvironments(
                        () -> projects.view(saved).environmentsAround(List.copyOf(saved.keySet()))));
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
        Supplier<DryRunInputs> files = past == null || past.withFiles ? openInputs() : () -> new DryRunInputs(List.of(), resolver);
        if (mine.isEmpty() && live == null && past == null && gatherer == null) {
            finish(cancelled, null, null);
            return;
        }
        busy.set(true);
        threads.planner().execute(() -> {
            try {
                if (!cancelled.get()) {
                    long started = System.nanoTime();
                    Snapshot cluster = past == null ? live : past.history.at(past.time);
                    DryRun run = DryRun.read(
                            cluster == null ? files.get() : files.get().on(cluster.running(), cluster.manifest()));
                    ShownPlan planned = ShownPlan.of(
                            run, run.analyse(tried.cancelledBy(cancelled::get)), liveState(run, cluster), started);
                    threads.ui().execute(() -> finish(cancelled, planned, null));
                }
            } catch (CancellationException outdated) {
                // A newer plan is queued, and will report.
            } catch (RuntimeException | OutOfMemoryError failed) {
                InputException refused = failed instanceof InputException input
                        ? input
                        : new InputException(
                                mine.isEmpty() ? "" : mine.get(0).name,
                                failed instanceof OutOfMemoryError
                                        ? "This needs more memory than Java was given."
                                        : "Berth has a fault here, which is worth reporting with the input: " + failed);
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
    void openInProject(String file) {
        if (gatherer != null
                && workspace.find(file).isEmpty()
                && new File(file).isAbsolute()
                && new File(file).isFile()) {
            workspace.open(List.of(Path.of(file)));
        }
    }
}
