package dev.berth.engine.autoscale;

import dev.berth.engine.cluster.NodeType;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import java.util.function.Predicate;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/**
 * The outcome of one round.
 *
 * @param launch hosts wanted, by type
 * @param infeasible the workloads with any unit left over
 */
public record ScalingDecision(
        Map<String, Integer> launch, List<Launch> reasons, List<Termination> terminate, Set<String> infeasible) {
    /**
     * Hosts of a type that are wanted for one reason.
     *
     * @param workloads the demand that the round put on them; empty for {@code min_workers}
     * @param why why this type beat the next
     */
    public record Launch(String type, int hosts, List<String> workloads, String why) {
        /** One for each type and reason. */
        public static List<Launch> merged(List<Launch> all) {
            return all.stream()
                    .collect(Collectors.groupingBy(
                            each -> List.of(each.type, each.why), LinkedHashMap::new, Collectors.toList()))
                    .values()
                    .stream()
                    .map(alike -> new Launch(
                            alike.get(0).type,
                            alike.stream().mapToInt(Launch::hosts).sum(),
                            alike.stream()
                                    .flatMap(each -> each.workloads.stream())
                                    .distinct()
                                    .toList(),
                            alike.get(0).why))
                    .toList();
        }
    }

    /** The hosts that groups ask for by their replica counts, which KubeRay starts with or without an autoscaler. */
    public static ScalingDecision ofReplicas(List<NodeType> types) {
        List<Launch> reasons = types.stream()
                .filter(type -> type.starting() > 0)
                .map(type -> new Launch(
                        type.name(),
                        (int) type.starting(),
                        List.of(),
                        "its replicas are asked for, and have not started yet"))
                .toList();
        return new ScalingDecision(
                reasons.stream().collect(Collectors.toMap(Launch::type, Launch::hosts, Integer::sum, TreeMap::new)),
                reasons,
                List.of(),
                Set.of());
    }

    public int hosts() {
        return launch.values().stream().mapToInt(hosts -> hosts).sum();
    }

    /** This decision with the launches of an earlier one. */
    public ScalingDecision after(ScalingDecision earlier) {
        Map<String, Integer> all = new TreeMap<>(earlier.launch);
        launch.forEach((type, hosts) -> all.merge(type, hosts, Integer::sum));
        return new ScalingDecision(
                all, Stream.concat(earlier.reasons.stream(), reasons.stream()).toList(), terminate, infeasible);
    }

    /** This decision with those launches of a later one that start {@code hosts}. */
    public ScalingDecision andLaunches(ScalingDecision later, Map<String, Integer> hosts) {
        Map<String, Integer> all = new TreeMap<>(launch);
        hosts.forEach((type, count) -> all.merge(type, count, Integer::sum));
        Stream<Launch> added = later.reasons.stream().filter(reason -> hosts.containsKey(reason.type));
        return new ScalingDecision(all, Stream.concat(reasons.stream(), added).toList(), terminate, infeasible);
    }

    /** This decision without the termination of some nodes. */
    public ScalingDecision sparing(Predicate<String> spared) {
        return new ScalingDecision(
                launch,
                reasons,
                terminate.stream().filter(each -> !spared.test(each.node)).toList(),
                infeasible);
    }

    /** A node to end, and why. */
    public record Termination(String node, String why) {}
}
