package dev.berth.app.push;

import static dev.berth.engine.source.Words.code;

import com.fasterxml.jackson.databind.JsonNode;
import dev.berth.app.live.Json;
import dev.berth.app.live.Peers;
import dev.berth.app.live.SnapshotReader;
import dev.berth.engine.workload.Scenario;
import dev.berth.views.port.ClusterException;
import dev.berth.views.port.Proposal;
import java.time.Duration;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Consumer;
import java.util.function.Supplier;
import java.util.stream.IntStream;

/** Takes back a push, the last change first, unless someone has changed the same fields since. */
final class Undo {
    private final Peers peers;
    private final Journal journal;
    private Journal.Entry entry;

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
        List<String> refusals = new ArrayList<>(
                peers.connection().readOnly()
                        ? List.of("The connection " + code(peers.connection().name()) + " is read-only.")
                        : List.of());
        for (int at : inEffect()) {
            Change change = entry.changes().get(at);
            Applier applier = Applier.of(change, peers, Duration.ZERO);
            JsonNode now =
                    isGone(change) ? change.before() : applier.readsByJob() ? change.after() : applier.current(change);
            if (isForeign(change, now)) {
                refusals.add(changedSince(change, now));
            }
            List<String> consequences = Json.same(now, change.before())
                    ? List.of(
                            isGone(change)
                                    ? "The cluster has restarted since, and this went with it: there is nothing to change."
                                    : "It is not in effect: there is nothing to change.")
                    : consequences(change);
            steps.add(new Proposal.Step(
                    change.title(), FieldPaths.diff(now, change.before()), consequences, "as before the push"));
        }
        if (steps.isEmpty()) {
            notes.add("Nothing of the push " + entry.id() + " is in effect.");
        }
        return new Proposal(steps, notes, List.of(), refusals, false, this::apply);
    }

    private static List<String> consequences(Change change) {
        return switch (change.kind()) {
            case WORKER_GROUP ->
                List.of("Pods that started since the push keep the labels and resources that they have.");
            case SERVE ->
                List.of("Its replicas restart; each old one stops first."
                        + (change.target().has("rayservice")
                                        && !change.target()
                                                .path(ServeApplier.FROM_CODE)
                                                .isEmpty()
                                ? " The values that came from its code stay written in `serveConfigV2`: Serve keeps an override that a config merely drops."
                                : ""));
            case REQUEST -> List.of("A short job first checks that the request is still the one that was pushed.");
            case GROUP, SLICE -> List.of("The actors and tasks inside it end.");
            case JOB -> List.of("The job is stopped.");
        };
    }

    /** What Ray itself holds ends with the cluster's run; Kubernetes' objects outlast it, and so may a Serve config. */
    private boolean isGone(Change change) {
        if (change.kind() == Change.Kind.WORKER_GROUP
                || change.target().has("rayservice")
                || peers.dashboard().version().path("session_name").asText().equals(entry.session())) {
            return false;
        }
        if (change.kind() == Change.Kind.SERVE) {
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

    private Proposal.Result apply(Duration wait, Consumer<String> progress) {
        entry = journal.find(entry.id());
        progress.accept("Reading the cluster again");
        Map<Integer, JsonNode> found = new LinkedHashMap<>();
        for (int at : inEffect()) {
            Change change = entry.changes().get(at);
            JsonNode now = isGone(change)
                    ? change.before()
                    : Applier.of(change, peers, wait).current(change);
            if (isForeign(change, now)) {
                throw new ClusterException(changedSince(change, now) + " Nothing was undone.");
            }
            found.put(at, now);
        }
        List<Proposal.Line> lines = new ArrayList<>();
        String failure = null;
        for (Map.Entry<Integer, JsonNode> each : found.entrySet()) {
            Applier.Effect effect = Applier.Effect.failed("not checked");
            try {
                if (failure == null) {
                    effect = reverse(each.getKey(), each.getValue(), wait, progress);
                }
            } catch (ClusterException failed) {
                failure = failed.getMessage();
            }
            Change change = entry.changes().get(each.getKey());
            lines.add(new Proposal.Line(
                    change.title(), change.state().phrase, "as before the push", effect.words(), effect.succeeded()));
        }
        return new Proposal.Result(entry.id(), lines, failure);
    }

    private Applier.Effect reverse(int at, JsonNode now, Duration wait, Consumer<String> progress) {
        Change change = entry.changes().get(at);
        Applier applier = Applier.of(change, peers, wait);
        boolean needed = !Json.same(now, change.before());
        if (needed) {
            progress.accept("Undoing: " + change.title());
            entry = journal.write(entry.with(at, change.in(Change.State.SENT)));
            applier.write(change, now, change.before());
        }
        entry = journal.write(entry.with(at, change.in(Change.State.UNDONE)));
        Supplier<Scenario> live = () -> SnapshotReader.running(peers.dashboard());
        return needed
                ? Poll.until(wait, () -> applier.effect(change, change.before(), live), Applier.Effect::settled)
                : Applier.Effect.done("there was nothing to change");
    }
}
