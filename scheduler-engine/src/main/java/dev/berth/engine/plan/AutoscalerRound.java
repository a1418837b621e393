package dev.berth.engine.plan;

import dev.berth.engine.autoscale.ScalingDecision;
import java.util.Map;

/** A round of the autoscaler that decided to launch or terminate something.
 *
 * @param started the number of hosts that joined the cluster as a result, by type
 */
public record AutoscalerRound(ScalingDecision decision, Map<String, Integer> started) {}
