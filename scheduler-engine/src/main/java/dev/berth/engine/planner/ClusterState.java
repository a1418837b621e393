package dev.berth.engine.planner;

import static java.util.Objects.requireNonNull;

import dev.berth.engine.autoscale.ScalingDecision;
import dev.berth.engine.cluster.NodeType;
import dev.berth.engine.cluster.RayNode;
import dev.berth.engine.collect.Lists;
import dev.berth.engine.placement.Fleet;
import dev.berth.engine.placement.TieBreaker;
import dev.berth.engine.plan.AutoscalerRound;
import dev.berth.engine.plan.UnitPlacements;
import dev.berth.engine.plan.WhatIf;
import dev.berth.engine.provider.Instance;
import dev.berth.engine.provider.KubernetesNodeProvider;
import dev.berth.engine.provider.NodeProvider;
import dev.berth.engine.provider.PendingHosts;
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
import org.jspecify.annotations.Nullable;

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

    /** Null if nothing is known that could keep a pod from starting. */
    @Nullable
    KubernetesNodeProvider kubernetes;

    /** The instances before this position have had their chance to join. */
    int nextToJoin;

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

    /** Adds the manifest's nodes whose pods do not start, and keeps the provider for the launches to come. */
    void takeUp(KubernetesStart start) {
        kubernetes = start.provider();
        start.pending().forEach(this::add);
    }

    private void add(Instance instance) {
        instances.add(instance);
        if (instance.state() == Instance.State.PENDING && !instance.node().head()) {
            pendingHosts.merge(requireNonNull(instance.node().type()), 1, Integer::sum);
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
            RayNode node = type.start(replica, host, false);
            add(Instance.of(node, answer.ofHost(host)));
            if (kubernetes != null) {
                kubernetes.named(node);
            }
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
        if (kubernetes != null && !terminations.isEmpty()) {
            kubernetes.end(Lists.map(terminations, ScalingDecision.Termination::node));
            startPodsThatFoundRoom(kubernetes);
        }
    }

    private void startPodsThatFoundRoom(KubernetesNodeProvider provider) {
        for (int index = 0; index < instances.size(); index++) {
            RayNode node = instances.get(index).node();
            if (instances.get(index).state() == Instance.State.PENDING
                    && provider.podOf(node.id()).isPresent()
                    && provider.answerOf(node) instanceof NodeProvider.Answer.Starts) {
                instances.set(index, instances.get(index).in(Instance.State.REQUESTED));
                pendingHosts.computeIfPresent(
                        requireNonNull(node.type()), (type, hosts) -> hosts == 1 ? null : hosts - 1);
                nextToJoin = Math.min(nextToJoin, index);
            }
        }
    }

    /** Whether work on the node must wait for a launch: that of the node, or that of the machine for its pod. */
    boolean startsLater(int node) {
        return isLaunched(node)
                || (kubernetes != null
                        && node != UnitPlacements.NOWHERE
                        && kubernetes.waitsForMachine(fleet.node(node).id()));
    }

    /** Returns the pending hosts that other work keeps from starting. The rest never start, as things are configured. */
    List<RayNode> hostsThatMayYetStart() {
        Map<String, List<RayNode>> byType = new LinkedHashMap<>();
        PendingHosts.among(instances)
                .forEach(pending -> byType.computeIfAbsent(pending.type(), type -> new ArrayList<>())
                        .addAll(pending.hosts()));
        List<RayNode> hosts = new ArrayList<>();
        byType.forEach((type, pending) -> hosts.addAll(
                kubernetes == null
                        ? pending
                        : pending.subList(
                                0,
                                kubernetes.hostsThatMayYetStart(
                                        scenario.cluster().type(type).orElseThrow(), pending.size()))));
        return hosts;
    }
}
