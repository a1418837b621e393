package dev.berth.engine.capacity;

import dev.berth.engine.plan.WhatIf;
import java.util.function.BooleanSupplier;
import java.util.function.DoubleConsumer;

/** Whoever waits for a search. It may be called from any thread. */
public record SearchProgress(BooleanSupplier cancelled, DoubleConsumer done) {
    public static final SearchProgress NONE = new SearchProgress(() -> false, share -> {});

    WhatIf whatIf() {
        return WhatIf.NONE.cancelledBy(cancelled);
    }
}
