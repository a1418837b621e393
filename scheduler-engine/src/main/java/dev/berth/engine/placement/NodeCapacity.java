package dev.berth.engine.placement;

import dev.berth.engine.cluster.Resources;
import java.util.Arrays;
import java.util.Comparator;
import java.util.HashMap;
import java.util.Map;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** One node's total and free amounts. Equal capacities behave alike, whichever nodes they belong to. */
public final class NodeCapacity {
    private static final long[] NO_SHARES = {};

    private int[] ids;
    private long[] total;
    private long[] free;
    /** By device resource, what is left of each partly used device; the rest of {@code free} is whole devices. */
    private Map<Integer, long[]> shares;

    NodeCapacity(FixedPointAmounts totals) {
        this(totals.ids, totals.fixed, totals.fixed.clone(), Map.of());
    }

    private NodeCapacity(int[] ids, long[] total, long[] free, Map<Integer, long[]> shares) {
        this.ids = ids;
        this.total = total;
        this.free = free;
        this.shares = shares;
    }

    public NodeCapacity copy() {
        return new NodeCapacity(ids, total, free.clone(), shares);
    }

    public NodeCapacity emptied() {
        return new NodeCapacity(ids, total, total.clone(), Map.of());
    }

    public int size() {
        return ids.length;
    }

    public long totalAt(int position) {
        return total[position];
    }

    public long freeAt(int position) {
        return free[position];
    }

    public boolean isHiddenAt(int position) {
        return ids[position] < 0;
    }

    public boolean hasGpu() {
        return position(ResourceIds.GPU) >= 0;
    }

    public int position(int id) {
        for (int at = 0; at < ids.length; at++) {
            if (ids[at] == id) {
                return at;
            }
        }
        return -1;
    }

    long total(int id) {
        return read(total, id);
    }

    long free(int id) {
        return read(free, id);
    }

    void setFree(int id, long amount) {
        int at = position(id);
        if (at < 0) {
            return;
        }
        free[at] = Math.min(amount, total[at]);
        if (ResourceIds.isDevice(id) && free[at] % Resources.UNIT != 0) {
            setShares(id, new long[] {free[at] % Resources.UNIT});
        }
    }

    /** The position in {@code asked} of the first amount that is not free; -1 if all are. */
    int firstNotFree(FixedPointAmounts asked) {
        return firstAbove(free, asked);
    }

    int firstAboveTotal(FixedPointAmounts asked) {
        return firstAbove(total, asked);
    }

    public boolean fits(FixedPointAmounts asked) {
        return firstNotFree(asked) < 0;
    }

    /** How many times {@code asked} fits by sums, up to {@code most}. */
    public int timesFitting(FixedPointAmounts asked, int most) {
        long times = most;
        for (int at = 0; at < asked.ids.length; at++) {
            long room = free(asked.ids[at]);
            if (room < asked.fixed[at]) {
                return 0;
            }
            times = Math.min(times, room / asked.fixed[at]);
        }
        return (int) times;
    }

    /** Takes by sums alone, as the autoscaler and the choice of a node do. */
    public void subtract(FixedPointAmounts asked, int times) {
        for (int at = 0; at < asked.ids.length; at++) {
            int position = position(asked.ids[at]);
            if (position < 0) {
                position = addHidden(asked.ids[at]);
            }
            free[position] -= asked.fixed[at] * times;
        }
    }

    /** The position in {@code asked} of the first amount that single devices cannot supply; -1 if none. */
    int firstFragmented(FixedPointAmounts asked) {
        for (int at = 0; at < asked.ids.length; at++) {
            int id = asked.ids[at];
            if (!ResourceIds.isDevice(id)) {
                continue;
            }
            long fraction = asked.fixed[at] % Resources.UNIT;
            long wholeNeeded =
                    asked.fixed[at] / Resources.UNIT + (fraction > 0 && fullestHolding(id, fraction) < 0 ? 1 : 0);
            if (wholeNeeded > wholeDevices(id)) {
                return at;
            }
        }
        return -1;
    }

    /** Takes what fits, device by device: a whole number from untouched devices, a fraction from the fullest that holds it. */
    void take(FixedPointAmounts asked) {
        for (int at = 0; at < asked.ids.length; at++) {
            int id = asked.ids[at];
            long fraction = asked.fixed[at] % Resources.UNIT;
            if (fraction == 0 || !ResourceIds.isDevice(id)) {
                continue;
            }
            int device = fullestHolding(id, fraction);
            long[] left = Arrays.copyOf(shares(id), shares(id).length + (device < 0 ? 1 : 0));
            if (device < 0) {
                left[left.length - 1] = Resources.UNIT - fraction;
            } else {
                left[device] -= fraction;
            }
            setShares(id, Arrays.stream(left).filter(share -> share > 0).toArray());
        }
        subtract(asked, 1);
    }

    /** Takes back what ended work held. A fraction goes to the device that it makes fullest. */
    public void release(FixedPointAmounts held) {
        for (int at = 0; at < held.ids.length; at++) {
            long fraction = held.fixed[at] % Resources.UNIT;
            if (fraction > 0 && ResourceIds.isDevice(held.ids[at])) {
                long[] left = Arrays.copyOf(shares(held.ids[at]), shares(held.ids[at]).length + 1);
                left[
                        IntStream.range(0, left.length)
                                .filter(device -> left[device] + fraction <= Resources.UNIT)
                                .boxed()
                                .max(Comparator.comparingLong(device -> left[device]))
                                .orElseThrow()] += fraction;
                setShares(
                        held.ids[at],
                        Arrays.stream(left)
                                .filter(share -> share > 0 && share < Resources.UNIT)
                                .toArray());
            }
        }
        subtract(held, -1);
    }

    /** Takes amounts if single devices can supply them; false if not. */
    public boolean tryTake(FixedPointAmounts asked) {
        boolean fits = fits(asked) && firstFragmented(asked) < 0;
        if (fits) {
            take(asked);
        }
        return fits;
    }

    long wholeDevices(int id) {
        long whole = free(id);
        for (long share : shares(id)) {
            whole -= share;
        }
        return whole / Resources.UNIT;
    }

    long[] shares(int id) {
        return shares.getOrDefault(id, NO_SHARES);
    }

    /** The highest used fraction of CPU, memory and object store memory. */
    double load() {
        double load = 0;
        for (int at = 0; at < ids.length; at++) {
            if (ids[at] >= ResourceIds.CPU && ids[at] <= ResourceIds.OBJECT_STORE) {
                load = Math.max(load, 1 - (double) free[at] / total[at]);
            }
        }
        return load;
    }

    private int fullestHolding(int id, long fraction) {
        long[] left = shares(id);
        int best = -1;
        for (int device = 0; device < left.length; device++) {
            if (left[device] >= fraction && (best < 0 || left[device] < left[best])) {
                best = device;
            }
        }
        return best;
    }

    private void setShares(int id, long[] left) {
        // Copies share the map, so it is replaced and never changed.
        shares = new HashMap<>(shares);
        shares.put(id, left);
    }

    private int addHidden(int id) {
        int at = ids.length;
        ids = Arrays.copyOf(ids, at + 1);
        total = Arrays.copyOf(total, at + 1);
        free = Arrays.copyOf(free, at + 1);
        ids[at] = id;
        total[at] = Resources.UNIT;
        free[at] = Resources.UNIT;
        return at;
    }

    private int firstAbove(long[] amounts, FixedPointAmounts asked) {
        for (int at = 0; at < asked.ids.length; at++) {
            if (asked.fixed[at] > read(amounts, asked.ids[at])) {
                return at;
            }
        }
        return -1;
    }

    private long read(long[] amounts, int id) {
        int at = position(id);
        return at >= 0 ? amounts[at] : id < 0 ? Resources.UNIT : 0;
    }

    @Override
    public boolean equals(@Nullable Object other) {
        return other instanceof NodeCapacity capacity
                && Arrays.equals(free, capacity.free)
                && Arrays.equals(ids, capacity.ids)
                && Arrays.equals(total, capacity.total);
    }

    @Override
    public int hashCode() {
        long hash = Arrays.hashCode(ids);
        for (long amount : free) {
            hash = (hash ^ amount) * 0x9E3779B97F4A7C15L;
            hash ^= hash >>> 29;
        }
        return Long.hashCode(hash);
    }
}
