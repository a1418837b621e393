package dev.berth.engine.capacity;

import dev.berth.engine.plan.WhatIf;
import java.util.function.BooleanSupplier;
import java.util.function.DoubleConsumer;

/** Lets the caller of a long search cancel it and follow its progress. Both callbacks may be called from any thread. */
public record SearchProgress(BooleanSupplier cancelled, DoubleConsumer onProgress) {
    public static final SearchProgress NONE = new SearchProgress(() -> false, share -> {});

    WhatIf whatIf() {
        return WhatIf.NONE.cancelledBy(cancelled);
    }
}
