package dev.berth.engine.workload;

import dev.berth.engine.cluster.Resources;
import dev.berth.engine.collect.Lists;
import dev.berth.engine.label.Labels;
import dev.berth.engine.label.Selector;
import dev.berth.engine.tpu.SliceShape;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** What a workload asks of Ray's core, or of the autoscaler. */
public sealed interface Demand {
    /** The number of tasks, actors or bundles, if the primary choice is taken. */
    long units();

    /** For the primary choice and each fallback, the distinct things that single nodes must offer. */
    List<List<Bundle>> needs();

    /** The needs of all its choices. */
    default Stream<Bundle> allNeeds() {
        return needs().stream().flatMap(List::stream);
    }

    /** What a unit holds while it runs on the given choice. */
    Resources held(int unit, int fallback);

    /** Whether its units may wait for each other, so that it runs once one of them can. */
    default boolean queue() {
        return false;
    }

    /** How Ray chooses among the available nodes of a task or actor. */
    enum Policy {
        HYBRID,
        SPREAD,
        ANY_NODE,
        HEAD
    }

    /**
     * Equal tasks or actors.
     *
     * @param selectors the primary selector, then the fallbacks
     * @param takeTurns true for tasks, which end and so need not all fit at once
     * @param needsCpuNode true for an actor that holds no CPU, yet starts only on a node that has one
     */
    record Singles(
            Resources resources,
            List<Selector> selectors,
            int count,
            Policy policy,
            boolean takeTurns,
            boolean needsCpuNode,
            boolean queue)
            implements Demand {
        /** What a node must have in total, and what the autoscaler is told. */
        public Resources required() {
            return needsCpuNode ? resources.with(Resources.CPU, 1) : resources;
        }

        public Singles withCount(int other) {
            return new Singles(resources, selectors, other, policy, takeTurns, needsCpuNode, queue);
        }

        @Override
        public long units() {
            return count;
        }

        @Override
        public List<List<Bundle>> needs() {
            return Lists.map(selectors, selector -> List.of(new Bundle(required(), selector)));
        }

        @Override
        public Resources held(int unit, int fallback) {
            return resources;
        }
    }

    /**
     * Equal placement groups.
     *
     * @param choices the primary group, then the fallbacks
     * @param actor a Serve replica's own actor, which must find a bundle on a node that it selects
     */
    record Gangs(List<Gang> choices, int copies, @Nullable Singles actor, boolean queue) implements Demand {
        public Gang primary() {
            return choices.get(0);
        }

        @Override
        public long units() {
            return (long) copies * primary().bundles().size();
        }

        @Override
        public List<List<Bundle>> needs() {
            return choices.stream().map(Gang::needs).toList();
        }

        @Override
        public Resources held(int bundle, int fallback) {
            List<Bundle> bundles = choices.get(fallback).bundles();
            return bundles.get(bundle % bundles.size()).resources();
        }
    }

    /**
     * Tasks or actors inside another workload's placement group. They ask nothing of a node: its bundles hold what they use.
     *
     * @param bundles the index of each unit's bundle, or one for all; none if any will do
     */
    record Inside(Singles singles, String group, List<Integer> bundles) implements Demand {
        /** -1 for any. */
        public int bundleOf(int unit) {
            return bundles.isEmpty() ? -1 : bundles.get(unit % bundles.size());
        }

        @Override
        public boolean queue() {
            return singles.queue;
        }

        @Override
        public long units() {
            return singles.count;
        }

        @Override
        public List<List<Bundle>> needs() {
            return List.of(List.of());
        }

        @Override
        public Resources held(int unit, int fallback) {
            return Resources.NONE;
        }
    }

    /** Whole TPU slices: each is claimed by its head resource, then one group is pinned to the claimed names, or with {@code groupPerSlice} one to each. A chip counts as {@code perChip} of the resource. */
    record Slices(
            SliceShape shape,
            int slices,
            Resources bundle,
            PlacementStrategy strategy,
            int perChip,
            boolean groupPerSlice)
            implements Demand {

        public Slices withSlices(int other) {
            return new Slices(shape, other, bundle, strategy, perChip, groupPerSlice);
        }

        public int bundlesPerSlice() {
            return (int) (shape.topology().chips() * perChip / bundle.get(Resources.TPU));
        }

        public Bundle head() {
            return new Bundle(
                    Resources.of(shape.headResource(), 1),
                    Selector.of(Labels.POD_TYPE, shape.podType()).and(Selector.of(Labels.WORKER_ID, "0")));
        }

        public Gang pinnedTo(List<String> names) {
            List<Bundle> bundles = new ArrayList<>();
            names.forEach(name -> bundles.addAll(
                    Collections.nCopies(bundlesPerSlice(), new Bundle(bundle, Selector.of(Labels.SLICE_NAME, name)))));
            return new Gang(bundles, strategy);
        }

        @Override
        public long units() {
            return (long) slices * bundlesPerSlice();
        }

        @Override
        public List<List<Bundle>> needs() {
            return List.of(List.of(head(), new Bundle(bundle, Selector.of(Labels.POD_TYPE, shape.podType()))));
        }

        @Override
        public Resources held(int unit, int fallback) {
            return bundle;
        }
    }

    /** Capacity that the cluster should have, used or not. It reserves nothing. */
    record ClusterResourceConstraint(Map<Bundle, Integer> counts) implements Demand {
        @Override
        public long units() {
            return 0;
        }

        @Override
        public List<List<Bundle>> needs() {
            return List.of(List.copyOf(counts.keySet()));
        }

        @Override
        public Resources held(int unit, int fallback) {
            return Resources.NONE;
        }
    }
}
