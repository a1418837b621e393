package dev.berth.engine.placement;

import dev.berth.engine.cluster.Resources;
import dev.berth.engine.label.Selector;
import dev.berth.engine.workload.Bundle;
import dev.berth.engine.workload.Gang;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.BitSet;
import java.util.Comparator;
import java.util.Deque;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.PriorityQueue;
import java.util.function.IntConsumer;
import org.jspecify.annotations.Nullable;

/** Places a group as Ray's control plane does: largest bundle first, on the roomiest node, and never backtracking. */
public final class PlacementGroupPlacer {
    /** Past this many bundles, Ray's unstable sort scrambles equal ones. */
    private static final int STABLE_SORT_LIMIT = 16;

    private final Fleet fleet;
    private final TieBreaker chance;
    private final RoomiestNodes roominess;

    public PlacementGroupPlacer(Fleet fleet, TieBreaker chance) {
        this.fleet = fleet;
        this.chance = chance;
        roominess = new RoomiestNodes(fleet, chance);
    }

    /**
     * Reserves all bundles or none.
     *
     * @param preferred a node to try first for a STRICT_PACK group; -1 for none
     * @return the node of each bundle
     */
    public Optional<int[]> place(Gang gang, int preferred, PlacementTrace trace) {
        if (gang.domain() != null) {
            return inOneDomain(gang, gang.domain(), trace);
        }
        Attempt attempt = new Attempt(gang);
        Bundle stuck = switch (gang.strategy()) {
            case STRICT_PACK -> attempt.together(gang.sum(), preferred);
            case PACK -> attempt.pack();
            case SPREAD -> attempt.spread(true);
            case STRICT_SPREAD -> attempt.spread(false);
        };
        if (stuck != null) {
            trace.failed(stuck, null);
            return Optional.empty();
        }
        int mark = fleet.beginTrial();
        // Nodes carve their bundles in listed order, and only now look at single devices.
        for (int at = 0; at < attempt.nodes.length; at++) {
            Bundle bundle = gang.bundles().get(at);
            NodeRejection.Fragmented refusal = fleet.take(attempt.nodes[at], fleet.amounts(bundle.resources()));
            if (refusal != null) {
                fleet.undoTrial(mark);
                trace.failed(bundle, refusal);
                return Optional.empty();
            }
        }
        fleet.keepTrial();
        if (attempt.choice != null) {
            trace.chose(attempt.choice);
        }
        return Optional.of(attempt.nodes);
    }

    /** Ray tries the label's values in hash order, and never a node without one. */
    private Optional<int[]> inOneDomain(Gang gang, String label, PlacementTrace trace) {
        List<String> values = new ArrayList<>(fleet.labelValues(label).keySet());
        values.remove("");
        chance.shuffle(values);
        for (String value : values) {
            Selector domain = Selector.of(label, value);
            Optional<int[]> nodes = place(gang.within(null).selecting(own -> own.and(domain)), -1, trace);
            if (nodes.isPresent()) {
                return nodes;
            }
        }
        trace.failed(gang.needs().get(0), null);
        return Optional.empty();
    }

    /** Neighbours in sorted order that are equal, of which the first {@code placed} have a node. */
    private static final class Run {
        final Bundle bundle;
        final List<Integer> members = new ArrayList<>();
        int placed;

        Run(Bundle bundle) {
            this.bundle = bundle;
        }

        int left() {
            return members.size() - placed;
        }
    }

    private final class Attempt {
        final List<Bundle> bundles;
        final boolean uniform;
        final int[] nodes;
        /** What is left on the nodes that this group uses; the fleet itself is untouched until all bundles have one. */
        final Map<Integer, NodeCapacity> used = new LinkedHashMap<>();

        final Map<Bundle, Deque<RankedNode>> rankings = new HashMap<>();

        @Nullable
        NodeChoice choice;

        Attempt(Gang gang) {
            bundles = gang.bundles();
            uniform = gang.isUniform();
            nodes = new int[bundles.size()];
        }

        @Nullable
        Bundle together(Bundle sum, int preferred) {
            int node;
            if (preferred >= 0
                    && fleet.feasible(sum).get(preferred)
                    && fleet.capacity(preferred).fits(fleet.amounts(sum.resources()))) {
                node = preferred;
                choice = NodeChoice.unrivalled(NodeChoice.Basis.BEST_FIT, node);
            } else {
                node = bestUnused(sum);
            }
            Arrays.fill(nodes, node);
            return node < 0 ? sum : null;
        }

        @Nullable
        Bundle pack() {
            List<Run> runs = runs();
            while (!runs.isEmpty()) {
                int node = bestUnused(runs.get(0).bundle);
                if (node < 0) {
                    return runs.get(0).bundle;
                }
                for (Run run : runs) {
                    if (fleet.matching(run.bundle.selector()).get(node)) {
                        assign(run, node, room(node).timesFitting(fleet.amounts(run.bundle.resources()), run.left()));
                    }
                }
                runs.removeIf(run -> run.left() == 0);
            }
            return null;
        }

        @Nullable
        Bundle spread(boolean mayShare) {
            for (Run run : runs()) {
                while (run.left() > 0) {
                    int node = bestUnused(run.bundle);
                    if (node < 0) {
                        break;
                    }
                    assign(run, node, 1);
                }
                if (run.left() > 0 && mayShare) {
                    share(run);
                }
                if (run.left() > 0) {
                    return run.bundle;
                }
            }
            return null;
        }

        private void share(Run run) {
            FixedPointAmounts asked = fleet.amounts(run.bundle.resources());
            BitSet matching = fleet.matching(run.bundle.selector());
            PriorityQueue<RankedNode> queue = new PriorityQueue<>();
            IntConsumer offer = node -> {
                if (matching.get(node) && room(node).fits(asked)) {
                    queue.add(new RankedNode(node, -RoomiestNodes.score(room(node), asked), chance.rank(node)));
                }
            };
            List.copyOf(used.keySet()).forEach(offer::accept);
            while (run.left() > 0 && !queue.isEmpty()) {
                int node = queue.remove().node();
                assign(run, node, 1);
                offer.accept(node);
            }
        }

        private void assign(Run run, int node, int count) {
            if (count == 0) {
                return;
            }
            room(node).subtract(fleet.amounts(run.bundle.resources()), count);
            for (int each = 0; each < count; each++) {
                nodes[run.members.get(run.placed++)] = node;
            }
        }

        private NodeCapacity room(int node) {
            return used.computeIfAbsent(node, key -> fleet.capacity(node).copy());
        }

        /** Unused nodes keep their scores, so one ranking serves all equal bundles. */
        private int bestUnused(Bundle bundle) {
            Deque<RankedNode> ranking =
                    rankings.computeIfAbsent(bundle, key -> new ArrayDeque<>(roominess.best(key, bundles.size() + 1)));
            while (!ranking.isEmpty()) {
                RankedNode best = ranking.remove();
                if (used.containsKey(best.node())) {
                    continue;
                }
                if (choice == null) {
                    RankedNode next = ranking.peek();
                    choice = new NodeChoice(
                            NodeChoice.Basis.ROOMIEST,
                            best.node(),
                            -best.cost(),
                            next == null ? -1 : next.node(),
                            next == null ? 0 : -next.cost());
                }
                return best.node();
            }
            return -1;
        }

        private List<Run> runs() {
            List<Integer> order = new ArrayList<>(bundles.size());
            for (int at = 0; at < bundles.size(); at++) {
                order.add(at);
            }
            if (!uniform) {
                if (order.size() > STABLE_SORT_LIMIT) {
                    chance.shuffle(order);
                }
                order.sort(Comparator.comparing(at -> bundles.get(at).resources(), largestFirst()));
            }
            List<Run> runs = new ArrayList<>();
            for (int at : order) {
                if (runs.isEmpty()
                        || !(uniform || runs.get(runs.size() - 1).bundle.equals(bundles.get(at)))) {
                    runs.add(new Run(bundles.get(at)));
                }
                runs.get(runs.size() - 1).members.add(at);
            }
            return runs;
        }

        private Comparator<Resources> largestFirst() {
            List<String> last = List.of(Resources.OBJECT_STORE, Resources.MEMORY, Resources.CPU);
            List<String> precedence = new ArrayList<>(List.of(Resources.GPU));
            bundles.stream()
                    .flatMap(bundle -> bundle.resources().amounts().keySet().stream())
                    .filter(name -> !name.equals(Resources.GPU) && !last.contains(name))
                    .distinct()
                    .sorted(chance.reverses() ? Comparator.reverseOrder() : Comparator.naturalOrder())
                    .forEach(precedence::add);
            precedence.addAll(last);
            return Resources.comparing(precedence).reversed();
        }
    }
}
