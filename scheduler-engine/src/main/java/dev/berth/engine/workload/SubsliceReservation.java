package dev.berth.engine.workload;

import static java.util.Objects.requireNonNullElse;

import dev.berth.engine.cluster.RayNode;
import dev.berth.engine.cluster.Resources;
import dev.berth.engine.cluster.TpuSlice;
import dev.berth.engine.label.Labels;
import dev.berth.engine.label.Selector;
import dev.berth.engine.tpu.SliceShape;
import java.util.Collection;
import java.util.Collections;
import java.util.Comparator;
import java.util.List;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** A call of {@code subslice_placement_group}: a block of hosts in a larger slice that runs already. */
public record SubsliceReservation(
        SliceShape shape,
        @Nullable Integer chipsPerVm,
        @Nullable Resources perBundle,
        PlacementStrategy strategy) implements WorkloadSpec {
    /** Only a slice of several hosts has parts, and its hosts have this many chips. */
    private static final int HOST_CHIPS = 4;

    @Override
    public String kind() {
        return "tpu_subslice";
    }

    public int hostChips() {
        return requireNonNullElse(chipsPerVm, HOST_CHIPS);
    }

    @Override
    public Demand.Gangs expand() {
        Resources each = (perBundle == null ? Resources.NONE : perBundle)
                .withDefault(Resources.CPU, 1)
                .withDefault(Resources.TPU, hostChips());
        Bundle bundle = new Bundle(
                each.positive(),
                Selector.of(Labels.ACCELERATOR_TYPE, shape.generation().acceleratorType()));
        return new Demand.Gangs(
                List.of(new Gang(Collections.nCopies(shape.topology().chips() / hostChips(), bundle), strategy)),
                1,
                null,
                false);
    }

    /** The slices that it could be a part of, the smallest first. */
    public List<TpuSlice> parentsAmong(Collection<RayNode> nodes) {
        return TpuSlice.among(nodes).stream()
                .filter(slice ->
                        slice.isWhole() && slice.shape().filter(this::isPartOf).isPresent())
                .sorted(Comparator.comparingInt(TpuSlice::hostsNeeded))
                .toList();
    }

    private boolean isPartOf(SliceShape parent) {
        return parent.generation() == shape.generation()
                && parent.topology().chips() > shape.topology().chips()
                && IntStream.range(0, 3)
                        .allMatch(axis -> parent.topology().length(axis)
                                >= shape.topology().length(axis));
    }
}
