package dev.berth.engine.workload;

import dev.berth.engine.cluster.Resources;
import dev.berth.engine.label.Selector;
import java.util.List;

/** Bundles that are placed all or nothing. */
public record Gang(List<Bundle> bundles, Strategy strategy) {
    /** All bundles as one, which is what a node must offer a STRICT_PACK group. */
    public Bundle sum() {
        Resources resources = Resources.NONE;
        Selector selector = Selector.ANY;
        for (Bundle bundle : bundles) {
            resources = resources.plus(bundle.resources());
            selector = selector.and(bundle.selector());
        }
        return new Bundle(resources, selector);
    }

    /** The distinct things that single nodes must offer. */
    public List<Bundle> needs() {
        return strategy == Strategy.STRICT_PACK
                ? List.of(sum())
                : bundles.stream().distinct().toList();
    }

    public boolean hasSelectors() {
        return bundles.stream().anyMatch(bundle -> !bundle.selector().isEmpty());
    }
}
