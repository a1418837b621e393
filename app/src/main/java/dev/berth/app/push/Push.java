package dev.berth.app.push;

import dev.berth.app.live.Peers;
import dev.berth.app.live.SnapshotReader;
import dev.berth.engine.cluster.RayNode;
import dev.berth.engine.format.FileResolver;
import dev.berth.engine.source.SourceText;
import dev.berth.engine.source.Words;
import dev.berth.engine.workload.Scenario;
import dev.berth.views.port.ClusterException;
import dev.berth.views.port.Proposal;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.function.Consumer;
import java.util.function.Predicate;
import java.util.function.Supplier;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Applies a prepared push: check, journal, write, wait, and compare with the plan. */
final class Push {
    private final Peers peers;
    private final Journal journal;
    private final String id = Journal.newId(Instant.now());
    private final Supplier<Preparation> prepare;
    private final Preparation shown;

    Push(Peers peers, Journal journal, List<SourceText> files, FileResolver resolver) {
        this.peers = peers;
        this.journal = journal;
        prepare = () -> Preparation.of(peers, files, resolver, id);
        shown = Poll.until(UsageLag.LONGEST, prepare, reading -> !reading.mayLag());
    }

    Proposal proposal() {
        Draft draft = shown.draft();
        List<Proposal.Step> steps = draft.items.stream()
                .map(item -> new Proposal.Step(
                        item.change().title(),
                        FieldPaths.diff(item.change().before(), item.change().after()),
                        item.consequences(),
                        shown.predicted(item)))
                .toList();
        return new Proposal(
                steps,
                draft.notes,
                draft.objections,
                draft.refusals,
                Preparation.isPartial(shown.analysis()),
                this::apply);
    }

    private Proposal.Result apply(Duration wait, Consumer<String> progress) {
        progress.accept("Reading the cluster again");
        Preparation fresh = prepare.get();
        if (!fresh.snapshot().session().equals(shown.snapshot().session())) {
            throw new ClusterException(
                    "This is no longer the cluster that was planned for: it has restarted, or the address leads elsewhere. Nothing was applied.");
        }
        if (!fresh.essence().equals(shown.essence())) {
            throw new ClusterException(
                    "The cluster has changed since the plan was shown, in a way that changes the push or where it lands. Nothing was applied: plan again.");
        }
        List<Change> changes = new ArrayList<>();
        for (Draft.Item item : shown.draft().items) {
            Applier applier = Applier.of(item.change(), peers, wait);
            if (applier.readsByJob()) {
                progress.accept("Saving the present request");
            }
            changes.add(applier.readsByJob() ? item.change().from(applier.current(item.change())) : item.change());
        }
        Journal.Entry entry = journal.write(new Journal.Entry(
                id,
                Instant.now().toString(),
                peers.connection(),
                shown.snapshot().session(),
                changes));
        String failure = null;
        for (int at = 0; at < changes.size() && failure == null; at++) {
            Change change = changes.get(at);
            progress.accept("Applying: " + change.title());
            entry = journal.write(entry.with(at, change.in(Change.State.SENT)));
            try {
                Applier.of(change, peers, wait).write(change, change.before(), change.after());
                entry = journal.write(entry.with(at, change.in(Change.State.APPLIED)));
            } catch (ClusterException failed) {
                failure = failed.getMessage();
                if (failed.isRefusal()) {
                    entry = journal.write(entry.with(at, change.in(Change.State.REFUSED)));
                }
            }
        }
        return compare(entry, failure, wait, progress);
    }

    private Proposal.Result compare(
            Journal.Entry entry, @Nullable String earlierFailure, Duration wait, Consumer<String> progress) {
        String failure = earlierFailure;
        List<Proposal.Line> lines = new ArrayList<>();
        Instant deadline = Instant.now().plus(wait);
        for (int at = 0; at < entry.changes().size(); at++) {
            Change change = entry.changes().get(at);
            Draft.Item item = shown.draft().items.get(at);
            Proposal.Line line = new Proposal.Line(
                    change.title(), change.state().phrase, shown.predicted(item), "not checked", false);
            if (failure == null) {
                progress.accept("Waiting for: " + change.title());
                try {
                    line = observe(change, item, Duration.between(Instant.now(), deadline));
                } catch (ClusterException lost) {
                    failure = lost.getMessage();
                }
            }
            lines.add(line);
        }
        return new Proposal.Result(id, lines, failure);
    }

    private Proposal.Line observe(Change change, Draft.Item item, Duration wait) {
        Supplier<Scenario> live = () -> SnapshotReader.running(peers.dashboard());
        Applier applier = Applier.of(change, peers, wait);
        Applier.Effect effect =
                Poll.until(wait, () -> applier.effect(change, change.after(), live), Applier.Effect::settled);
        Prediction prediction = shown.prediction(item).orElse(null);
        String actual = effect.words();
        boolean asPlanned = effect.succeeded();
        if (prediction != null && !prediction.runs()) {
            asPlanned = false;
        }
        Predicate<RayNode> isNew = node -> shown.analysis().scenario().cluster().nodes().stream()
                .noneMatch(old -> old.id().equals(node.id()));
        if (prediction != null && !effect.nodes().isEmpty()) {
            Map<String, RayNode> byId =
                    live.get().cluster().nodes().stream().collect(Collectors.toMap(RayNode::id, node -> node));
            List<RayNode> nodes = effect.nodes().stream()
                    .flatMap(node -> Stream.ofNullable(byId.get(node)))
                    .toList();
            actual += " on " + Prediction.describe(nodes, isNew);
            asPlanned &= prediction.allows(nodes);
        } else if (prediction != null && !prediction.launches().isEmpty()) {
            Predicate<Map<String, Long>> enough = started -> prediction.launches().entrySet().stream()
                    .allMatch(type -> started.getOrDefault(type.getKey(), 0L) >= type.getValue());
            Map<String, Long> started = Poll.until(
                    wait,
                    () -> live.get().cluster().nodes().stream()
                            .filter(isNew)
                            .collect(Collectors.groupingBy(Prediction::kindOf, TreeMap::new, Collectors.counting())),
                    enough::test);
            actual = started.isEmpty()
                    ? "nothing has launched yet"
                    : "launched "
                            + Words.list(
                                    started.entrySet().stream()
                                            .map(type -> type.getValue() + " " + type.getKey())
                                            .toList(),
                                    4);
            asPlanned &= enough.test(started);
        }
        return new Proposal.Line(change.title(), change.state().phrase, shown.predicted(item), actual, asPlanned);
    }
}
