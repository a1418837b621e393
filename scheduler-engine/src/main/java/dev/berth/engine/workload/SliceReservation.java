package dev.berth.engine.workload;

import dev.berth.engine.cluster.Resources;
import dev.berth.engine.tpu.SliceShape;
import org.jspecify.annotations.Nullable;

/** A call of {@code slice_placement_group}. */
public record SliceReservation(
        SliceShape shape, int slices, @Nullable Resources perBundle, Strategy strategy) implements Spec {
    @Override
    public String kind() {
        return "tpu_slice";
    }

    @Override
    public Demand.Slices expand() {
        Resources bundle = (perBundle == null ? Resources.NONE : perBundle)
                .withDefault(Resources.CPU, 1)
                .withDefault(Resources.TPU, shape.rayChipsPerHost());
        return new Demand.Slices(shape, slices, bundle.positive(), strategy);
    }
}
