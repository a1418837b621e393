package dev.berth.engine.placement;

import static java.util.Objects.requireNonNull;

import dev.berth.engine.workload.Bundle;
import dev.berth.engine.workload.Demand;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.Comparator;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Places tasks and actors as a raylet does: by sums first, and on single devices only at the chosen node. */
public final class TaskAndActorPlacer {
    /** Told of each unit that is placed. */
    @FunctionalInterface
    public interface Sink {
        void placed(int node, int fallback);
    }

    private static final int MOST_DRAWN_FROM = 20;

    private final Fleet fleet;
    private final TieBreaker chance;
    private int spreadCursor;

    public TaskAndActorPlacer(Fleet fleet, TieBreaker chance) {
        this.fleet = fleet;
        this.chance = chance;
    }

    /** Places up to {@code wanted} units, each on the first selector that has an available node. */
    public void place(Demand.Singles demand, int wanted, PlacementTrace trace, Sink sink) {
        Batch batch = new Batch(demand, wanted, trace, sink);
        for (int fallback = 0; fallback < demand.selectors().size() && batch.goesOn(); fallback++) {
            batch.fallback = fallback;
            BitSet candidates = batch.withoutRefusers(fleet.feasible(
                    new Bundle(demand.required(), demand.selectors().get(fallback))));
            switch (demand.policy()) {
                case HYBRID -> leastLoaded(batch, candidates);
                case SPREAD -> inTurn(batch, candidates);
                case ANY_NODE, HEAD -> anywhere(batch, candidates);
            }
            if (!batch.refusers.isEmpty()) {
                // By its sums a node of this selector still has room, so Ray never turns to a fallback.
                break;
            }
        }
        if (batch.left > 0) {
            trace.failed(new Bundle(demand.resources(), demand.selectors().get(0)), batch.refusal);
        }
    }

    /** Places one unit on a node that Serve prefers; false if the node cannot take it. */
    public boolean placeOn(int node, Demand.Singles demand, PlacementTrace trace) {
        FixedPointAmounts asked = fleet.amounts(demand.resources());
        boolean placed = fleet.capacity(node).fits(asked) && fleet.take(node, asked) == null;
        if (placed) {
            trace.chose(NodeChoice.unrivalled(NodeChoice.Basis.BEST_FIT, node));
        }
        return placed;
    }

    private void leastLoaded(Batch batch, BitSet candidates) {
        LeastLoadedNodes rest = new LeastLoadedNodes(fleet, chance, batch.asked, candidates);
        RankedNode best = rest.poll();
        if (best == null) {
            return;
        }
        RankedNode second = rest.peek();
        NodeChoice choice = new NodeChoice(
                NodeChoice.Basis.LEAST_LOADED,
                best.node(),
                fleet.load(best.node()),
                second == null ? -1 : second.node(),
                second == null ? 0 : fleet.load(second.node()));
        // The few best, among which Ray draws, stand in order apart from the rest.
        int drawnFrom = chance.draws() ? Math.min(MOST_DRAWN_FROM, fleet.size() / 5) : 1;
        List<RankedNode> front = new ArrayList<>(List.of(best));
        while (front.size() < drawnFrom && rest.peek() != null) {
            front.add(requireNonNull(rest.poll()));
        }
        while (batch.goesOn() && !front.isEmpty()) {
            RankedNode drawn = front.remove(draw(front));
            if (batch.put(drawn.node(), choice)) {
                rest.offer(drawn);
            }
            RankedNode next = batch.goesOn() ? rest.poll() : null;
            if (next != null) {
                int place = front.size();
                while (place > 0 && next.compareTo(front.get(place - 1)) < 0) {
                    place--;
                }
                front.add(place, next);
            }
        }
    }

    /** Ray draws among the least loaded fifth of the cluster, unless the submitter's node is as good as any. */
    private int draw(List<RankedNode> front) {
        int drawn = front.get(0).rank() < 0 ? 0 : chance.draw(front.size());
        while (front.get(drawn).cost() >= Fleet.GPU_NODE_COST && front.get(0).cost() < Fleet.GPU_NODE_COST) {
            drawn--;
        }
        return drawn;
    }

    private void inTurn(Batch batch, BitSet candidates) {
        RequestFitCache fit = fleet.fit(batch.asked);
        BitSet open = BitSet.valueOf(fit.open(candidates));
        if (spreadCursor == 0 && fleet.size() > 0) {
            spreadCursor = chance.reverses() ? fleet.size() - 1 : chance.draw(fleet.size());
        }
        while (batch.goesOn() && !open.isEmpty()) {
            int after = open.nextSetBit(spreadCursor);
            int node = after >= 0 ? after : open.nextSetBit(0);
            if (fit.hasRoom(node) && batch.put(node, NodeChoice.unrivalled(NodeChoice.Basis.IN_TURN, node))) {
                spreadCursor = node + 1;
            } else {
                open.clear(node);
            }
        }
    }

    /** For what holds nothing, and so always fits. */
    private void anywhere(Batch batch, BitSet candidates) {
        boolean onHead =
                batch.demand.policy() == Demand.Policy.HEAD && fleet.head() >= 0 && candidates.get(fleet.head());
        int node = onHead
                ? fleet.head()
                : candidates.stream()
                        .boxed()
                        .min(Comparator.comparingInt(chance::rank))
                        .orElse(-1);
        NodeChoice choice = NodeChoice.unrivalled(onHead ? NodeChoice.Basis.HEAD : NodeChoice.Basis.ANY_NODE, node);
        while (node >= 0 && batch.goesOn()) {
            batch.put(node, choice);
        }
    }

    private final class Batch {
        final Demand.Singles demand;
        final FixedPointAmounts asked;
        final PlacementTrace trace;
        final Sink sink;

        /** The nodes whose devices refused a unit. Each keeps that unit in its queue, and the next unit goes elsewhere. */
        final BitSet refusers;

        int left;
        int refusedUnits;
        int fallback;
        NodeRejection.@Nullable Fragmented refusal;

        Batch(Demand.Singles demand, int wanted, PlacementTrace trace, Sink sink) {
            this.demand = demand;
            this.trace = trace;
            this.sink = sink;
            asked = fleet.amounts(demand.resources());
            left = wanted;
            refusers = trace.refusers(fleet.releases());
            refusedUnits = refusers.cardinality();
            refusal = refusers.isEmpty() ? null : trace.refusal();
        }

        /** Whether a unit is left that has been sent to no node. */
        boolean goesOn() {
            return left > refusedUnits;
        }

        BitSet withoutRefusers(BitSet nodes) {
            if (refusers.isEmpty()) {
                return nodes;
            }
            BitSet others = (BitSet) nodes.clone();
            others.andNot(refusers);
            return others;
        }

        /** Returns false if the node's devices refuse the unit. */
        boolean put(int node, NodeChoice choice) {
            NodeRejection.Fragmented refused = fleet.take(node, asked);
            if (refused != null) {
                refusal = refusal == null ? refused : refusal;
                refusers.set(node);
                refusedUnits++;
                return false;
            }
            left--;
            trace.chose(choice);
            sink.placed(node, fallback);
            return true;
        }
    }
}
