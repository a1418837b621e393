package dev.berth.views.tree;

import static java.util.Objects.requireNonNullElse;

import dev.berth.engine.cluster.Cluster;
import dev.berth.engine.cluster.NodeType;
import dev.berth.engine.cluster.Slice;
import dev.berth.engine.dryrun.LiveState;
import dev.berth.engine.plan.Outcome;
import dev.berth.engine.plan.Status;
import dev.berth.engine.source.Lists;
import dev.berth.engine.source.Words;
import dev.berth.engine.tpu.Topology;
import dev.berth.engine.workload.ServeDeployment;
import dev.berth.engine.workload.Workload;
import dev.berth.views.model.NodeCard;
import dev.berth.views.model.Result;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/**
 * An entry of the tree.
 *
 * @param subject a {@link NodeType}, {@link Slice}, {@link NodeCard}, {@link Job} or {@link Outcome}; null for a heading, or nodes of no known type
 */
record Branch(
        String key, String title, String detail, @Nullable Object subject, Supplier<List<Branch>> children) {
    static final String CLUSTER = "Cluster";
    static final String WORKLOADS = "Workloads";
    static final String JOB = "job ";

    /** A job, a Serve application or the drafts, with the worst status of its work. */
    record Job(Status status) {}

    /** Work as it is on the cluster, where the plan shows a draft in its place. */
    record LiveWork(String plannedName, Status status) {}

    static List<Branch> of(Result result) {
        List<Outcome> outcomes = result.plan().outcomes();
        Supplier<List<Branch>> workloads = () -> outcomes.stream()
                        .anyMatch(each -> each.workload().live()
                                || result.liveBehind(each).isPresent())
                ? jobs(result)
                : Lists.map(outcomes, each -> workload(each, each.name(), each.tally()));
        return List.of(
                new Branch(CLUSTER, CLUSTER, count(result.cards()), null, () -> types(result)),
                new Branch(WORKLOADS, WORKLOADS, String.valueOf(outcomes.size()), null, workloads));
    }

    private static Branch workload(Outcome outcome, String title, String detail) {
        return new Branch("workload " + outcome.name(), title, detail, outcome, List::of);
    }

    /** Drafts first, then each job and Serve application as it is on the cluster, those that wait before the others. */
    private static List<Branch> jobs(Result result) {
        List<Entry> entries = new ArrayList<>();
        for (Outcome planned : result.plan().outcomes()) {
            Optional<Outcome> live = result.liveBehind(planned);
            live.ifPresent(now -> entries.add(new Entry(planned, now)));
            if (live.isEmpty() || !planned.workload().live()) {
                entries.add(new Entry(planned, planned));
            }
        }
        entries.sort(Comparator.<Entry, Boolean>comparing(each -> each.work().live())
                .thenComparing(each -> !each.work().isPending()));
        Map<String, List<Entry>> byJob = new LinkedHashMap<>();
        entries.forEach(each -> byJob.computeIfAbsent(heading(each.work()), name -> new ArrayList<>())
                .add(each));
        return Lists.map(byJob.entrySet(), job -> job(job.getKey(), job.getValue(), result.cluster()));
    }

    /** A workload of the plan, with the outcome that the tree shows for it. */
    private record Entry(Outcome planned, Outcome shown) {
        Workload work() {
            return shown.workload();
        }

        Branch branch(Cluster cluster) {
            return shown.equals(planned)
                    ? workload(planned, work().nameInJob(), detail(planned, cluster))
                    : new Branch(
                            "live " + planned.name(),
                            work().nameInJob(),
                            LiveState.describe(shown),
                            new LiveWork(planned.name(), shown.status()),
                            List::of);
        }
    }

    private static Branch job(String heading, List<Entry> entries, Cluster cluster) {
        Workload first = entries.get(0).work();
        Status worst = entries.stream()
                .map(each -> each.shown.status())
                .max(Comparator.naturalOrder())
                .orElseThrow();
        return new Branch(
                JOB + heading,
                heading,
                first.live() ? requireNonNullElse(first.tenure().submitter(), "") : "not on the cluster",
                new Job(worst),
                () -> Lists.map(entries, each -> each.branch(cluster)));
    }

    /** The age comes before the count, since the tree is narrow. */
    private static String detail(Outcome outcome, Cluster cluster) {
        Workload work = outcome.workload();
        String state = work.live()
                ? work.tenure().age(cluster, Words::briefly)
                : work.replaces() == null ? "" : "replaces live work";
        return state.isEmpty() ? outcome.tally() : state + " · " + outcome.tally();
    }

    private static String heading(Workload work) {
        if (!work.live()) {
            return "Drafts";
        }
        return work.spec() instanceof ServeDeployment deployment
                ? "Serve: " + requireNonNullElse(deployment.application(), "default")
                : requireNonNullElse(work.job(), "Other live work");
    }

    boolean isLeaf() {
        return subject instanceof NodeCard
                || subject instanceof Outcome
                || subject instanceof LiveWork
                || (subject instanceof NodeType && detail.equals("0"));
    }

    private static List<Branch> types(Result result) {
        Cluster cluster = result.cluster();
        Map<String, List<NodeCard>> byType = new LinkedHashMap<>();
        cluster.types().forEach(type -> byType.put(type.name(), new ArrayList<>()));
        for (NodeCard card : result.cards()) {
            byType.computeIfAbsent(card.node().group(), name -> new ArrayList<>())
                    .add(card);
        }
        List<Branch> types = new ArrayList<>();
        byType.forEach((name, cards) -> types.add(new Branch(
                "type " + name, name, count(cards), cluster.type(name).orElse(null), () -> members(result, cards))));
        return types;
    }

    private static List<Branch> members(Result result, List<NodeCard> cards) {
        List<Branch> members = new ArrayList<>();
        for (Slice slice : Slice.among(Lists.map(cards, NodeCard::node))) {
            String detail =
                    slice.isWhole() ? slice.topology().map(Topology::toString).orElse("") : "broken";
            Supplier<List<Branch>> hosts = () ->
                    Lists.map(slice.hosts(), host -> node(result.card(host.id()).orElseThrow()));
            members.add(new Branch("slice " + slice.name(), slice.name(), detail, slice, hosts));
        }
        cards.stream().filter(card -> card.node().slice() == null).forEach(card -> members.add(node(card)));
        return members;
    }

    private static Branch node(NodeCard card) {
        String detail = card.state() == NodeCard.State.RUNNING ? card.usage(card.resource()) : card.state().phrase;
        return new Branch("node " + card.node().id(), card.node().shortName(), detail, card, List::of);
    }

    private static String count(List<NodeCard> cards) {
        long launched = cards.stream()
                .filter(card -> card.state() == NodeCard.State.LAUNCHED)
                .count();
        return (cards.size() - launched) + (launched > 0 ? " +" + launched + " new" : "");
    }
}
