package dev.berth.engine.review;

import java.util.List;
import dev.berth.engine.edit.TextDiff;
import java.util.LinkedHashSet;
import java.util.function.Supplier;
import dev.berth.engine.text.Location;
import dev.berth.engine.dryrun.PlanComparison;
import java.util.Set;
import java.util.ArrayList;
import org.jspecify.annotations.Nullable;
import dev.berth.engine.text.SourceText;
import java.util.Map;
import dev.berth.engine.collect.Lists;
import dev.berth.engine.input.InputException;
import java.util.HashMap;
import java.util.stream.Stream;
import java.util.Optional;
import java.util.LinkedHashMap;
import java.util.Comparator;
import dev.berth.engine.dryrun.DryRun;
import static java.util.Objects.requireNonNullElse;
import static java.util.Objects.requireNonNull;

/**
 * Traces each changed setting to the edit that made it, by reading the later side again with one hunk undone. That works
 * through any chart, overlay or program, and gives the scenario from which the edit's effect is computed.
 */
final class CauseSearch {
    /** Limits how often the inputs are read again, since each reading may run Helm. */
    private static final int MOST_READINGS = 60;

    /** Up to this many hunks of a file are tried one by one. More are first undone together, as most change nothing. */
    private static final int FEW_HUNKS = 3;

    /**
     * Changes that belong together.
     *
     * @param hunk the edit that made them; null if no single one did
     * @param undone the later side without them; null if there is no such scenario
     */
    private record Edit(List<Cause.Located> changes, @Nullable FileHunk hunk, @Nullable DryRun undone) {}

    private final DryRun before;
    private final DryRun after;
    private final PlanComparison comparison;
    private final List<ChangedFile> files;
    private final ChangeReview.@Nullable ProjectFile project;
    private final ScenarioSettings earlier;
    private final ScenarioSettings later;
    private final Set<SettingChange> all;
    private final Set<SettingChange> untraced;
    private final List<Edit> edits = new ArrayList<>();

    /** For a setting that no single hunk accounts for, a hunk that has a part in it. */
    private final Map<List<Object>, FileHunk> contributors = new HashMap<>();

    private int readingsLeft = MOST_READINGS;

    CauseSearch(DryRun before, DryRun after, PlanComparison comparison, List<ChangedFile> files, ChangeReview.@Nullable ProjectFile project) {
        this.before = before;
        this.after = after;
        this.comparison = comparison;
        this.files = files;
        this.project = project;
        earlier = new ScenarioSettings(before);
        later = new ScenarioSettings(after);
        all = new LinkedHashSet<>(later.changesSince(earlier));
        untraced = new LinkedHashSet<>(all);
    }

    List<Cause> causes() {
        if (all.isEmpty()) {
            return List.of();
        }
        for (ChangedFile file : Lists.filter(files, ChangedFile::isOnBothSides)) {
            trace(file, Lists.filter(file.hunks(), hunk -> !new FileHunk(file, hunk).isOnlyComment()));
        }
        addUntraced();
        EffectCalculator calculator = new EffectCalculator(after, comparison.after().plan());
        List<Cause> causes = new ArrayList<>();
        for (Edit edit : edits) {
            causes.add(measured(edit, calculator, edits.size() - causes.size() - 1));
        }
        addEffectsAlone(causes, calculator);
        causes.sort(Comparator.comparing(CauseSearch::gravestKind));
        return causes;
    }

    /** Ranks a cause: first what stops work, then other harm, then by the order of the kinds of effect. */
    private static int gravestKind(Cause cause) {
        int kinds = Effect.Kind.values().length;
        return requireNonNullElse(cause.effects(), List.<Effect>of()).stream()
                .mapToInt(effect -> effect.kind().ordinal() + (effect.harms() ? 0 : kinds))
                .min().orElse(2 * kinds);
    }

    private void trace(ChangedFile file, List<TextDiff.Hunk> hunks) {
        if (hunks.size() <= FEW_HUNKS) {
            hunks.forEach(hunk -> traceOne(new FileHunk(file, hunk)));
        } else if (maySearch()) {
            boolean changesNothing = undo(file, hunks).filter(undone -> later.changesSince(new ScenarioSettings(undone)).isEmpty()).isPresent();
            if (!changesNothing) {
                trace(file, hunks.subList(0, hunks.size() / 2));
                trace(file, hunks.subList(hunks.size() / 2, hunks.size()));
            }
        }
    }

    private boolean maySearch() {
        return !untraced.isEmpty() && readingsLeft > 0;
    }

    private void traceOne(FileHunk hunk) {
        DryRun undone = maySearch() ? undo(hunk.file(), List.of(hunk.hunk())).orElse(null) : null;
        if (undone == null) {
            return;
        }
        List<SettingChange> changes = later.changesSince(new ScenarioSettings(undone));
        // Half of a move or of a renaming gives values that neither side has. Its effect would be of no real change.
        if (!changes.isEmpty() && all.containsAll(changes)) {
            changes.forEach(untraced::remove);
            edits.add(new Edit(Lists.map(changes, change -> located(change, hunk)), hunk, undone));
        } else {
            changes.forEach(change -> contributors.putIfAbsent(List.of(change.subject(), change.setting()), hunk));
        }
    }

    private Optional<DryRun> undo(ChangedFile file, List<TextDiff.Hunk> hunks) {
        SourceText text = file.withUndone(hunks);
        return read(() -> project != null && file.equals(project.file()) ? project.reader().apply(text) : after.withEditedTexts(List.of(text)));
    }

    private Optional<DryRun> read(Supplier<DryRun> reader) {
        comparison.after().plan().whatIf().checkCancelled();
        readingsLeft--;
        try {
            return Optional.of(reader.get());
        } catch (InputException needsAnotherHunk) {
            return Optional.empty();
        }
    }

    /** Adds what no single hunk made: the work of a new file, a block that also moved, or a value that several edits decide. */
    private void addUntraced() {
        if (files.isEmpty()) {
            // The texts are the same, so there is only one change, such as another release of Ray.
            edits.add(new Edit(Lists.map(untraced, change -> located(change, null)), null, before));
            return;
        }
        Map<Object, List<Cause.Located>> groups = new LinkedHashMap<>();
        for (SettingChange change : untraced) {
            Cause.Located located = located(change, contributors.get(List.of(change.subject(), change.setting())));
            groups.computeIfAbsent(groupOf(change), added -> new ArrayList<>()).add(located);
        }
        groups.forEach((group, changes) -> {
            Set<Subject> subjects = new LinkedHashSet<>(Lists.map(changes, each -> each.change().subject()));
            // Putting a subject back also undoes the changes of it that were traced, so those are named here too.
            List<Cause.Located> withTraced = new ArrayList<>(changes);
            edits.stream().filter(edit -> edit.hunk != null).flatMap(edit -> edit.changes.stream())
                    .filter(each -> subjects.contains(each.change().subject())).forEach(withTraced::add);
            edits.add(group.equals(ScenarioSettings.ORDER)
                    ? new Edit(changes, null, null)
                    : new Edit(withTraced, null, SubjectRestorer.restore(subjects, before, after).orElse(null)));
        });
    }

    /** Returns a key that is equal for changes which are undone together. */
    private Object groupOf(SettingChange change) {
        if (change.setting().equals(ScenarioSettings.ORDER)) {
            return ScenarioSettings.ORDER;
        }
        // What comes and goes may be one thing under a new name, and undoing half of that would double or drop it.
        boolean mayBeRenamed = change.isWholeSubject() && untraced.stream().anyMatch(other -> other.isWholeSubject()
                && other.subject().kind() == change.subject().kind() && (other.before() == null) != (change.before() == null));
        return mayBeRenamed ? change.subject().kind() : change.subject();
    }

    private Cause.Located located(SettingChange change, @Nullable FileHunk hunk) {
        Location written = later.originOf(change).map(origin -> after.locationInUserFiles(origin.location())).orElse(null);
        if (hunk != null) {
            boolean isExact = written != null && hunk.contains(written) && later.hasOwnLine(change);
            return new Cause.Located(change, isExact ? requireNonNull(written) : hunk.lineOf(change), false);
        }
        return written != null
                ? new Cause.Located(change, written, false)
                : new Cause.Located(change, before.locationInUserFiles(earlier.originOf(change).orElseThrow().location()), true);
    }

    private Cause measured(Edit edit, EffectCalculator calculator, int editsLeft) {
        if (edit.undone == null) {
            return new Cause(edit.changes, null, false, "effect not computed: this cannot be undone by itself");
        }
        if (!calculator.hasPlansLeft()) {
            return new Cause(edit.changes, null, false, "effect not computed: the budget of plans is spent");
        }
        EffectCalculator.Result result;
        try {
            result = calculator.of(edit.undone, editsLeft);
        } catch (InputException pastALimit) {
            return new Cause(edit.changes, null, false, "effect not computed: the plan without it passes one of Berth's limits");
        }
        Stream<String> concerned = Stream.concat(edit.changes.stream().map(each -> each.change().subject().name()), result.effects().stream().map(Effect::about));
        boolean certain = !result.restsOnGuess() && concerned.noneMatch(this::isInDoubt);
        List<String> remarks = new ArrayList<>();
        if (!certain) {
            remarks.add(result.restsOnGuess() ? "not certain: some work is unknown" : "not certain: `berth plan` says why");
        }
        if (!result.triedFailures()) {
            remarks.add("failures not tried: the budget of plans is spent");
        }
        if (edit.changes.stream().map(Cause.Located::change).anyMatch(change -> later.isOutsideRay(change) || earlier.isOutsideRay(change))) {
            remarks.add("what Kubernetes or the cloud makes of this is not checked");
        }
        return new Cause(edit.changes, result.effects(), certain, String.join("; ", remarks));
    }

    private boolean isInDoubt(String workload) {
        return Stream.of(comparison.before(), comparison.after()).anyMatch(side -> side != null && !side.doubtsOf(workload).isEmpty());
    }

    /**
     * Explains the status changes that undoing no single edit takes back. That happens when each of two edits is enough to
     * stop a workload, so each is also tried alone on the earlier side.
     */
    private void addEffectsAlone(List<Cause> causes, EffectCalculator calculator) {
        List<PlanComparison.StatusChange> unexplained = Lists.filter(comparison.workloads(), shift -> shift.before() != null && shift.after() != null
                && causes.stream().flatMap(cause -> Stream.ofNullable(cause.effects()).flatMap(List::stream))
                        .noneMatch(effect -> effect.kind() == Effect.Kind.STATUS && effect.about().equals(shift.name())));
        for (int index = 0; index < edits.size() && !unexplained.isEmpty() && readingsLeft > 0 && calculator.hasPlansLeft(); index++) {
            FileHunk hunk = edits.get(index).hunk;
            Cause cause = causes.get(index);
            DryRun alone = hunk == null ? null : read(() -> before.withEditedTexts(List.of(hunk.file().withOnly(hunk.hunk())))).orElse(null);
            if (alone != null && cause.effects() != null) {
                List<Effect> effects = new ArrayList<>(calculator.ofChangeAlone(alone, unexplained));
                boolean certain = cause.certain() && effects.stream().map(Effect::about).noneMatch(this::isInDoubt);
                effects.addAll(cause.effects());
                causes.set(index, new Cause(cause.changes(), effects, certain, cause.remark()));
            }
        }
    }
}
