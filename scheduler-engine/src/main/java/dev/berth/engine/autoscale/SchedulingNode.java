package dev.berth.engine.autoscale;

import dev.berth.engine.cluster.Resources;
import dev.berth.engine.placement.FixedPointAmounts;
import dev.berth.engine.placement.NodeCapacity;
import java.util.BitSet;
import org.jspecify.annotations.Nullable;

/** A node in one ledger: what is left on it, and what the round has put there. Equal slots fill and score alike. */
final class SchedulingNode {
    private final NodeCapacity room;
    private final int unusedResources;
    private final BitSet asked;
    private int selectorRank;
    private boolean gpuAsked;
    private boolean used;

    /** @param unusedResources how many resources the node has besides, which nothing asks for and which count in its score */
    SchedulingNode(NodeCapacity room, int unusedResources) {
        this(room, unusedResources, new BitSet(0));
    }

    private SchedulingNode(NodeCapacity room, int unusedResources, BitSet asked) {
        this.unusedResources = unusedResources;
        this.room = room;
        this.asked = asked;
    }

    SchedulingNode copy() {
        SchedulingNode copy = new SchedulingNode(room.copy(), unusedResources, (BitSet) asked.clone());
        copy.selectorRank = selectorRank;
        copy.gpuAsked = gpuAsked;
        copy.used = used;
        return copy;
    }

    boolean isUsed() {
        return used;
    }

    boolean fits(FixedPointAmounts amounts) {
        return room.fits(amounts);
    }

    /** Takes as many as fit, up to {@code most}, and returns how many. */
    int take(FixedPointAmounts amounts, int most, int rank) {
        int times = room.timesFitting(amounts, most);
        if (times > 0) {
            room.subtract(amounts, times);
            for (int at = 0; at < amounts.size(); at++) {
                if (amounts.id(at) >= 0) {
                    asked.set(room.position(amounts.id(at)));
                }
            }
            selectorRank = selectorRank == 0 ? rank : selectorRank;
            gpuAsked |= amounts.asksGpu();
            used = true;
        }
        return times;
    }

    UtilizationScore score() {
        double least = unusedResources > 0 ? 0 : Double.POSITIVE_INFINITY;
        double sum = 0;
        int counted = unusedResources;
        for (int at = 0; at < room.size(); at++) {
            if (room.isHiddenAt(at)) {
                continue;
            }
            double fraction = (double) (room.totalAt(at) - room.freeAt(at)) / room.totalAt(at);
            double use = (double) room.totalAt(at) / Resources.UNIT * (fraction * fraction * fraction);
            least = Math.min(least, use);
            sum += use;
            counted++;
        }
        return new UtilizationScore(
                selectorRank,
                gpuAsked || !room.hasGpu(),
                asked.cardinality(),
                counted == 0 ? 0 : least,
                counted == 0 ? 0 : sum / counted);
    }

    @Override
    public boolean equals(@Nullable Object other) {
        return other instanceof SchedulingNode slot
                && selectorRank == slot.selectorRank
                && used == slot.used
                && unusedResources == slot.unusedResources
                && room.equals(slot.room)
                && asked.equals(slot.asked);
    }

    @Override
    public int hashCode() {
        return 31 * room.hashCode() + selectorRank;
    }
}
