package dev.berth.engine.workload;

import dev.berth.engine.cluster.Resources;
import dev.berth.engine.label.Selector;
import org.jspecify.annotations.Nullable;

/** Resources wanted together on one node that matches a selector. */
public record Bundle(Resources resources, Selector selector) {
    // The key of every cache of placement: a record's own two methods are slow until the optimising compiler has run.
    @Override
    public boolean equals(@Nullable Object other) {
        return other instanceof Bundle bundle && resources.equals(bundle.resources) && selector.equals(bundle.selector);
    }

    @Override
    public int hashCode() {
        return 31 * resources.hashCode() + selector.hashCode();
    }
}
