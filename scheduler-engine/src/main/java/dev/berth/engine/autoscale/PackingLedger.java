package dev.berth.engine.autoscale;

import dev.berth.engine.label.Selector;
import dev.berth.engine.placement.FixedPointAmounts;
import dev.berth.engine.placement.Fleet;
import dev.berth.engine.placement.NodeCapacity;
import java.util.Arrays;
import java.util.BitSet;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.IntConsumer;
import java.util.function.IntPredicate;
import org.jspecify.annotations.Nullable;

/** What a round has fitted on its hosts. Pending work and {@code request_resources} each have a ledger of their own. */
final class PackingLedger {
    /** Where one shape of request can go in this ledger. Hosts only fill up, so one that is full is dropped for good. */
    final class Reach {
        final FixedPointAmounts amounts;
        private final List<BitSet> matches;
        /** By type: the selector rank on a fresh node, or -1 if that cannot take the shape. */
        private final int[] typeRanks;

        private final BitSet open = new BitSet();
        private final BitSet full;
        private int seen;

        private Reach(PendingDemand.Shape shape) {
            Fleet fleet = hosts.fleet();
            amounts = fleet.amounts(shape.resources());
            full = fullFor.computeIfAbsent(amounts, key -> new BitSet());
            matches = shape.selectors().stream().map(fleet::matching).toList();
            typeRanks = new int[hosts.types().size()];
            for (int type = 0; type < typeRanks.length; type++) {
                Map<String, String> declared = hosts.types().get(type).labels();
                typeRanks[type] = hosts.fresh(type).fits(amounts)
                        ? rank(tier -> shape.selectors().get(tier).matches(declared))
                        : -1;
            }
            (matches.isEmpty() ? List.of(fleet.matching(Selector.ANY)) : matches).forEach(open::or);
            seen = fleet.size();
        }

        int rankOnType(int type) {
            return typeRanks[type];
        }

        int rankOnHost(int host) {
            int type = hosts.plannedType(host);
            return type >= 0
                    ? typeRanks[type]
                    : matches.size() <= 1
                            ? matches.size()
                            : rank(tier -> matches.get(tier).get(host));
        }

        void forEachHostWithRoom(IntConsumer action) {
            for (; seen < hosts.size(); seen++) {
                if (typeRanks[hosts.plannedType(seen)] >= 0) {
                    open.set(seen);
                }
            }
            open.andNot(full);
            for (int host = open.nextSetBit(0); host >= 0; host = open.nextSetBit(host + 1)) {
                if (slot(host).fits(amounts)) {
                    action.accept(host);
                } else {
                    full.set(host);
                }
            }
        }

        private int rank(IntPredicate tierMatches) {
            for (int tier = 0; tier < matches.size(); tier++) {
                if (tierMatches.test(tier)) {
                    return matches.size() - tier;
                }
            }
            return matches.isEmpty() ? 0 : -1;
        }
    }

    final RoundHosts hosts;
    private final boolean againstTotals;
    private final Map<PendingDemand.Shape, Reach> reaches = new HashMap<>();
    /** Shapes that differ in their selectors alone find the same hosts full. */
    private final Map<FixedPointAmounts, BitSet> fullFor = new HashMap<>();

    private @Nullable SchedulingNode[] slots = new SchedulingNode[0];

    PackingLedger(RoundHosts hosts, boolean againstTotals) {
        this.hosts = hosts;
        this.againstTotals = againstTotals;
    }

    Reach reach(PendingDemand.Shape shape) {
        return reaches.computeIfAbsent(shape, Reach::new);
    }

    /** A host's slot, which is never changed in place. */
    SchedulingNode slot(int host) {
        SchedulingNode slot = host < slots.length ? slots[host] : null;
        if (slot == null) {
            int type = hosts.plannedType(host);
            if (type >= 0) {
                return hosts.fresh(type);
            }
            NodeCapacity capacity = hosts.fleet().capacity(host);
            slot = new SchedulingNode(againstTotals ? capacity.emptied() : capacity, hosts.implicitResources(host));
            set(host, slot);
        }
        return slot;
    }

    void set(int host, SchedulingNode slot) {
        if (host >= slots.length) {
            slots = Arrays.copyOf(slots, Math.max(hosts.size(), 2 * slots.length));
        }
        slots[host] = slot;
    }
}
