package dev.berth.engine.autoscale;

import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Predicate;

/**
 * The outcome of one round.
 *
 * @param launch hosts wanted, by type
 * @param infeasible the workloads with any unit left over
 */
public record Decision(
        Map<String, Integer> launch, List<Launch> reasons, List<Termination> terminate, Set<String> infeasible) {
    /**
     * Hosts of a type that are wanted for one reason.
     *
     * @param workloads the demand that the round put on them; empty for {@code min_workers}
     * @param why why this type beat the next
     */
    public record Launch(String type, int hosts, List<String> workloads, String why) {}

    /** This decision without the termination of some nodes. */
    public Decision sparing(Predicate<String> spared) {
        return new Decision(
                launch,
                reasons,
                terminate.stream().filter(each -> !spared.test(each.node)).toList(),
                infeasible);
    }

    /** A node to end, and why. */
    public record Termination(String node, String why) {}
}
