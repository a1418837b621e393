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
    private final String pushId = PushJournal.newId(Instant.now());
    private final Supplier<PreparedPush> prepare;
    private final PreparedPush shownPush;

    PushExecutor(
            ClusterClients peers,
            PushJournal journal,
            List<SourceText> files,
            FileResolver resolver,
            Map<String, String> variables) {
        this.peers = peers;
        this.journal = journal;
        prepare = () -> PreparedPush.of(peers, files, resolver, variables, pushId);
        shownPush = Poll.until(StaleUsageCheck.MAX_LAG, prepare, reading -> !reading.usageMayBeStale());
    }

    PushProposal proposal() {
        PushDraft draft = shownPush.draft();
        List<PushProposal.Step> steps = Lists.map(draft.changes, item -> {
            List<String> diff =
                    FieldPaths.diff(item.change().before(), item.change().after());
            return new PushProposal.Step(item.change().title(), diff, item.consequences(), shownPush.predicted(item));
        });
        return new PushProposal(steps, draft.notes, draft.objections, draft.refusals, shownPush.partial(), this::apply);
    }

    private PushProposal.Result apply(Duration wait, PushProposal.Progress progress) {
        progress.step("Reading the cluster again");
        PreparedPush fresh = prepare.get();
        if (!fresh.snapshot().session().equals(shownPush.snapshot().session())) {
            throw new ClusterException(
                    "This is no longer the cluster that was planned for: it has restarted, or the address leads elsewhere. Nothing was applied.");
        }
        if (!fresh.comparisonKey().equals(shownPush.comparisonKey())) {
            throw new ClusterException(
                    "The cluster has changed since the plan was shown, in a way that changes the push or where it lands. Nothing was applied: plan again.");
        }
        List<ClusterChange> changes = new ArrayList<>();
        for (PushDraft.DraftedChange item : shownPush.draft().changes) {
            ChangeApplier applier = item.change().target().applier(peers, wait);
            if (applier.readingSubmitsJob()) {
                progress.step("Saving the present request");
            }
            changes.add(applier.readingSubmitsJob() ? item.change().withBefore(applier.readCurrent(item.change())) : item.change());
        }
        String session = shownPush.snapshot().session();
        PushJournal.Entry entry = new PushJournal.Entry(
                pushId,
                Instant.now().toString(),
                peers.connection(),
                session,
                shownPush.snapshot().uid(),
                changes);
        JournaledChangeWriter writes = new JournaledChangeWriter(journal, journal.write(entry));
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
            PushDraft.DraftedChange item = shownPush.draft().changes.get(at);
            lines.add(writes.attempt(() -> observe(change, item, deadline))
                    .orElse(new PushProposal.Line(
                            change.title(), change.state().phrase, shownPush.predicted(item), "not checked", false)));
        }
        return writes.result(lines);
    }

    private PushProposal.Line observe(ClusterChange change, PushDraft.DraftedChange item, Poll.Deadline deadline) {
        Supplier<Scenario> live = () -> SnapshotReader.readRunningScenario(peers.dashboard());
        ChangeApplier applier = change.target().applier(peers, Duration.ZERO);
        ChangeApplier.ObservedEffect effect = deadline.await(
                change, () -> applier.observe(change, change.after(), live), ChangeApplier.ObservedEffect::settled);
        PlacementPrediction prediction = shownPush.prediction(item).orElse(null);
        String actual = effect.description();
        boolean asPlanned = effect.succeeded() && (prediction == null || prediction.runs());
        Predicate<RayNode> isNew = node -> shownPush.analysis().scenario().cluster().nodes().stream()
                .noneMatch(old -> old.id().equals(node.id()));
        if (prediction != null && !effect.nodes().isEmpty()) {
            Map<String, RayNode> byId =
                    live.get().cluster().nodes().stream().collect(Collectors.toMap(RayNode::id, node -> node));
            List<RayNode> nodes = effect.nodes().stream()
                    .flatMap(node -> Stream.ofNullable(byId.get(node)))
                    .toList();
            actual += " on " + PlacementPrediction.describeNodes(nodes, isNew);
            asPlanned &= prediction.matchesSomePlan(nodes);
        } else if (prediction != null && !prediction.launches().isEmpty()) {
            Predicate<Map<String, Long>> enough = started -> prediction.launches().entrySet().stream()
                    .allMatch(type -> started.getOrDefault(type.getKey(), 0L) >= type.getValue());
            Map<String, Long> started = deadline.await(
                    change,
                    () -> live.get().cluster().nodes().stream()
                            .filter(isNew)
                            .collect(Collectors.groupingBy(
                                    PlacementPrediction::nodeTypeOf, TreeMap::new, Collectors.counting())),
                    enough::test);
            actual = started.isEmpty() ? "nothing has launched yet" : "launched " + PlacementPrediction.describeLaunches(started);
            asPlanned &= enough.test(started);
        }
        return new PushProposal.Line(change.title(), change.state().phrase, shownPush.predicted(item), actual, asPlanned);
    }
}
