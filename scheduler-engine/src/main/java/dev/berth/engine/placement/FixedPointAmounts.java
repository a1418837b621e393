package dev.berth.engine.placement;

/** Resource amounts as parallel arrays of interned ids and fixed-point values, for the scheduler's inner loops. */
public final class FixedPointAmounts {
    final int[] ids;
    final long[] fixed;

    FixedPointAmounts(int[] ids, long[] fixed) {
        this.ids = ids;
        this.fixed = fixed;
    }

    public int size() {
        return ids.length;
    }

    public int id(int position) {
        return ids[position];
    }

    public boolean asksGpu() {
        for (int id : ids) {
            if (id == ResourceIds.GPU) {
                return true;
            }
        }
        return false;
    }
}
