package dev.berth.engine.format.kind;

import dev.berth.engine.format.tree.Fields;
import dev.berth.engine.format.tree.Value;
import dev.berth.engine.source.Field;
import dev.berth.engine.tpu.RayRules;
import dev.berth.engine.workload.Strategy;
import dev.berth.engine.workload.Subslice;
import java.util.List;
import java.util.Map;

/** A reservation of a part of a running TPU slice. */
final class SubsliceKind extends Kind<Subslice> {
    private static final String TOPOLOGY = "subslice_topology";

    SubsliceKind() {
        super(
                "tpu_subslice",
                Subslice.class,
                List.of(
                        SliceKind.VERSION,
                        Key.of(TOPOLOGY, Key.TOPOLOGY)
                                .as(Field.TOPOLOGY)
                                .needed()
                                .titled("Topology"),
                        Key.whole(SliceKind.PER_VM, 1),
                        Key.of(SliceKind.PER_BUNDLE, Key.RESOURCES).as(Field.RESOURCES),
                        RequestReader.strategyKey("strategy")));
    }

    @Override
    Subslice spec(Value item, RayRules rules) {
        Subslice part = new Subslice(
                RequestReader.reservable(SliceKind.generation(item), item.require(TOPOLOGY), rules),
                SliceKind.chips(item, SliceKind.PER_VM),
                item.find(SliceKind.PER_BUNDLE).map(RequestReader::resources).orElse(null),
                RequestReader.strategy(item.get("strategy"), Strategy.STRICT_SPREAD));
        RequestReader.checkDividesSlice(item.nearest(SliceKind.PER_VM), part.shape(), part.hostChips());
        return part;
    }

    @Override
    Fields write(Subslice part) {
        return new Fields()
                .put(TOPOLOGY, part.shape().topology().toString())
                .put(SliceKind.VERSION.name(), part.shape().generation().version())
                .put(SliceKind.PER_VM, part.chipsPerVm())
                .put(SliceKind.PER_BUNDLE, Arguments.amounts(part.perBundle()))
                .putIf(
                        part.strategy() != Strategy.STRICT_SPREAD,
                        "strategy",
                        part.strategy().name());
    }

    @Override
    String python(String name, Subslice part, PythonWriter python) {
        return python.assign(name, "ray.util.tpu", "subslice_placement_group", write(part));
    }

    @Override
    public Map<String, Object> starter() {
        return Map.of(SliceKind.VERSION.name(), "v6e", TOPOLOGY, "2x4");
    }
}
