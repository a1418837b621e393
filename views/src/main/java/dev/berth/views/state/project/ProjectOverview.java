package dev.berth.views.state.project;

import dev.berth.engine.collect.Lists;
import dev.berth.engine.input.InputException;
import dev.berth.engine.plan.WhatIf;
import dev.berth.service.DryRunRequest;
import dev.berth.service.DryRunService;
import dev.berth.service.InputSource;
import dev.berth.service.failure.InternalFaultLog;
import dev.berth.service.project.GitMark;
import dev.berth.service.project.Project;
import dev.berth.service.project.ProjectReader;
import dev.berth.views.services.ConsoleServices;
import dev.berth.views.state.planning.BackgroundPlanner;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.HashSet;
import java.util.Iterator;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicLong;
import java.util.function.Consumer;
import javafx.beans.property.IntegerProperty;
import javafx.beans.property.ObjectProperty;
import javafx.beans.property.ReadOnlyIntegerProperty;
import javafx.beans.property.ReadOnlyObjectProperty;
import javafx.beans.property.SimpleIntegerProperty;
import javafx.beans.property.SimpleObjectProperty;
import org.jspecify.annotations.Nullable;

/**
 * The open project's files with Git's marks, and the verdict of each environment. Both are worked out in the background, and
 * only while a view shows them. A verdict is that of the files alone: no live cluster and no what-if has a part in it.
 */
public final class ProjectOverview {
    /** The files under a project's folder, and how they differ from Git's last commit. */
    public record Listing(List<Path> files, Map<Path, GitMark> marks) {
        static final Listing EMPTY = new Listing(List.of(), Map.of());
    }

    /** The pause after a plan, so that typing is not held up by the other environments. */
    private static final long QUIET_MILLIS = 400;

    /** Listings start this far apart, plus a multiple of the time that one takes, so that a large repository keeps no core busy. */
    private static final long LISTING_PAUSE_NANOS = TimeUnit.SECONDS.toNanos(2);

    private static final long LISTING_PAUSE_FACTOR = 5;

    private final ConsoleServices services;
    private final OpenProject openProject;
    private final BackgroundPlanner planner;
    private final ObjectProperty<Listing> listing = new SimpleObjectProperty<>(Listing.EMPTY);
    private final Map<String, EnvironmentVerdict> verdicts = new HashMap<>();
    private final Set<String> upToDate = new HashSet<>();
    private final IntegerProperty verdictChanges = new SimpleIntegerProperty();

    /** Counts the passes over the environments. A pass ends as soon as a later one has begun. */
    private final AtomicLong pass = new AtomicLong();

    /** The view of the disk through which the latest complete pass read its files. */
    private ProjectReader.@Nullable View diskView;

    private boolean visible;
    private long listings;

    /** When the next listing is due, by {@link System#nanoTime}. */
    private long nextListing = System.nanoTime();

    public ProjectOverview(ConsoleServices services, OpenProject openProject, BackgroundPlanner planner) {
        this.services = services;
        this.openProject = openProject;
        this.planner = planner;
        openProject.folder().addListener((property, before, after) -> {
            verdicts.clear();
            listing.set(Listing.EMPTY);
            restart();
            refreshListing();
        });
        planner.busy().addListener((property, before, busy) -> restart());
    }

    public ReadOnlyObjectProperty<Listing> listing() {
        return listing;
    }

    /** Returns a number that changes whenever a verdict does. */
    public ReadOnlyIntegerProperty verdictChanges() {
        return verdictChanges;
    }

    /** Returns an environment's latest verdict, which may be from before an edit. */
    public Optional<EnvironmentVerdict> verdictOf(String environment) {
        return Optional.ofNullable(verdicts.get(environment));
    }

    public boolean isUpToDate(String environment) {
        return upToDate.contains(environment);
    }

    public void setVisible(boolean now) {
        visible = now;
        restart();
        refreshListing();
    }

    /** Follows the disk: a commit or a new file changes the listing, and a change to a file of any environment the verdicts. */
    public void checkDisk() {
        if (System.nanoTime() - nextListing >= 0) {
            refreshListing();
        }
        ProjectReader.View read = diskView;
        if (read != null) {
            services.threads()
                    .runInBackground(
                            services.threads().network(),
                            read::isStale,
                            stale -> {
                                if (stale && read.equals(diskView)) {
                                    restart();
                                }
                            },
                            InternalFaultLog::report);
        }
    }

    /** Lists the files and asks Git again. */
    private void refreshListing() {
        Path root = openProject.folder().get();
        long request = ++listings;
        if (visible && root != null) {
            long started = System.nanoTime();
            nextListing = started + TimeUnit.MINUTES.toNanos(1);
            services.threads()
                    .runInBackground(
                            services.threads().network(),
                            () -> list(root),
                            found -> {
                                if (request == listings) {
                                    nextListing = started
                                            + LISTING_PAUSE_NANOS
                                            + LISTING_PAUSE_FACTOR * (System.nanoTime() - started);
                                    if (!found.equals(listing.get())) {
                                        listing.set(found);
                                    }
                                }
                            },
                            InternalFaultLog::report);
        }
    }

    private Listing list(Path root) {
        try {
            return new Listing(
                    services.projects().files(root), services.projects().gitMarks(root));
        } catch (InputException tooMany) {
            // The tree then has only the files that the plan read.
            return Listing.EMPTY;
        }
    }

    private void restart() {
        long number = pass.incrementAndGet();
        diskView = null;
        upToDate.clear();
        verdictChanges.set(verdictChanges.get() + 1);
        Path root = openProject.folder().get();
        if (visible && root != null && !planner.busy().get()) {
            CompletableFuture.delayedExecutor(
                            QUIET_MILLIS,
                            TimeUnit.MILLISECONDS,
                            services.threads().ui())
                    .execute(() -> {
                        if (number == pass.get()) {
                            judgeNext(
                                    number,
                                    root,
                                    services.projects().view(planner.openFileTexts()),
                                    Lists.map(openProject.environments(), Project.Environment::name)
                                            .iterator());
                        }
                    });
        }
    }

    /** Queues one environment at a time on the planner's thread, so that an edit or the Inspector waits for one at most. */
    private void judgeNext(long number, Path root, ProjectReader.View files, Iterator<String> remaining) {
        if (!remaining.hasNext()) {
            diskView = files;
            return;
        }
        String name = remaining.next();
        Consumer<EnvironmentVerdict> accept = verdict -> {
            if (number == pass.get()) {
                verdicts.put(name, verdict);
                upToDate.add(name);
                verdictChanges.set(verdictChanges.get() + 1);
                judgeNext(number, root, files, remaining);
            }
        };
        services.threads()
                .runInBackground(
                        services.threads().planner(),
                        () -> {
                            WhatIf whatIf = WhatIf.NONE.cancelledBy(() -> number != pass.get());
                            whatIf.checkCancelled();
                            DryRunService service = new DryRunService(files);
                            return EnvironmentVerdict.of(service.plan(
                                    service.open(DryRunRequest.of(List.of(new InputSource.OnDisk(root)), name)),
                                    whatIf,
                                    null));
                        },
                        accept,
                        failure -> {
                            if (number == pass.get()) {
                                accept.accept(EnvironmentVerdict.refused(
                                        failure instanceof InputException refusal
                                                ? refusal.describe()
                                                : InternalFaultLog.report(failure)));
                            }
                        });
    }
}
