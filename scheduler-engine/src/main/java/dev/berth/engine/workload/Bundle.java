package dev.berth.engine.workload;

import dev.berth.engine.cluster.Resources;
import dev.berth.engine.label.Selector;
import org.jspecify.annotations.Nullable;

/** Resources that must be available together on one node, and the label selector that the node must match. */
public record Bundle(Resources resources, Selector selector) {
    // Bundles are the keys of every placement cache. equals and hashCode are written out because a record's generated
    // ones are slow until the JIT compiler has optimised them.
    @Override
    public boolean equals(@Nullable Object other) {
        return other instanceof Bundle bundle && resources.equals(bundle.resources) && selector.equals(bundle.selector);
    }

    @Override
    public int hashCode() {
        return 31 * resources.hashCode() + selector.hashCode();
    }
}
