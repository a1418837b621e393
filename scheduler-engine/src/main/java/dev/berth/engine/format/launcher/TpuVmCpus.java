package dev.berth.engine.format.launcher;

import dev.berth.engine.cluster.Resources;
import dev.berth.engine.tpu.SliceShape;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** The vCPUs that Google Cloud gives each host of a TPU VM. */
final class TpuVmCpus {
    private TpuVmCpus() {}

    /** Returns the CPUs of one host; no resources if {@code shape} is null or its hosts' size is not known. */
    static Resources of(@Nullable SliceShape shape) {
        if (shape == null) {
            return Resources.NONE;
        }
        Map<Integer, Integer> byChipsOfHost = switch (shape.generation()) {
            case V2, V3 -> Map.of(4, 96);
            case V4 -> Map.of(4, 240);
            case V5P -> Map.of(4, 208);
            case V5E -> Map.of(1, 24, 4, 112, 8, 224);
            case V6E -> Map.of(1, 44, 4, 180);
            case V7X -> Map.of(4, 224);
        };
        Integer cpus = byChipsOfHost.get(shape.realChipsPerHost());
        return cpus == null ? Resources.NONE : Resources.NONE.with(Resources.CPU, cpus);
    }
}
