package dev.berth.engine.workload;

import dev.berth.engine.cluster.Resources;
import dev.berth.engine.collect.Lists;
import dev.berth.engine.label.Selector;
import java.util.List;
import java.util.function.UnaryOperator;
import org.jspecify.annotations.Nullable;

/**
 * Bundles that are placed all or nothing.
 *
 * @param domain a label of which all its nodes must have one value
 * @param reported what the autoscaler is told in its place, where a release places it without its selectors
 */
public record Gang(
        List<Bundle> bundles,
        PlacementStrategy strategy,
        @Nullable String domain,
        @Nullable Gang reported) {
    public Gang(List<Bundle> bundles, PlacementStrategy strategy) {
        this(bundles, strategy, null, null);
    }

    public Gang within(@Nullable String label) {
        return new Gang(bundles, strategy, label, reported);
    }

    public Gang selecting(UnaryOperator<Selector> change) {
        return new Gang(
                Lists.map(bundles, bundle -> new Bundle(bundle.resources(), change.apply(bundle.selector()))),
                strategy,
                domain,
                reported);
    }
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
        return strategy == PlacementStrategy.STRICT_PACK
                ? List.of(sum())
                : isUniform()
                        ? bundles.subList(0, 1)
                        : bundles.stream().distinct().toList();
    }

    /** Whether it is one bundle, many times or once. */
    public boolean isUniform() {
        for (int at = 1; at < bundles.size(); at++) {
            if (!bundles.get(at).equals(bundles.get(0))) {
                return false;
            }
        }
        return !bundles.isEmpty();
    }

    public boolean hasSelectors() {
        return bundles.stream().anyMatch(bundle -> !bundle.selector().isEmpty());
    }
}
