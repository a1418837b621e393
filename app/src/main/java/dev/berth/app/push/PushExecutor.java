package dev.berth.app.push;

import dev.berth.app.live.ClusterClients;
import dev.berth.app.live.SnapshotReader;
import dev.berth.engine.cluster.RayNode;
import dev.berth.engine.collect.Lists;
import dev.berth.engine.format.document.FileResolver;
import dev.berth.engine.text.SourceText;
import dev.berth.engine.workload.Scenario;
import dev.berth.service.live.ClusterException;
import dev.berth.service.live.PushProposal;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.function.Predicate;
import java.util.function.Supplier;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** Applies a prepared push: check, journal, write, wait, and compare with the plan. */
final class PushExecutor {
    private final ClusterClients peers;
    private final PushJournal journal;
    private final String id = PushJournal.newId(Instant.now());
    private final Supplier<PreparedPush> prepare;
    private final PreparedPush shown;

    PushExecutor(
            ClusterClients peers,
            PushJournal journal,
            List<SourceText> files,
            FileResolver resolver,
            Map<String, String> variables) {
        this.peers = peers;
        this.journal = journal;
        prepare = () -> PreparedPush.of(peers, files, resolver, variables, id);
        shown = Poll.until(UsageLag.LONGEST, prepare, reading -> !reading.mayLag());
    }

    PushProposal proposal() {
        PushDraft draft = shown.draft();
        List<PushProposal.Step> steps = Lists.map(draft.items, item -> {
            List<String> diff =
                    FieldPaths.diff(item.change().before(), item.change().after());
            return new PushProposal.Step(item.change().title(), diff, item.consequences(), shown.predicted(item));
        });
        return new PushProposal(steps, draft.notes, draft.objections, draft.refusals, shown.partial(), this::apply);
    }

    private PushProposal.Result apply(Duration wait, PushProposal.Progress progress) {
        progress.step("Reading the cluster again");
        PreparedPush fresh = prepare.get();
        if (!fresh.snapshot().session().equals(shown.snapshot().session())) {
            throw new ClusterException(
                    "This is no longer the cluster that was planned for: it has restarted, or the address leads elsewhere. Nothing was applied.");
        }
        if (!fresh.essence().equals(shown.essence())) {
            throw new ClusterException(
                    "The cluster has changed since the plan was shown, in a way that changes the push or where it lands. Nothing was applied: plan again.");
        }
        List<ClusterChange> changes = new ArrayList<>();
        for (PushDraft.Item item : shown.draft().items) {
            ChangeApplier applier = item.change().target().applier(peers, wait);
            if (applier.readsByJob()) {
                progress.step("Saving the present request");
            }
            changes.add(applier.readsByJob() ? item.change().from(applier.current(item.change())) : item.change());
        }
        String session = shown.snapshot().session();
        PushJournal.Entry entry = new PushJournal.Entry(
                id,
                Instant.now().toString(),
                peers.connection(),
                session,
                shown.snapshot().uid(),
                changes);
        JournaledWriter writes = new JournaledWriter(journal, journal.write(entry));
        for (int at = 0; at < changes.size(); at++) {
            ClusterChange change = changes.get(at);
            Supplier<ClusterChange> write = () -> {
                progress.step("Applying: " + change.title());
                return change.target().applier(peers, wait).write(change, change.before(), change.after());
            };
            writes.send(at, write, ClusterChange.State.APPLIED, ClusterChange.State.REFUSED);
        }
        Poll.Deadline deadline = new Poll.Deadline(wait, progress);
        List<PushProposal.Line> lines = new ArrayList<>();
        for (int at = 0; at < changes.size(); at++) {
            ClusterChange change = writes.change(at);
            PushDraft.Item item = shown.draft().items.get(at);
            lines.add(writes.attempt(() -> observe(change, item, deadline))
                    .orElse(new PushProposal.Line(
                            change.title(), change.state().phrase, shown.predicted(item), "not checked", false)));
        }
        return writes.result(lines);
    }

    private PushProposal.Line observe(ClusterChange change, PushDraft.Item item, Poll.Deadline deadline) {
        Supplier<Scenario> live = () -> SnapshotReader.running(peers.dashboard());
        ChangeApplier applier = change.target().applier(peers, Duration.ZERO);
        ChangeApplier.Effect effect = deadline.await(
                change, () -> applier.effect(change, change.after(), live), ChangeApplier.Effect::settled);
        PlacementPrediction prediction = shown.prediction(item).orElse(null);
        String actual = effect.words();
        boolean asPlanned = effect.succeeded() && (prediction == null || prediction.runs());
        Predicate<RayNode> isNew = node -> shown.analysis().scenario().cluster().nodes().stream()
                .noneMatch(old -> old.id().equals(node.id()));
        if (prediction != null && !effect.nodes().isEmpty()) {
            Map<String, RayNode> byId =
                    live.get().cluster().nodes().stream().collect(Collectors.toMap(RayNode::id, node -> node));
            List<RayNode> nodes = effect.nodes().stream()
                    .flatMap(node -> Stream.ofNullable(byId.get(node)))
                    .toList();
            actual += " on " + PlacementPrediction.describe(nodes, isNew);
            asPlanned &= prediction.allows(nodes);
        } else if (prediction != null && !prediction.launches().isEmpty()) {
            Predicate<Map<String, Long>> enough = started -> prediction.launches().entrySet().stream()
                    .allMatch(type -> started.getOrDefault(type.getKey(), 0L) >= type.getValue());
            Map<String, Long> started = deadline.await(
                    change,
                    () -> live.get().cluster().nodes().stream()
                            .filter(isNew)
                            .collect(Collectors.groupingBy(
                                    PlacementPrediction::kindOf, TreeMap::new, Collectors.counting())),
                    enough::test);
            actual = started.isEmpty() ? "nothing has launched yet" : "launched " + PlacementPrediction.hosts(started);
            asPlanned &= enough.test(started);
        }
        return new PushProposal.Line(change.title(), change.state().phrase, shown.predicted(item), actual, asPlanned);
    }
}
