package dev.berth.engine.workload;

import dev.berth.engine.cluster.Resources;
import dev.berth.engine.tpu.SliceShape;
import org.jspecify.annotations.Nullable;

/** A call of {@code slice_placement_group}; {@code hostChips} is what Ray takes a host to have. */
public record SliceReservation(
        SliceShape shape, int slices, @Nullable Resources perBundle, Strategy strategy, int hostChips) implements Spec {
    @Override
    public String kind() {
        return "tpu_slice";
    }

    @Override
    public Demand.Slices expand() {
        Resources bundle = (perBundle == null ? Resources.NONE : perBundle)
                .withDefault(Resources.CPU, 1)
                .withDefault(Resources.TPU, hostChips);
        return new Demand.Slices(shape, slices, bundle.positive(), strategy);
    }
}
