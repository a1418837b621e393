package dev.berth.engine.tpu;

import java.util.Collections;
import java.util.Comparator;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;

/**
 * The shape of a TPU slice (a generation and a topology), and the pod type and resource names that Ray derives from it.
 */
public record SliceShape(TpuGeneration generation, TpuTopology topology) {
    /**
     * Returns the shape for a pod type such as {@code v4-32}. Of the topologies with that many cores, it picks the one
     * whose longest axis is shortest.
     */
    public static Optional<SliceShape> ofPodType(String podType) {
        return TpuGeneration.ofVersion(podType.replaceFirst("-.*", ""))
                .flatMap(generation -> Stream.of(generation.topologies(), generation.laterTopologies(), List.of("2x2"))
                        .flatMap(List::stream)
                        .flatMap(text -> TpuTopology.parse(text).stream())
                        .map(topology -> new SliceShape(generation, topology))
                        .filter(shape -> shape.podType().equalsIgnoreCase(podType))
                        .filter(shape -> generation.coresPerChip() == 1
                                || shape.topology.axes().size() == (generation.compareTo(TpuGeneration.V4) < 0 ? 2 : 3))
                        .min(Comparator.comparing(shape -> Collections.max(shape.topology.axes()))));
    }

    /** Returns the number of chips that each of Google's hosts really has in a slice of this shape. */
    public int realChipsPerHost() {
        return Math.min(topology.chips(), generation.coresPerChip() == 1 && topology.chips() <= 8 ? 8 : 4);
    }

    public String podType() {
        return generation.version() + "-" + cores();
    }

    /** Returns the name of the resource that Ray gives to worker 0 of a slice, such as {@code TPU-v4-32-head}. */
    public String headResource() {
        return "TPU-" + podType() + "-head";
    }

    public static boolean isHeadResource(String name) {
        return name.startsWith("TPU-") && name.endsWith("-head");
    }

    /**
     * Returns whether an axis has a wraparound link between its ends, according to Google's "How to Scale Your Model".
     * Ray does not model these links.
     */
    public boolean wraps(int axis) {
        return switch (generation) {
            case V4, V5P, V7X ->
                topology.axes().size() == 3 && topology.axes().stream().allMatch(length -> length % 4 == 0);
            case V5E, V6E -> topology.length(axis) == 16;
            case V2, V3 -> false;
        };
    }

    public int cores() {
        return topology.chips() * generation.coresPerChip();
    }

    @Override
    public String toString() {
        return generation.version() + " " + topology;
    }
}
