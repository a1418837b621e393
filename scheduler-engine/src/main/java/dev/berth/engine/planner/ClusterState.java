package dev.berth.engine.planner;

import static java.util.Objects.requireNonNull;

import dev.berth.engine.autoscale.ScalingDecision;
import dev.berth.engine.cluster.NodeType;
import dev.berth.engine.cluster.RayNode;
import dev.berth.engine.placement.Fleet;
import dev.berth.engine.placement.TieBreaker;
import dev.berth.engine.plan.AutoscalerRound;
import dev.berth.engine.plan.UnitPlacements;
import dev.berth.engine.plan.WhatIf;
import dev.berth.engine.provider.Instance;
import dev.berth.engine.provider.NodeProvider;
import dev.berth.engine.workload.Demand;
import dev.berth.engine.workload.Scenario;
import dev.berth.engine.workload.Workload;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;

/** Everything that the planner's steps change: the instances, the Ray nodes with what is free on them, and the submitted work. */
final class ClusterState {
    final Scenario scenario;
    final WhatIf whatIf;
    final Fleet fleet;
    final RayCoreSchedulers placers;

    /** One for each workload that has units to place, by name. */
    final Map<String, WorkloadPlacementState> submissions = new LinkedHashMap<>();

    /** The work that has been submitted and has not ended. Queued tasks join it only after the work that lasts has settled. */
    final List<WorkloadPlacementState> active = new ArrayList<>();

    /** The {@code request_resources} calls so far, each as the workload that made it. */
    final List<Workload> resourceRequests;

    final List<AutoscalerRound> rounds = new ArrayList<>();

    private final List<Instance> instances = new ArrayList<>();

    /** For each node of the fleet, the position of its instance. */
    private final List<Integer> instanceOfNode = new ArrayList<>();

    private final Map<String, Integer> pendingHosts = new TreeMap<>();
    private final Map<String, Integer> nextReplica = new HashMap<>();
    private final Set<String> takenNames;

    /** @param takenNames names that no new node may get, which include those of the nodes that a what-if took away */
    ClusterState(Scenario scenario, WhatIf whatIf, TieBreaker tieBreaker, Set<String> takenNames) {
        this.scenario = scenario;
        this.whatIf = whatIf;
        this.takenNames = takenNames;
        fleet = Planner.fleetOf(scenario);
        placers = new RayCoreSchedulers(fleet, tieBreaker);
        resourceRequests = placers.resourceRequests();
        for (RayNode node : scenario.cluster().nodes()) {
            instanceOfNode.add(instances.size());
            instances.add(Instance.alreadyRunning(node));
        }
    }

    /** Creates a submission for each workload, with the units that already run in their places. */
    void prepareSubmissions() {
        for (Workload workload : scenario.workloads()) {
            if (!(workload.demand() instanceof Demand.ClusterResourceConstraint)) {
                submissions.put(
                        workload.name(),
                        WorkloadPlacementState.of(workload, fleet, name -> requireNonNull(submissions.get(name))));
            }
        }
    }

    List<Instance> instances() {
        return Collections.unmodifiableList(instances);
    }

    /** Whether this plan launched the node of that number. */
    boolean isLaunched(int node) {
        return node != UnitPlacements.NOWHERE
                && instances.get(instanceOfNode.get(node)).launched();
    }

    /** Returns the number of hosts that stay pending, by type. */
    Map<String, Integer> pendingHosts() {
        return pendingHosts;
    }

    long pendingUnits() {
        return active.stream().mapToLong(WorkloadPlacementState::pending).sum();
    }

    /** Adds an instance for each host of the type's next replica. */
    void addReplica(NodeType type, NodeProvider.Answer answer) {
        int replica = type.firstFreeReplica(nextReplica.getOrDefault(type.name(), 0), takenNames);
        nextReplica.put(type.name(), replica + 1);
        for (int host = 0; host < type.hostsPerReplica(); host++) {
            instances.add(Instance.of(type.start(replica, host, false), answer));
        }
        if (answer instanceof NodeProvider.Answer.StaysPending) {
            pendingHosts.merge(type.name(), type.hostsPerReplica(), Integer::sum);
        }
    }

    /** Makes the instance at this position a Ray node. */
    void join(int instance) {
        instances.set(instance, instances.get(instance).in(Instance.State.RUNNING));
        instanceOfNode.add(instance);
        fleet.add(instances.get(instance).node());
    }

    void terminate(List<ScalingDecision.Termination> terminations) {
        for (ScalingDecision.Termination termination : terminations) {
            int node = fleet.number(termination.node());
            int instance = instanceOfNode.get(node);
            instances.set(instance, instances.get(instance).in(Instance.State.TERMINATED));
            fleet.remove(node);
        }
    }
}
