package dev.berth.app.push;

import static java.util.Objects.requireNonNull;

import com.fasterxml.jackson.databind.JsonNode;
import dev.berth.app.live.Json;
import dev.berth.app.live.Peers;
import dev.berth.app.live.SnapshotReader;
import dev.berth.engine.workload.Scenario;
import dev.berth.port.ClusterException;
import dev.berth.port.Proposal;
import java.time.Duration;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Supplier;
import java.util.stream.IntStream;

/** Takes back a push, the last change first, unless someone has changed the same fields since. */
final class Undo {
    private final Peers peers;
    private final Journal journal;
    private final Journal.Entry entry;
    private final Map<Integer, Applier.Reversal> shown = new HashMap<>();

    Undo(Peers peers, Journal journal, String id) {
        this.peers = peers;
        this.journal = journal;
        entry = journal.find(id);
    }

    private List<Integer> inEffect() {
        return IntStream.range(0, entry.changes().size())
                .map(at -> entry.changes().size() - 1 - at)
                .filter(at -> entry.changes().get(at).state().mayBeInEffect())
                .boxed()
                .toList();
    }

    Proposal proposal() {
        List<Proposal.Step> steps = new ArrayList<>();
        List<String> notes = new ArrayList<>();
        List<String> refusals = new ArrayList<>(Draft.readOnly(peers.connection()));
        for (int at : inEffect()) {
            Change change = entry.changes().get(at);
            Applier applier = change.target().applier(peers, Duration.ZERO);
            boolean gone = isGone(change);
            JsonNode now = gone ? change.before() : applier.readsByJob() ? change.after() : applier.current(change);
            if (isForeign(change, now)) {
                refusals.add(changedSince(change, now));
            }
            String why = gone ? "The cluster has restarted since, and this went with it" : "It is not in effect";
            Applier.Reversal reversal = Json.same(now, change.before())
                    ? Applier.Reversal.of(why + ": there is nothing to change.")
                    : applier.reversal(change);
            shown.put(at, reversal);
            Optional.ofNullable(reversal.loss()).flatMap(this::workAtRisk).ifPresent(notes::add);
            List<String> diff = FieldPaths.diff(now, change.before());
            steps.add(new Proposal.Step(change.title(), diff, reversal.consequences(), reversal.predicted()));
        }
        if (steps.isEmpty()) {
            notes.add("Nothing of the push " + entry.id() + " is in effect.");
        }
        return new Proposal(steps, notes, List.of(), refusals, false, this::apply);
    }

    /** An undo must work while Ray's dashboard is down, which the push may have caused. */
    private Optional<String> workAtRisk(PodLoss loss) {
        try {
            return loss.all() || loss.pods() > 0
                    ? loss.warning(loss.running(SnapshotReader.running(peers.dashboard())))
                    : Optional.empty();
        } catch (ClusterException unread) {
            return Optional.of("Ray did not say what runs on the pods that go: " + unread.getMessage());
        }
    }

    /** What Ray itself holds ends with the cluster's run; Kubernetes' objects outlast it, and so may a Serve config. */
    private boolean isGone(Change change) {
        if (change.target() instanceof Target.WorkerGroup
                || (change.target() instanceof Target.Serve serve && serve.rayservice() != null)
                || peers.dashboard().version().path("session_name").asText().equals(entry.session())) {
            return false;
        }
        if (change.target() instanceof Target.Serve) {
            throw new ClusterException(
                    "This is not the cluster that the push went to: it has restarted, or the address leads elsewhere. Nothing was undone.");
        }
        return true;
    }

    private static boolean isForeign(Change change, JsonNode now) {
        return !Json.same(now, change.after()) && !Json.same(now, change.before());
    }

    private static String changedSince(Change change, JsonNode now) {
        return "Someone has changed " + change.title() + " since the push, so undoing it would lose their change ("
                + String.join("; ", FieldPaths.diff(change.after(), now)) + ").";
    }

    private Proposal.Result apply(Duration wait, Proposal.Progress progress) {
        if (!journal.find(entry.id()).equals(entry)) {
            throw new ClusterException("Another undo of this push has run meanwhile. Nothing more was undone.");
        }
        progress.step("Reading the cluster again");
        Map<Integer, JsonNode> found = new LinkedHashMap<>();
        for (int at : inEffect()) {
            Change change = entry.changes().get(at);
            JsonNode now = isGone(change)
                    ? change.before()
                    : change.target().applier(peers, wait).current(change);
            if (isForeign(change, now)) {
                throw new ClusterException(changedSince(change, now) + " Nothing was undone.");
            }
            if (!Json.same(now, change.before())
                    && !change.target().applier(peers, wait).reversal(change).equals(shown.get(at))) {
                throw new ClusterException(
                        "The cluster has changed since the undo was shown, and so has what it would do. Nothing was undone: look again.");
            }
            found.put(at, now);
        }
        Writes writes = new Writes(journal, entry);
        found.forEach((at, now) -> {
            Change change = writes.change(at);
            if (Json.same(now, change.before())) {
                writes.attempt(() -> writes.record(at, change.in(Change.State.UNDONE)));
            } else {
                Supplier<Change> write = () -> {
                    progress.step("Undoing: " + change.title());
                    return change.target().applier(peers, wait).write(change, now, change.before());
                };
                writes.send(at, write, Change.State.UNDONE, change.state());
            }
        });
        Poll.Deadline deadline = new Poll.Deadline(wait, progress);
        List<Proposal.Line> lines = new ArrayList<>();
        found.forEach((at, now) -> {
            Change change = writes.change(at);
            Applier.Effect effect =
                    writes.attempt(() -> observe(change, now, deadline)).orElse(Applier.Effect.failed("not checked"));
            String predicted = requireNonNull(shown.get(at)).predicted();
            lines.add(new Proposal.Line(
                    change.title(), change.state().phrase, predicted, effect.words(), effect.succeeded()));
        });
        return writes.result(lines);
    }

    private Applier.Effect observe(Change change, JsonNode found, Poll.Deadline deadline) {
        Applier applier = change.target().applier(peers, Duration.ZERO);
        Supplier<Scenario> live = () -> SnapshotReader.running(peers.dashboard());
        return Json.same(found, change.before())
                ? Applier.Effect.done("there was nothing to change")
                : deadline.await(change, () -> applier.effect(change, change.before(), live), Applier.Effect::settled);
    }
}
