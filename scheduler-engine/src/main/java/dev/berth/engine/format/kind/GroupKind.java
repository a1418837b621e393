package dev.berth.engine.format.kind;

import dev.berth.engine.format.tree.Fields;
import dev.berth.engine.format.tree.Value;
import dev.berth.engine.source.Limits;
import dev.berth.engine.tpu.RayRules;
import dev.berth.engine.workload.Gang;
import dev.berth.engine.workload.PlacementGroup;
import dev.berth.engine.workload.Strategy;
import java.util.List;

/** A placement group. */
final class GroupKind extends Kind<PlacementGroup> {
    private static final String FALLBACKS = "fallback_strategy";

    GroupKind() {
        super(
                "placement_group",
                PlacementGroup.class,
                List.of(
                        Key.of("bundles", Key.BUNDLES).needed(),
                        RequestReader.strategyKey("strategy").titled("Strategy"),
                        Key.of("bundle_label_selector", Key.SELECTORS),
                        RequestReader.groupFallbacksKey(FALLBACKS),
                        Key.whole("count", 1),
                        Key.of("queue", Key.FLAG)));
    }

    @Override
    PlacementGroup spec(Value item, RayRules rules) {
        Strategy strategy = RequestReader.strategy(item.get("strategy"), Strategy.PACK);
        return new PlacementGroup(
                RequestReader.withFallbacks(
                        item.require("bundles"),
                        item.get("bundle_label_selector"),
                        strategy,
                        false,
                        item.itemsAt(FALLBACKS)),
                item.wholeAt("count", 1, Limits.BUNDLES, 1),
                item.flagAt("queue"));
    }

    @Override
    Fields write(PlacementGroup group) {
        Gang first = group.choices().get(0);
        return new Fields()
                .putAll(Arguments.gang(first))
                .put("strategy", first.strategy().name())
                .putSome(FALLBACKS, Arguments.fallbacks(group.choices()))
                .putIf(group.count() > 1, "count", group.count())
                .putIf(group.queue(), "queue", true);
    }

    @Override
    String python(String name, PlacementGroup group, PythonWriter python) {
        Fields arguments = write(new PlacementGroup(group.choices())).put("name", name);
        return (group.count() > 1 ? "# One of " + group.count() + " equal groups.\n" : "")
                + python.dropFallbacks(arguments, FALLBACKS)
                + python.assign(name, "ray.util.placement_group", "placement_group", arguments);
    }
}
