package dev.berth.views.tree;

import static java.util.Objects.requireNonNullElse;

import dev.berth.engine.cluster.Cluster;
import dev.berth.engine.cluster.NodeType;
import dev.berth.engine.cluster.Slice;
import dev.berth.engine.label.Labels;
import dev.berth.engine.plan.Outcome;
import dev.berth.engine.tpu.Topology;
import dev.berth.views.model.NodeCard;
import dev.berth.views.model.Result;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Supplier;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * An entry of the tree.
 *
 * @param subject a {@link NodeType}, {@link Slice}, {@link NodeCard} or {@link Outcome}; null for a heading, or nodes of no known type
 */
record Branch(
        String key, String title, String detail, @Nullable Object subject, Supplier<List<Branch>> children) {
    static final String CLUSTER = "Cluster";
    static final String WORKLOADS = "Workloads";

    static List<Branch> of(Result result) {
        List<Outcome> outcomes = result.plan().outcomes();
        return List.of(
                new Branch(CLUSTER, CLUSTER, count(result.cards()), null, () -> types(result)),
                new Branch(
                        WORKLOADS,
                        WORKLOADS,
                        String.valueOf(outcomes.size()),
                        null,
                        () -> outcomes.stream()
                                .map(outcome -> new Branch(
                                        "workload " + outcome.name(),
                                        outcome.name(),
                                        outcome.tally(),
                                        outcome,
                                        List::of))
                                .toList()));
    }

    boolean isLeaf() {
        return subject instanceof NodeCard
                || subject instanceof Outcome
                || (subject instanceof NodeType && detail.equals("0"));
    }

    private static List<Branch> types(Result result) {
        Cluster cluster = result.analysis().scenario().cluster();
        Map<String, List<NodeCard>> byType = new LinkedHashMap<>();
        cluster.types().forEach(type -> byType.put(type.name(), new ArrayList<>()));
        result.cards()
                .forEach(card -> byType.computeIfAbsent(
                                requireNonNullElse(
                                        card.node().type(),
                                        card.node()
                                                .labels()
                                                .getOrDefault(
                                                        Labels.NODE_GROUP,
                                                        card.node().head() ? "head" : "nodes")),
                                name -> new ArrayList<>())
                        .add(card));
        return byType.entrySet().stream()
                .map(entry -> new Branch(
                        "type " + entry.getKey(),
                        entry.getKey(),
                        count(entry.getValue()),
                        cluster.type(entry.getKey()).orElse(null),
                        () -> members(result, entry.getValue())))
                .toList();
    }

    private static List<Branch> members(Result result, List<NodeCard> cards) {
        Stream<Branch> slices = Slice.among(cards.stream().map(NodeCard::node).toList()).stream()
                .map(slice -> new Branch(
                        "slice " + slice.name(),
                        slice.name(),
                        slice.isWhole()
                                ? slice.topology().map(Topology::toString).orElse("")
                                : "broken",
                        slice,
                        () -> slice.hosts().stream()
                                .map(host -> node(result.card(host.id()).orElseThrow()))
                                .toList()));
        return Stream.concat(
                        slices,
                        cards.stream()
                                .filter(card -> card.node().slice() == null)
                                .map(Branch::node))
                .toList();
    }

    private static Branch node(NodeCard card) {
        return new Branch(
                "node " + card.node().id(),
                card.node().shortName(),
                card.state() == NodeCard.State.RUNNING ? card.usage(card.resource()) : card.state().phrase,
                card,
                List::of);
    }

    private static String count(List<NodeCard> cards) {
        long launched = cards.stream()
                .filter(card -> card.state() == NodeCard.State.LAUNCHED)
                .count();
        return (cards.size() - launched) + (launched > 0 ? " +" + launched + " new" : "");
    }
}
