package dev.berth.engine.tpu;

import java.util.Map;
import java.util.Optional;

/**
 * What differs between releases of Ray. Everything that depends on the release asks the one value that it is passed.
 *
 * @param release such as {@code 2.54}
 * @param flatHostChips the chips that it assumes on a host of a generation with one core a chip
 * @param autoscalerNames what its KubeRay autoscaler calls each generation that it knows
 */
public record RayRules(String release, int flatHostChips, Map<Generation, String> autoscalerNames) {
    /** The release that Berth's recorded answers come from. */
    public static final RayRules RECORDED = new RayRules(
            "2.54",
            8,
            Map.of(Generation.V4, "v4", Generation.V5P, "v5p", Generation.V5E, "v5e", Generation.V6E, "v6e"));

    /** The chips of a host in a slice reservation, which need not be what the hosts have. */
    public int chipsPerHost(SliceShape shape) {
        return shape.generation().coresPerChip() == 1
                ? Math.min(flatHostChips, shape.topology().chips())
                : 4;
    }

    /** The resource that the KubeRay autoscaler expects on every host; empty where it does not know the generation. */
    public Optional<String> autoscalerHeadResource(SliceShape shape) {
        return Optional.ofNullable(autoscalerNames.get(shape.generation()))
                .map(name -> "TPU-" + name + "-" + shape.cores() + "-head");
    }

    @Override
    public String toString() {
        return "Ray " + release;
    }
}
