package dev.berth.engine.placement;

/** Resources with interned names and fixed-point amounts, for the inner loops. */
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
