package dev.berth.engine.format.kind;

import dev.berth.engine.cluster.Resources;
import dev.berth.engine.format.tree.Fields;
import dev.berth.engine.format.tree.Value;
import dev.berth.engine.source.Field;
import dev.berth.engine.source.Limits;
import dev.berth.engine.tpu.Generation;
import dev.berth.engine.tpu.RayRules;
import dev.berth.engine.tpu.SliceShape;
import dev.berth.engine.workload.SliceReservation;
import dev.berth.engine.workload.Strategy;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** A reservation of whole TPU slices. */
final class SliceKind extends Kind<SliceReservation> {
    static final String PER_BUNDLE = "resources_per_bundle";
    static final String PER_VM = "chips_per_vm";
    static final Key VERSION =
            Key.of("accelerator_version", Key.TEXT).needed().titled("Version").suggesting(Generation.versions());
    private static final String PER_CHIP = "tpu_resource_per_chip";
    private static final String PER_SLICE = "pg_per_slice";
    private static final int MOST_CHIPS = 64;

    SliceKind() {
        super(
                "tpu_slice",
                SliceReservation.class,
                List.of(
                        VERSION,
                        Key.of("topology", Key.TOPOLOGY).needed().titled("Topology"),
                        Key.whole("num_slices", 1).as(Field.COUNT).titled("Slices"),
                        Key.of(PER_BUNDLE, Key.RESOURCES).as(Field.RESOURCES),
                        RequestReader.strategyKey("strategy"),
                        Key.whole(PER_VM, 1),
                        Key.whole(PER_CHIP, 1),
                        Key.of(PER_SLICE, Key.FLAG)));
    }

    static Generation generation(Value item) {
        Value version = item.require(VERSION.name());
        return Generation.ofVersion(version.text())
                .orElseThrow(() ->
                        version.mustBe("one of " + String.join(", ", Generation.versions()) + " (v5litepod is v5e)"));
    }

    static @Nullable Integer chips(Value item, String key) {
        return item.find(key).map(given -> (int) given.whole(1, MOST_CHIPS)).orElse(null);
    }

    @Override
    SliceReservation spec(Value item, RayRules rules) {
        SliceShape shape = RequestReader.reservable(generation(item), item.require("topology"), rules);
        SliceReservation slice = new SliceReservation(
                shape,
                item.wholeAt("num_slices", 1, Limits.BUNDLES, 1),
                item.find(PER_BUNDLE).map(RequestReader::resources).orElse(null),
                RequestReader.strategy(item.get("strategy"), Strategy.SPREAD),
                rules.chipsPerHost(shape),
                chips(item, PER_VM),
                chips(item, PER_CHIP),
                item.flagAt(PER_SLICE));
        RequestReader.checkDividesSlice(
                item.nearest(PER_BUNDLE, Resources.TPU),
                shape,
                slice.expand().bundle().get(Resources.TPU) / slice.expand().perChip());
        RequestReader.checkBundles(item.nearest("num_slices"), slice.expand().units());
        return slice;
    }

    @Override
    Fields write(SliceReservation slice) {
        return new Fields()
                .put("topology", slice.shape().topology().toString())
                .put("accelerator_version", slice.shape().generation().version())
                .putIf(slice.slices() != 1, "num_slices", slice.slices())
                .put(PER_BUNDLE, Arguments.amounts(slice.perBundle()))
                .put(PER_VM, slice.chipsPerVm())
                .put(PER_CHIP, slice.perChip())
                .putIf(slice.groupPerSlice(), PER_SLICE, true)
                .putIf(
                        slice.strategy() != Strategy.SPREAD,
                        "strategy",
                        slice.strategy().name());
    }

    @Override
    String python(String name, SliceReservation slice, PythonWriter python) {
        return python.assign(name, "ray.util.tpu", "slice_placement_group", write(slice));
    }

    @Override
    public Map<String, Object> starter() {
        return Map.of("accelerator_version", "v6e", "topology", "4x4", PER_BUNDLE, Map.of(Resources.TPU, 4));
    }
}
