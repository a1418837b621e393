package dev.berth.engine.plan;

import dev.berth.engine.autoscale.ScalingDecision;
import java.util.Map;

/**
 * A round of the autoscaler that wanted something.
 *
 * @param started the hosts that came of it, by type: whole replicas only
 */
public record AutoscalerRound(ScalingDecision decision, Map<String, Integer> started) {}
