package dev.berth.engine.release;

import dev.berth.engine.tpu.SliceShape;
import dev.berth.engine.tpu.TpuGeneration;
import java.util.List;
import java.util.Optional;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/**
 * What differs between releases of Ray. Everything that depends on the release asks the one value that it is passed.
 *
 * @param number 2054 for 2.54
 */
public record RayRelease(int number) {
    /** The release that Berth's recorded answers come from. */
    public static final RayRelease RECORDED = new RayRelease(2054);

    /** The releases whose rules Berth knows. One outside them is planned as the nearest is. */
    public static final List<RayRelease> KNOWN =
            IntStream.rangeClosed(2048, 2059).mapToObj(RayRelease::new).toList();

    private static final Pattern VERSION = Pattern.compile("v?([1-9])\\.(\\d{1,3})(\\D.*)?");

    /** Empty unless the text starts like {@code 2.54}. */
    public static Optional<RayRelease> of(@Nullable String version) {
        Matcher parts = VERSION.matcher(version == null ? "" : version);
        return parts.matches()
                ? Optional.of(
                        new RayRelease(Integer.parseInt(parts.group(1)) * 1000 + Integer.parseInt(parts.group(2))))
                : Optional.empty();
    }

    /** Such as {@code 2.54}. */
    public String release() {
        return number / 1000 + "." + number % 1000;
    }

    public boolean has(RayFeature feature) {
        return feature.isIn(number);
    }

    /** Whether Berth plans with the feature though it is not established for this release. */
    public boolean assumes(RayFeature feature) {
        return feature.isUnsettledIn(number);
    }

    /** The chips of a host in a slice reservation, which need not be what the hosts have. */
    public int chipsPerHost(SliceShape shape) {
        if (shape.generation().coresPerChip() != 1) {
            return 4;
        }
        return has(shape.generation() == TpuGeneration.V6E ? RayFeature.V6E_HOSTS : RayFeature.V5E_HOSTS)
                ? shape.realChipsPerHost()
                : Math.min(8, shape.topology().chips());
    }

    /** The resource that the KubeRay autoscaler expects on every host; empty where it does not know the generation. */
    public Optional<String> autoscalerHeadResource(SliceShape shape) {
        return switch (shape.generation()) {
            case V2, V3 -> Optional.empty();
            case V4, V5P, V6E -> Optional.of(shape.headResource());
            case V5E ->
                Optional.of(has(RayFeature.TPU_NAMES) ? shape.headResource() : "TPU-v5e-" + shape.cores() + "-head");
            case V7X -> Optional.of(shape.headResource()).filter(name -> has(RayFeature.TPU_NAMES));
        };
    }

    @Override
    public String toString() {
        return "Ray " + release();
    }
}
