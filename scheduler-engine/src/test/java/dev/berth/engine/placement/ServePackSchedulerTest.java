package dev.berth.engine.placement;

import static org.assertj.core.api.Assertions.assertThat;

import dev.berth.engine.Scenarios;
import dev.berth.engine.workload.Scenario;
import dev.berth.engine.workload.Workload;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

class ServePackSchedulerTest {
    private static final String SMALL_AND_LARGE =
            "{id: large, resources: {CPU: 8}, labels: {zone: east}}, {id: small, resources: {CPU: 4}, labels: {zone: west}}";

    private static Scenario scenario(String nodes, String... deployments) {
        return scenarioOn("2.54.0", nodes, deployments);
    }

    private static List<Workload> passOrder(Scenario scenario) {
        Fleet fleet = new Fleet(scenario.cluster().nodes(), Set.of());
        return new ServePackScheduler(fleet, new TieBreaker(TieBreaker.FIRST), scenario.release(), scenario.workloads())
                .inPassOrder(scenario.workloads());
    }

    private static Scenario scenarioOn(String release, String nodes, String... deployments) {
        String workloads = Stream.of(deployments)
                .map(fields -> "{kind: serve_deployment, " + fields + "}")
                .collect(Collectors.joining(", "));
        return Scenarios.read(
                "cluster: {ray_version: " + release + ", nodes: [" + nodes + "]}\nworkloads: [" + workloads + "]");
    }

    /** Asks for this many replicas of each deployment that does not run yet, and returns each as node/fallback. */
    private static List<String> targets(int replicas, Scenario scenario) {
        Fleet fleet = new Fleet(scenario.cluster().nodes(), Set.of());
        ServePackScheduler packer = new ServePackScheduler(
                fleet, new TieBreaker(TieBreaker.FIRST), scenario.release(), scenario.workloads());
        List<String> targets = new ArrayList<>();
        for (Workload deployment : scenario.workloads()) {
            if (deployment.runningOn().isEmpty()) {
                packer.targets(deployment, replicas)
                        .forEach(target -> targets.add(fleet.node(target.node()).id() + "/" + target.fallback()));
            }
        }
        return targets;
    }

    @Test
    void fillsTheTightestNodeFirstAndStopsWhenRoomRunsOut() {
        Scenario scenario = scenario(SMALL_AND_LARGE, "name: a, ray_actor_options: {num_cpus: 3}");
        assertThat(targets(2, scenario)).containsExactly("small/0", "large/0");
        assertThat(targets(9, scenario)).containsExactly("small/0", "large/0", "large/0");
    }

    @Test
    void otherWorkMakesANodeTighterOrTooFull() {
        String nodes = "{id: idle, resources: {CPU: 4}}, {id: tight, resources: {CPU: 8}, available: {CPU: 2}},"
                + " {id: full, resources: {CPU: 8}, available: {CPU: 1}}";
        assertThat(targets(1, scenario(nodes, "name: a, ray_actor_options: {num_cpus: 2}")))
                .containsExactly("tight/0");
    }

    @Test
    void aNodeWithRunningReplicasComesFirstAndTheyCountAgainstIt() {
        Scenario scenario = scenario(
                SMALL_AND_LARGE.replace("{CPU: 8}", "{CPU: 8}, available: {CPU: 6}"),
                "name: old, ray_actor_options: {num_cpus: 2}, running_on: [large]",
                "name: a, ray_actor_options: {num_cpus: 4}");
        assertThat(targets(2, scenario)).containsExactly("large/0", "small/0");
    }

    @Test
    void aFallbackTakesTheRest() {
        String options = "{num_cpus: 4, label_selector: {zone: east}, fallback_strategy: [{label_selector: {}}]}";
        assertThat(targets(3, scenario(SMALL_AND_LARGE, "name: a, ray_actor_options: " + options)))
                .containsExactly("large/0", "large/0", "small/1");
    }

    @Test
    void aDeploymentWithALimitPerNodeKeepsOthersOffItsNodes() {
        Scenario scenario = scenario(SMALL_AND_LARGE, "name: capped, max_replicas_per_node: 2", "name: other");
        assertThat(targets(2, scenario)).containsExactly("small/0", "small/0", "large/0", "large/0");
    }

    @Test
    void thePassTakesGpusThenCpusThenCustomResourcesThenTheLowestLimit() {
        Scenario scenario = scenario(
                SMALL_AND_LARGE,
                "name: five-a-node, max_replicas_per_node: 5",
                "name: two-a-node, max_replicas_per_node: 2",
                "name: ssd, ray_actor_options: {resources: {ssd: 1}}",
                "name: cpus, ray_actor_options: {num_cpus: 4}",
                "name: gpu, ray_actor_options: {num_gpus: 1}");
        assertThat(passOrder(scenario))
                .extracting(Workload::name)
                .containsExactly("gpu", "cpus", "ssd", "two-a-node", "five-a-node");
    }

    @Test
    void from255ANodeThatThePassHasUsedComesBeforeATighterOne() {
        String[] deployments = {"name: big, ray_actor_options: {num_cpus: 5}", "name: little"};
        String nodes = "{id: small, resources: {CPU: 2}}, {id: large, resources: {CPU: 8}}";
        assertThat(targets(1, scenarioOn("2.54.0", nodes, deployments))).containsExactly("large/0", "small/0");
        assertThat(targets(1, scenarioOn("2.55.0", nodes, deployments))).containsExactly("large/0", "large/0");
    }

    @Test
    void from255ThePassCountsAgainstWhatABusyNodeHasFree() {
        String nodes = "{id: busy, resources: {CPU: 8}, available: {CPU: 1}}, {id: idle, resources: {CPU: 4}}";
        assertThat(targets(2, scenarioOn("2.54.0", nodes, "name: a"))).containsExactly("busy/0", "busy/0");
        assertThat(targets(2, scenarioOn("2.55.0", nodes, "name: a"))).containsExactly("busy/0", "idle/0");
    }

    @Test
    void from256ADeploymentWithALimitPerNodeGoesFirstAndSharesItsNodes() {
        String[] deployments = {"name: capped, max_replicas_per_node: 2", "name: other"};
        assertThat(passOrder(scenarioOn("2.55.0", SMALL_AND_LARGE, deployments)))
                .extracting(Workload::name)
                .containsExactly("other", "capped");
        Scenario later = scenarioOn("2.56.0", SMALL_AND_LARGE, deployments);
        assertThat(passOrder(later)).extracting(Workload::name).containsExactly("capped", "other");
        assertThat(targets(2, later)).containsOnly("small/0");
    }
}
