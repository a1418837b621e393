package dev.berth.engine.tpu;

import java.util.Collections;
import java.util.Comparator;
import java.util.Optional;
import java.util.stream.Stream;

/** A generation and a topology, and the names that Ray derives from them. */
public record SliceShape(TpuGeneration generation, TpuTopology topology) {
    /** The squarest topology that has the cores of a pod type such as {@code v4-32}. */
    public static Optional<SliceShape> ofPodType(String podType) {
        return TpuGeneration.ofVersion(podType.replaceFirst("-.*", ""))
                .flatMap(generation -> Stream.concat(generation.topologies().stream(), Stream.of("2x2"))
                        .flatMap(text -> TpuTopology.parse(text).stream())
                        .map(topology -> new SliceShape(generation, topology))
                        .filter(shape -> shape.podType().equalsIgnoreCase(podType))
                        .filter(shape -> generation.coresPerChip() == 1
                                || shape.topology.axes().size() == (generation.compareTo(TpuGeneration.V4) < 0 ? 2 : 3))
                        .min(Comparator.comparing(shape -> Collections.max(shape.topology.axes()))));
    }

    /** The chips of one of Google's machines. */
    public int realChipsPerHost() {
        return Math.min(topology.chips(), generation.coresPerChip() == 1 && topology.chips() <= 8 ? 8 : 4);
    }

    public String podType() {
        return generation.version() + "-" + cores();
    }

    /** The resource that worker 0 of a started slice has. */
    public String headResource() {
        return "TPU-" + podType() + "-head";
    }

    public static boolean isHeadResource(String name) {
        return name.startsWith("TPU-") && name.endsWith("-head");
    }

    /** Whether the ends of an axis are linked, after Google's "How to Scale Your Model". Ray does not model it. */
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
