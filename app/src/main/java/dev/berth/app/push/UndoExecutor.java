package dev.berth.app.push;

import static java.util.Objects.requireNonNull;

import com.fasterxml.jackson.databind.JsonNode;
import dev.berth.app.live.ClusterClients;
import dev.berth.app.live.Json;
import dev.berth.app.live.SnapshotReader;
import dev.berth.engine.workload.Scenario;
import dev.berth.service.live.ClusterException;
import dev.berth.service.live.PushProposal;
import java.time.Duration;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Supplier;
import java.util.stream.IntStream;

/** Plans and takes back a push, the last change first, unless it is another cluster or someone has changed the same fields. */
final class UndoExecutor {
    private static final String NOT_THAT_CLUSTER =
            "This is not the cluster that the push went to: the address leads elsewhere, or the cluster has restarted.";

    private final ClusterClients peers;
    private final PushJournal journal;
    private final PushJournal.Entry entry;
    private final Map<Integer, ChangeApplier.UndoPreview> shownPreviews = new HashMap<>();

    UndoExecutor(ClusterClients peers, PushJournal journal, String id) {
        this.peers = peers;
        this.journal = journal;
        entry = journal.find(id);
    }

    private List<Integer> indicesInEffect() {
        return IntStream.range(0, entry.changes().size())
                .map(at -> entry.changes().size() - 1 - at)
                .filter(at -> entry.changes().get(at).state().mayBeInEffect())
                .boxed()
                .toList();
    }

    PushProposal proposal() {
        List<PushProposal.Step> steps = new ArrayList<>();
        List<String> notes = new ArrayList<>();
        List<String> refusals = new ArrayList<>(PushDraft.readOnlyRefusal(peers.connection()));
        if (indicesInEffect().isEmpty()) {
            notes.add("Nothing of the push " + entry.id() + " is in effect.");
            return new PushProposal(
                    steps,
                    notes,
                    List.of(),
                    refusals,
                    false,
                    (wait, progress) -> new PushProposal.Result(entry.id(), List.of(), null));
        }
        ClusterIdentity standing = ClusterIdentity.of(peers, entry);
        Map<Integer, JsonNode> found = new LinkedHashMap<>();
        for (int at : indicesInEffect()) {
            ClusterChange change = entry.changes().get(at);
            ChangeApplier applier = change.target().applier(peers, Duration.ZERO);
            boolean gone = endedWithRestart(change, standing);
            JsonNode now = change.before();
            if (!gone) {
                now = applier.readingSubmitsJob() ? change.after() : applier.readCurrent(change);
            }
            found.put(at, now);
            if (wasChangedBySomeoneElse(change, now)) {
                refusals.add(describeConflict(change, now));
            }
            String why = gone ? "The cluster has restarted since, and this went with it" : "It is not in effect";
            ChangeApplier.UndoPreview reversal = Json.same(now, change.before())
                    ? ChangeApplier.UndoPreview.of(why + ": there is nothing to change.")
                    : applier.previewUndo(change);
            shownPreviews.put(at, reversal);
        }
        UndoForecast forecast = forecast(standing, found);
        found.forEach((at, now) -> {
            ClusterChange change = entry.changes().get(at);
            List<String> consequences = requireNonNull(shownPreviews.get(at)).consequences();
            steps.add(new PushProposal.Step(
                    change.title(), FieldPaths.diff(now, change.before()), consequences, predicted(at, forecast)));
        });
        notes.addAll(forecast.notes);
        return new PushProposal(
                steps,
                notes,
                List.copyOf(forecast.objections.values()),
                refusals,
                forecast.partial,
                (wait, progress) -> apply(forecast, wait, progress));
    }

    private String predicted(int at, UndoForecast forecast) {
        return forecast.predictions.getOrDefault(
                entry.changes().get(at).title(), requireNonNull(shownPreviews.get(at)).predicted());
    }

    /** @param found by position in the entry, each change's fields as they are now */
    private UndoForecast forecast(ClusterIdentity standing, Map<Integer, JsonNode> found) {
        List<ClusterChange> changes = new ArrayList<>();
        List<PodLoss> losses = new ArrayList<>();
        found.forEach((at, now) -> {
            ClusterChange change = entry.changes().get(at);
            if (!Json.same(now, change.before())) {
                changes.add(change);
                Optional.ofNullable(requireNonNull(shownPreviews.get(at)).podLoss()).ifPresent(losses::add);
            }
        });
        if (changes.isEmpty()) {
            return UndoForecast.none();
        }
        return switch (standing) {
            case SAME, RESTARTED -> UndoForecast.of(peers, changes, losses);
            case FOREIGN ->
                UndoForecast.unplanned(
                        NOT_THAT_CLUSTER
                                + " The objects in Kubernetes are the ones that were pushed to, but what runs on them is unknown.");
            case UNREACHABLE ->
                UndoForecast.unplanned(
                        "Ray's dashboard does not answer, so the undo could not be planned, and may stop running work.");
        };
    }

    /** Throws for what Ray holds on a cluster that may be another: the push may be in effect where it went. */
    private boolean endedWithRestart(ClusterChange change, ClusterIdentity standing) {
        if (standing == ClusterIdentity.SAME || change.target().survivesRayRestart()) {
            return false;
        }
        if (standing != ClusterIdentity.RESTARTED) {
            throw new ClusterException(NOT_THAT_CLUSTER
                    + " Nothing was undone, and the push can still be undone at that cluster's address. If that cluster is gone, forget the push: `berth undo "
                    + entry.id() + " --forget`.");
        }
        return true;
    }

    private static boolean wasChangedBySomeoneElse(ClusterChange change, JsonNode now) {
        return !Json.same(now, change.after()) && !Json.same(now, change.before());
    }

    private static String describeConflict(ClusterChange change, JsonNode now) {
        return "Someone has changed " + change.title() + " since the push, so undoing it would lose their change ("
                + String.join("; ", FieldPaths.diff(change.after(), now)) + ").";
    }

    private PushProposal.Result apply(UndoForecast agreed, Duration wait, PushProposal.Progress progress) {
        if (!journal.find(entry.id()).equals(entry)) {
            throw new ClusterException("Another undo of this push has run meanwhile. Nothing more was undone.");
        }
        progress.step("Reading the cluster again");
        ClusterIdentity standing = ClusterIdentity.of(peers, entry);
        Map<Integer, JsonNode> found = new LinkedHashMap<>();
        for (int at : indicesInEffect()) {
            ClusterChange change = entry.changes().get(at);
            JsonNode now = endedWithRestart(change, standing)
                    ? change.before()
                    : change.target().applier(peers, wait).readCurrent(change);
            if (wasChangedBySomeoneElse(change, now)) {
                throw new ClusterException(describeConflict(change, now) + " Nothing was undone.");
            }
            if (!Json.same(now, change.before())
                    && !change.target().applier(peers, wait).previewUndo(change).equals(shownPreviews.get(at))) {
                throw staleUndo();
            }
            found.put(at, now);
        }
        if (!agreed.objections
                .keySet()
                .containsAll(forecast(standing, found).objections.keySet())) {
            throw staleUndo();
        }
        JournaledChangeWriter writes = new JournaledChangeWriter(journal, entry);
        found.forEach((at, now) -> {
            ClusterChange change = writes.change(at);
            if (Json.same(now, change.before())) {
                writes.attempt(() -> writes.record(at, change.withState(ClusterChange.State.UNDONE)));
            } else {
                Supplier<ClusterChange> write = () -> {
                    progress.step("Undoing: " + change.title());
                    return change.target().applier(peers, wait).write(change, now, change.before());
                };
                writes.send(at, write, ClusterChange.State.UNDONE, change.state());
            }
        });
        Poll.Deadline deadline = new Poll.Deadline(wait, progress);
        List<PushProposal.Line> lines = new ArrayList<>();
        found.forEach((at, now) -> {
            ClusterChange change = writes.change(at);
            ChangeApplier.ObservedEffect effect = writes.attempt(() -> observe(change, now, deadline))
                    .orElse(ChangeApplier.ObservedEffect.failed("not checked"));
            String predicted = predicted(at, agreed);
            lines.add(new PushProposal.Line(
                    change.title(), change.state().phrase, predicted, effect.description(), effect.succeeded()));
        });
        return writes.result(lines);
    }

    private static ClusterException staleUndo() {
        return new ClusterException(
                "The cluster has changed since the undo was shown, and so has what it would do. Nothing was undone: look again.");
    }

    private ChangeApplier.ObservedEffect observe(ClusterChange change, JsonNode found, Poll.Deadline deadline) {
        ChangeApplier applier = change.target().applier(peers, Duration.ZERO);
        Supplier<Scenario> live = () -> SnapshotReader.readRunningScenario(peers.dashboard());
        return Json.same(found, change.before())
                ? ChangeApplier.ObservedEffect.done("there was nothing to change")
                : deadline.await(
                        change, () -> applier.observe(change, change.before(), live), ChangeApplier.ObservedEffect::settled);
    }
}
