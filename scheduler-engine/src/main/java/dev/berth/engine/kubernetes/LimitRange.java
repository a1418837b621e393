package dev.berth.engine.kubernetes;

import dev.berth.engine.origin.Origin;
import java.util.Map;

/**
 * One entry of a LimitRange, with the defaults that the API server gives such an entry.
 *
 * @param perContainer false for an entry of type {@code Pod}
 * @param maxRatio the greatest limit, as a multiple of the request
 */
public record LimitRange(
        String name,
        boolean perContainer,
        Amounts min,
        Amounts max,
        Amounts defaultLimits,
        Amounts defaultRequests,
        Map<String, Double> maxRatio,
        Origin origin) {}
