package dev.berth.engine.format.kind;

import dev.berth.engine.format.tree.Fields;
import dev.berth.engine.format.tree.Value;
import dev.berth.engine.label.Labels;
import dev.berth.engine.source.Limits;
import dev.berth.engine.source.Lists;
import dev.berth.engine.tpu.RayRules;
import dev.berth.engine.workload.Gang;
import dev.berth.engine.workload.PlacementGroup;
import dev.berth.engine.workload.Strategy;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** A placement group. */
final class GroupKind extends Kind<PlacementGroup> {
    private static final String FALLBACKS = "fallback_strategy";

    private static final String TOPOLOGY = "topology_strategy";

    GroupKind() {
        super(
                "placement_group",
                PlacementGroup.class,
                List.of(
                        Key.of("bundles", Key.BUNDLES).needed(),
                        RequestReader.strategyKey("strategy").titled("Strategy"),
                        Key.of("bundle_label_selector", Key.SELECTORS),
                        Key.of(
                                        TOPOLOGY,
                                        "{\"type\": \"object\", \"additionalProperties\": "
                                                + RequestReader.strategyKey("").schema() + "}")
                                .suggesting(RequestReader.strategyKey("").choices()),
                        RequestReader.groupFallbacksKey(FALLBACKS),
                        Key.whole("count", 1),
                        Key.of("queue", Key.FLAG)));
    }

    @Override
    PlacementGroup spec(Value item, RayRules rules) {
        boolean byTopology = item.has(TOPOLOGY);
        if (byTopology && item.has("strategy")) {
            throw item.require("strategy")
                    .refuse(
                            "Ray refuses `strategy` beside `topology_strategy`. Give it there, under `ray.io/node-id`.");
        }
        Strategy strategy = RequestReader.strategy(
                byTopology ? item.get(TOPOLOGY, Labels.NODE_ID) : item.get("strategy"), Strategy.PACK);
        String domain = domain(item);
        List<Gang> choices = RequestReader.withFallbacks(
                item.require("bundles"), item.get("bundle_label_selector"), strategy, false, item.itemsAt(FALLBACKS));
        return new PlacementGroup(
                Lists.map(choices, gang -> gang.within(domain)),
                item.wholeAt("count", 1, Limits.BUNDLES, 1),
                item.flagAt("queue"),
                byTopology);
    }

    private static @Nullable String domain(Value item) {
        List<Value> labels =
                Lists.filter(item.entriesAt(TOPOLOGY), entry -> !entry.key().equals(Labels.NODE_ID));
        if (labels.size() > 1) {
            throw labels.get(1).refuse("Ray takes one label in `topology_strategy` besides `ray.io/node-id`.");
        }
        for (Value label : labels) {
            if (label.key().isEmpty() || !label.text().equals(Strategy.STRICT_PACK.name())) {
                throw label.refuse(
                        "In `topology_strategy`, Ray takes only a named label with STRICT_PACK besides `ray.io/node-id`.");
            }
        }
        return labels.isEmpty() ? null : labels.get(0).key();
    }

    @Override
    Fields write(PlacementGroup group) {
        Gang first = group.choices().get(0);
        Fields topology = new Fields().put(Labels.NODE_ID, first.strategy().name());
        if (first.domain() != null) {
            topology.put(first.domain(), Strategy.STRICT_PACK.name());
        }
        return new Fields()
                .putAll(Arguments.gang(first))
                .putIf(!group.byTopology(), "strategy", first.strategy().name())
                .putIf(group.byTopology(), TOPOLOGY, topology.map())
                .putSome(FALLBACKS, Arguments.fallbacks(group.choices()))
                .putIf(group.count() > 1, "count", group.count())
                .putIf(group.queue(), "queue", true);
    }

    @Override
    String python(String name, PlacementGroup group, PythonWriter python) {
        Fields arguments = write(new PlacementGroup(group.choices(), 1, false, group.byTopology()))
                .put("name", name);
        return (group.count() > 1 ? "# One of " + group.count() + " equal groups.\n" : "")
                + python.dropFallbacks(arguments, FALLBACKS)
                + python.assign(name, "ray.util.placement_group", "placement_group", arguments);
    }
}
