package dev.berth.engine.placement;

import dev.berth.engine.cluster.RayNode;
import dev.berth.engine.cluster.Resources;
import dev.berth.engine.cluster.UnknownFields;
import dev.berth.engine.label.Clause;
import dev.berth.engine.label.LabelIndex;
import dev.berth.engine.label.Labels;
import dev.berth.engine.label.Selector;
import dev.berth.engine.workload.Bundle;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.BitSet;
import java.util.Collection;
import java.util.Collections;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Nodes, numbered in order of arrival, and what is free on each. A trial is undone from a log, never by copying the
 * fleet. Until work ends, resources are only taken, so a node that cannot hold a bundle is not asked again.
 */
public final class Fleet {
    /** Above any load, so that a request without GPUs tries every other node first. */
    static final double GPU_NODE_COST = 2;

    private static final double SPREAD_THRESHOLD = 0.5;

    /** A set of nodes that has been brought up to date with the first {@code seen}. */
    private static final class Known {
        final BitSet nodes = new BitSet();
        int seen;
    }

    private record Saved(int node, NodeCapacity capacity) {}

    private final ResourceIds table = new ResourceIds();
    private final LabelIndex index = new LabelIndex();
    private final Set<String> wantedAccelerators;
    private final List<RayNode> nodes = new ArrayList<>();
    private final List<NodeCapacity> capacities = new ArrayList<>();
    private final Map<String, Integer> numbers = new HashMap<>();
    private final BitSet alive = new BitSet();

    private final Map<String, Integer> aliveByType = new HashMap<>();
    private int workers;
    private final Map<Selector, Known> matches = new HashMap<>();
    private final Map<Bundle, Known> feasible = new HashMap<>();
    private final Map<FixedPointAmounts, RequestFitCache> fits = new HashMap<>();
    private final List<Saved> undoLog = new ArrayList<>();
    private final NodeLoadIndex loads = new NodeLoadIndex();
    private final NodeLoadIndex loadsSparingGpus = new NodeLoadIndex();
    private int releases;
    private int undoneTrials;
    private int openTrials;
    private int head = -1;

    /** @param wantedAccelerators the {@code accelerator_type:} resources that a GPU node of unknown type may have */
    public Fleet(Collection<RayNode> initial, Set<String> wantedAccelerators) {
        this.wantedAccelerators = wantedAccelerators;
        initial.forEach(this::add);
    }

    public void add(RayNode node) {
        Resources totals = node.resources();
        if (node.unknown().hasLabel(Labels.ACCELERATOR_TYPE) && totals.get(Resources.GPU) > 0) {
            for (String name : wantedAccelerators) {
                totals = totals.withDefault(name, 1);
            }
        }
        NodeCapacity capacity = new NodeCapacity(table.amounts(totals));
        for (String name : (node.unknown().has(UnknownFields.AVAILABLE) ? node.resources() : node.available())
                .amounts()
                .keySet()) {
            capacity.setFree(table.id(name), Resources.fixed(node.free(name)));
        }
        add(node, capacity);
    }

    private void add(RayNode node, NodeCapacity capacity) {
        int number = nodes.size();
        nodes.add(node);
        capacities.add(capacity);
        numbers.put(node.id(), number);
        index.add(node.labels(), node.unknown().labelKeys());
        alive.set(number);
        count(node, 1);

        head = node.head() && head < 0 ? number : head;

        refreshScores(number);
    }

    private void count(RayNode node, int change) {
        workers += node.head() ? 0 : change;
        if (node.type() != null) {
            aliveByType.merge(node.type(), change, Integer::sum);
        }
    }

    public int aliveOfType(String type) {
        return aliveByType.getOrDefault(type, 0);
    }

    /** The nodes that are alive, without the head. */
    public int workers() {
        return workers;
    }

    /** Those of one type, which is what its limits count. */
    public int workers(String type) {
        return aliveOfType(type) - (head >= 0 && type.equals(node(head).type()) ? 1 : 0);
    }

    public void remove(int node) {
        alive.clear(node);
        count(node(node), -1);
        Stream.of(matches, feasible).forEach(cache -> cache.values().forEach(known -> known.nodes.clear(node)));
    }

    /** The same nodes under the same numbers, with nothing running. */
    public Fleet emptied() {
        Fleet empty = new Fleet(List.of(), wantedAccelerators);
        for (RayNode node : nodes) {
            empty.add(new RayNode(
                    node.id(),
                    node.name(),
                    node.type(),
                    node.head(),
                    node.resources(),
                    Resources.NONE,
                    node.labels(),
                    0,
                    node.unknown().without(List.of(UnknownFields.AVAILABLE)),
                    node.origin()));
        }
        IntStream.range(0, size()).filter(node -> !alive.get(node)).forEach(empty::remove);
        return empty;
    }

    public int size() {
        return nodes.size();
    }

    public RayNode node(int number) {
        return nodes.get(number);
    }

    public List<RayNode> nodes() {
        return Collections.unmodifiableList(nodes);
    }

    public List<RayNode> nodes(BitSet numbered) {
        return numbered.stream().mapToObj(nodes::get).toList();
    }
    /** The number of the node with this id; -1 if there is none. */
    public int number(@Nullable String id) {
        return numbers.getOrDefault(id, -1);
    }

    /** The nodes that are not terminated, in a set of the caller's own. */
    public BitSet alive() {
        return (BitSet) alive.clone();
    }

    public boolean isAlive(int node) {
        return alive.get(node);
    }

    public NodeCapacity capacity(int node) {
        return capacities.get(node);
    }

    public CapacitySnapshot capacitySnapshot() {
        return new CapacitySnapshot(table, capacities);
    }

    public FixedPointAmounts amounts(Resources resources) {
        return table.amounts(resources);
    }

    public NodeCapacity emptyCapacity(Resources totals) {
        return new NodeCapacity(table.amounts(totals));
    }

    public double free(int node, String resource) {
        return (double) capacity(node).free(table.id(resource)) / Resources.UNIT;
    }

    /** What is left of each partly used device; the rest of what is free is whole devices. */
    public List<Double> partlyFree(int node, String resource) {
        return Arrays.stream(capacity(node).shares(table.id(resource)))
                .mapToObj(Fleet::real)
                .toList();
    }

    public Set<String> labelKeys() {
        return index.keys();
    }

    public Map<String, Integer> labelValues(String key) {
        return index.values(key, alive);
    }

    int head() {
        return head;
    }

    NodeLoadIndex loads(boolean sparingGpus) {
        return sparingGpus ? loadsSparingGpus : loads;
    }

    /** How often ended work has given room back. */
    int releases() {
        return releases;
    }

    int undoneTrials() {
        return undoneTrials;
    }

    /** Whether something is taken that a trial may give back. */
    boolean isOnTrial() {
        return !undoLog.isEmpty();
    }

    double load(int node) {
        return loads.of(node);
    }

    /** The nodes that match. The set is shared: do not change it. */
    public BitSet matching(Selector selector) {
        Known known = matches.computeIfAbsent(selector, key -> new Known());
        if (known.seen < size()) {
            known.nodes.or(alive);
            selector.clauses().forEach(clause -> known.nodes.and(index.matching(clause)));
            known.seen = size();
        }
        return known.nodes;
    }

    /** The nodes that pass one clause, in a set of the caller's own. */
    public BitSet matching(Clause clause) {
        BitSet passing = index.matching(clause);
        passing.and(alive);
        return passing;
    }

    /** The nodes that match and could hold the bundle when empty. The set is shared: do not change it. */
    public BitSet feasible(Bundle bundle) {
        Known known = feasible.computeIfAbsent(bundle, key -> new Known());
        if (known.seen < size()) {
            known.nodes.or(matching(bundle.selector()));
            fit(amounts(bundle.resources())).keepLargeEnough(known.nodes);
            known.seen = size();
        }
        return known.nodes;
    }

    RequestFitCache fit(FixedPointAmounts asked) {
        return fits.computeIfAbsent(asked, key -> new RequestFitCache(this, key));
    }

    /** The first check that a node fails, made with the comparisons that placement itself uses. */
    public Optional<NodeRejection> check(int node, Bundle bundle) {
        for (Clause clause : bundle.selector().clauses()) {
            if (!node(node).passes(clause)) {
                return Optional.of(
                        new NodeRejection.WrongLabel(clause, node(node).labels().get(clause.key())));
            }
        }
        FixedPointAmounts asked = amounts(bundle.resources());
        NodeCapacity capacity = capacity(node);
        int at = capacity.firstAboveTotal(asked);
        if (at >= 0) {
            return Optional.of(new NodeRejection.TooSmall(
                    table.name(asked.ids[at]), real(asked.fixed[at]), real(capacity.total(asked.ids[at]))));
        }
        at = capacity.firstNotFree(asked);
        if (at >= 0) {
            return Optional.of(new NodeRejection.Busy(
                    table.name(asked.ids[at]), real(asked.fixed[at]), real(capacity.free(asked.ids[at]))));
        }
        return Optional.ofNullable(fragmentation(node, asked));
    }

    private NodeRejection.@Nullable Fragmented fragmentation(int node, FixedPointAmounts asked) {
        NodeCapacity capacity = capacity(node);
        int at = capacity.firstFragmented(asked);
        if (at < 0) {
            return null;
        }
        int id = asked.ids[at];
        return new NodeRejection.Fragmented(
                node(node).id(),
                table.name(id),
                real(asked.fixed[at]),
                capacity.wholeDevices(id),
                Arrays.stream(capacity.shares(id)).mapToObj(Fleet::real).toList());
    }

    /** Takes amounts whose sums fit, unless the node's single devices refuse them. */
    public NodeRejection.@Nullable Fragmented take(int node, FixedPointAmounts asked) {
        NodeRejection.Fragmented refusal = fragmentation(node, asked);
        if (refusal == null) {
            if (openTrials > 0) {
                undoLog.add(new Saved(node, capacity(node).copy()));
            }
            capacity(node).take(asked);
            refreshScores(node);
        }
        return refusal;
    }

    /** Frees what ended work held. */
    public void release(int node, Resources held) {
        capacity(node).release(amounts(held));
        refreshScores(node);
        releases++;
    }

    /** Starts a trial, to be ended with the mark that this returns. Trials nest. */
    public int beginTrial() {
        openTrials++;
        return undoLog.size();
    }

    public void keepTrial() {
        if (--openTrials == 0) {
            undoLog.clear();
        }
    }

    public void undoTrial(int mark) {
        while (undoLog.size() > mark) {
            Saved saved = undoLog.remove(undoLog.size() - 1);
            capacities.set(saved.node, saved.capacity);
            refreshScores(saved.node);
        }
        openTrials--;
        undoneTrials++;
    }

    private void refreshScores(int node) {

        double load = capacity(node).load();
        loads.set(node, load < SPREAD_THRESHOLD ? 0 : load);
        loadsSparingGpus.set(node, loads.of(node) + (capacity(node).hasGpu() ? GPU_NODE_COST : 0));
    }

    private static double real(long fixed) {
        return (double) fixed / Resources.UNIT;
    }
}
