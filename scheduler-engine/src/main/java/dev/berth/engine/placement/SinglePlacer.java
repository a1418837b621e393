package dev.berth.engine.placement;

import dev.berth.engine.placement.Ranking.Ranked;
import dev.berth.engine.workload.Bundle;
import dev.berth.engine.workload.Demand;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.Collections;
import java.util.Comparator;
import java.util.List;
import java.util.PriorityQueue;
import java.util.function.IntUnaryOperator;
import org.jspecify.annotations.Nullable;

/** Places tasks and actors as a raylet does: by sums first, and on single devices only at the chosen node. */
public final class SinglePlacer {
    /** Told of each unit that is placed. */
    @FunctionalInterface
    public interface Sink {
        void placed(int node, int fallback);
    }

    private static final int MOST_DRAWN_FROM = 20;

    private final Fleet fleet;
    private final Chance chance;
    private int spreadCursor;

    public SinglePlacer(Fleet fleet, Chance chance) {
        this.fleet = fleet;
        this.chance = chance;
    }

    /** Places up to {@code wanted} units, each on the first selector that has an available node. */
    public void place(Demand.Singles demand, int wanted, Trace trace, Sink sink) {
        Batch batch = new Batch(demand, wanted, trace, sink);
        for (int fallback = 0; fallback < demand.selectors().size() && batch.goesOn(); fallback++) {
            batch.fallback = fallback;
            BitSet candidates = fleet.feasible(
                    new Bundle(demand.required(), demand.selectors().get(fallback)));
            switch (demand.policy()) {
                case HYBRID -> leastLoaded(batch, candidates);
                case SPREAD -> inTurn(batch, candidates);
                case ANY_NODE, HEAD -> anywhere(batch, candidates);
            }
        }
        if (batch.left > 0) {
            trace.failed(new Bundle(demand.resources(), demand.selectors().get(0)), batch.refusal);
        }
    }

    /** Places one unit on a node that Serve prefers; false if the node cannot take it. */
    public boolean placeOn(int node, Demand.Singles demand, Trace trace) {
        Amounts asked = fleet.amounts(demand.resources());
        boolean placed = fleet.capacity(node).fits(asked) && fleet.take(node, asked) == null;
        if (placed) {
            trace.chose(Choice.unrivalled(Choice.Basis.BEST_FIT, node));
        }
        return placed;
    }

    private void leastLoaded(Batch batch, BitSet candidates) {
        Loads loads = fleet.loads(!batch.asked.asksGpu());
        // Work is taken to be submitted from the head, which wins any tie.
        IntUnaryOperator rank = node -> node == fleet.head() ? -1 : chance.rank(node);
        int drawnFrom = Math.max(1, Math.min(MOST_DRAWN_FROM, fleet.size() / 5));
        // A unit reaches at most one more node, so no others can matter.
        List<Ranked> best =
                new Ranking(fleet.fit(batch.asked), candidates, batch.left + drawnFrom, rank).leastLoaded(loads);
        if (best.isEmpty()) {
            return;
        }
        Ranked second = best.size() > 1 ? best.get(1) : null;
        Choice choice = new Choice(
                Choice.Basis.LEAST_LOADED,
                best.get(0).node(),
                fleet.load(best.get(0).node()),
                second == null ? -1 : second.node(),
                second == null ? 0 : fleet.load(second.node()));
        // The few best, among which Ray draws, stand in order apart from the rest.
        List<Ranked> front = new ArrayList<>(best.subList(0, Math.min(drawnFrom, best.size())));
        PriorityQueue<Ranked> rest = new PriorityQueue<>(best.subList(front.size(), best.size()));
        while (batch.goesOn() && !front.isEmpty()) {
            Ranked next = front.remove(draw(front));
            batch.put(next.node(), choice);
            if (fleet.capacity(next.node()).fits(batch.asked)) {
                rest.add(new Ranked(next.node(), loads.of(next.node()), next.rank()));
            }
            if (!rest.isEmpty()) {
                int place = Collections.binarySearch(front, rest.element());
                front.add(place < 0 ? -place - 1 : place, rest.remove());
            }
        }
    }

    /** Ray draws among the least loaded fifth of the cluster, unless the submitter's node is as good as any. */
    private int draw(List<Ranked> front) {
        int drawn = front.get(0).rank() < 0 ? 0 : chance.draw(front.size());
        while (front.get(drawn).cost() >= Fleet.GPU_NODE_COST && front.get(0).cost() < Fleet.GPU_NODE_COST) {
            drawn--;
        }
        return drawn;
    }

    private void inTurn(Batch batch, BitSet candidates) {
        Fit fit = fleet.fit(batch.asked);
        BitSet open = BitSet.valueOf(fit.open(candidates));
        if (spreadCursor == 0 && fleet.size() > 0) {
            spreadCursor = chance.reverses() ? fleet.size() - 1 : chance.draw(fleet.size());
        }
        while (batch.goesOn() && !open.isEmpty()) {
            int after = open.nextSetBit(spreadCursor);
            int node = after >= 0 ? after : open.nextSetBit(0);
            if (fit.hasRoom(node)) {
                batch.put(node, Choice.unrivalled(Choice.Basis.IN_TURN, node));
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
        Choice choice = Choice.unrivalled(onHead ? Choice.Basis.HEAD : Choice.Basis.ANY_NODE, node);
        while (node >= 0 && batch.goesOn()) {
            batch.put(node, choice);
        }
    }

    private final class Batch {
        final Demand.Singles demand;
        final Amounts asked;
        final Trace trace;
        final Sink sink;
        int left;
        int fallback;
        Rejection.@Nullable Fragmented refusal;

        Batch(Demand.Singles demand, int wanted, Trace trace, Sink sink) {
            this.demand = demand;
            this.trace = trace;
            this.sink = sink;
            asked = fleet.amounts(demand.resources());
            left = wanted;
        }

        /** A request that devices refuse stays at that node: it tries no other node and no fallback. */
        boolean goesOn() {
            return left > 0 && refusal == null;
        }

        void put(int node, Choice choice) {
            refusal = fleet.take(node, asked);
            if (refusal == null) {
                left--;
                trace.chose(choice);
                sink.placed(node, fallback);
            }
        }
    }
}
