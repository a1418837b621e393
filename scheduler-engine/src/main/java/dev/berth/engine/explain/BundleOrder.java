package dev.berth.engine.explain;

import dev.berth.engine.source.Edits;
import dev.berth.engine.source.Value;
import dev.berth.engine.workload.Workload;
import java.util.List;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/** Edits that list a group's bundles in another order, each with its selector. */
final class BundleOrder {
    private static final List<String> BUNDLE_KEYS = List.of("bundles", "placement_group_bundles");
    private static final List<String> SELECTOR_KEYS =
            List.of("bundle_label_selector", "placement_group_bundle_label_selector", "label_selector");

    private BundleOrder() {}

    static Value place(Workload workload) {
        return lists(workload, BUNDLE_KEYS).findFirst().orElse(workload.place());
    }

    static Remedy reorder(String title, Workload workload, List<Integer> order) {
        return new Remedy(
                title,
                () -> Stream.concat(lists(workload, BUNDLE_KEYS), lists(workload, SELECTOR_KEYS))
                        .map(Value::items)
                        .filter(items -> items.size() == order.size())
                        .flatMap(items -> IntStream.range(0, items.size())
                                .boxed()
                                .flatMap(at -> Edits.swapIn(items.get(at), items.get(order.get(at))).stream()))
                        .toList());
    }

    private static Stream<Value> lists(Workload workload, List<String> keys) {
        return workload.origin().isMapping()
                ? keys.stream()
                        .flatMap(key -> workload.origin().find(key).stream())
                        .filter(Value::isList)
                : Stream.empty();
    }
}
