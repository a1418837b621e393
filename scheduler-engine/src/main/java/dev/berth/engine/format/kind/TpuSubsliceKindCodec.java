package dev.berth.engine.format.kind;

import dev.berth.engine.format.document.DocumentValue;
import dev.berth.engine.format.document.MapBuilder;
import dev.berth.engine.origin.Field;
import dev.berth.engine.release.RayRelease;
import dev.berth.engine.workload.PlacementStrategy;
import dev.berth.engine.workload.SubsliceReservation;
import java.util.List;
import java.util.Map;

/** Reads and writes workloads of kind {@code tpu_subslice}: reservations of part of a running TPU slice. */
final class TpuSubsliceKindCodec extends WorkloadKindCodec<SubsliceReservation> {
    private static final String TOPOLOGY = "subslice_topology";

    TpuSubsliceKindCodec() {
        super(
                "tpu_subslice",
                SubsliceReservation.class,
                List.of(
                        TpuSliceKindCodec.VERSION,
                        SchemaKey.of(TOPOLOGY, SchemaKey.TOPOLOGY)
                                .withField(Field.TOPOLOGY)
                                .asRequired()
                                .titled("Topology"),
                        SchemaKey.integer(TpuSliceKindCodec.PER_VM, 1),
                        SchemaKey.of(TpuSliceKindCodec.PER_BUNDLE, SchemaKey.RESOURCES)
                                .withField(Field.RESOURCES),
                        RayArgumentReader.strategyKey("strategy")));
    }

    @Override
    SubsliceReservation spec(DocumentValue item, RayRelease release) {
        SubsliceReservation part = new SubsliceReservation(
                RayArgumentReader.reservable(TpuSliceKindCodec.generation(item), item.require(TOPOLOGY), release),
                TpuSliceKindCodec.chips(item, TpuSliceKindCodec.PER_VM),
                item.find(TpuSliceKindCodec.PER_BUNDLE)
                        .map(RayArgumentReader::resources)
                        .orElse(null),
                RayArgumentReader.strategy(item.get("strategy"), PlacementStrategy.STRICT_SPREAD));
        RayArgumentReader.checkDividesSlice(item.nearest(TpuSliceKindCodec.PER_VM), part.shape(), part.hostChips());
        return part;
    }

    @Override
    MapBuilder write(SubsliceReservation part) {
        return new MapBuilder()
                .put(TOPOLOGY, part.shape().topology().toString())
                .put(TpuSliceKindCodec.VERSION.name(), part.shape().generation().version())
                .put(TpuSliceKindCodec.PER_VM, part.chipsPerVm())
                .put(TpuSliceKindCodec.PER_BUNDLE, WorkloadToMapConverter.amounts(part.perBundle()))
                .putIf(
                        part.strategy() != PlacementStrategy.STRICT_SPREAD,
                        "strategy",
                        part.strategy().name());
    }

    @Override
    String python(String name, SubsliceReservation part, PythonProgramGenerator python) {
        return python.assign(name, "ray.util.tpu", "subslice_placement_group", write(part));
    }

    @Override
    public Map<String, Object> initialValues() {
        return Map.of(TpuSliceKindCodec.VERSION.name(), "v6e", TOPOLOGY, "2x4");
    }
}
