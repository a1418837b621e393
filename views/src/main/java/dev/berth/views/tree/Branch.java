package dev.berth.views.tree;

import static java.util.Objects.requireNonNullElse;

import dev.berth.engine.cluster.Cluster;
import dev.berth.engine.cluster.NodeType;
import dev.berth.engine.cluster.RayNode;
import dev.berth.engine.cluster.Slice;
import dev.berth.engine.label.Labels;
import dev.berth.engine.plan.Outcome;
import dev.berth.engine.source.Lists;
import dev.berth.engine.tpu.Topology;
import dev.berth.views.model.NodeCard;
import dev.berth.views.model.Result;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Supplier;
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
        Supplier<List<Branch>> workloads = () -> Lists.map(
                outcomes, each -> new Branch("workload " + each.name(), each.name(), each.tally(), each, List::of));
        return List.of(
                new Branch(CLUSTER, CLUSTER, count(result.cards()), null, () -> types(result)),
                new Branch(WORKLOADS, WORKLOADS, String.valueOf(outcomes.size()), null, workloads));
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
        for (NodeCard card : result.cards()) {
            RayNode node = card.node();
            String group = node.labels().getOrDefault(Labels.NODE_GROUP, node.head() ? "head" : "nodes");
            byType.computeIfAbsent(requireNonNullElse(node.type(), group), name -> new ArrayList<>())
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
