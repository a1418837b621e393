package dev.berth.engine.autoscale;

import static dev.berth.engine.wording.Words.quote;

import dev.berth.engine.cluster.Cluster;
import dev.berth.engine.cluster.NodeType;
import dev.berth.engine.cluster.RayNode;
import dev.berth.engine.cluster.Resources;
import dev.berth.engine.collect.Lists;
import dev.berth.engine.input.InputLimits;
import dev.berth.engine.placement.Fleet;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.function.ToIntFunction;

/** The nodes of a round: the fleet's, under their own numbers, then those that the round plans. */
final class RoundHosts {
    private final Fleet fleet;
    private final List<NodeType> types;
    private final List<Integer> plannedTypes = new ArrayList<>();
    private final long[] room;
    private final int[] counts;
    private final List<SchedulingNode> fresh;
    private final boolean limited;
    private final ToIntFunction<NodeType> priority;

    private long clusterRoom;

    /** How many of the planned hosts an earlier round launched. */
    private int booting;

    /** Whether running nodes count the resources that a raylet adds by itself, even where the input leaves them out. */
    private boolean withImplicitResources;

    /** @param limited false to ask what the autoscaler would do if no limit held */
    RoundHosts(
            Cluster cluster, Fleet fleet, LaunchableTypes provider, boolean limited, ToIntFunction<NodeType> priority) {
        this.priority = priority;
        this.fleet = fleet;
        types = cluster.types();
        counts = types.stream().mapToInt(type -> fleet.aliveOfType(type.name())).toArray();
        this.limited = limited;

        long workers = fleet.workers();
        room = new long[types.size()];
        for (int at = 0; at < room.length; at++) {
            NodeType type = types.get(at);
            long left = limited ? type.maxWorkers() - fleet.workers(type.name()) : InputLimits.NODES;
            room[at] = provider.canLaunch(type) ? left / type.hostsPerLaunch() : 0;
            // The autoscaler counts what one launch brings as one worker.
            workers -= counts[at] - counts[at] / type.hostsPerLaunch();
        }
        Long limit = limited ? cluster.maxWorkers() : null;
        // One past Berth's own limit, so that a plan which needs more is refused rather than called impossible.
        clusterRoom = Math.min(InputLimits.NODES + 1, limit == null ? Long.MAX_VALUE : limit) - workers;
        fresh = Lists.map(types, type -> new SchedulingNode(fleet.emptyCapacity(type.resources()), 0));
    }

    Fleet fleet() {
        return fleet;
    }

    List<NodeType> types() {
        return types;
    }

    int size() {
        return fleet.size() + plannedTypes.size();
    }

    int count(int type) {
        return counts[type];
    }

    int priority(int type) {
        return priority.applyAsInt(types.get(type));
    }

    long room(int type) {
        return room[type];
    }

    long clusterRoom() {
        return clusterRoom;
    }

    SchedulingNode fresh(int type) {
        return fresh.get(type);
    }

    /** The type of a planned host; -1 for a running one. */
    int plannedType(int host) {
        return host < fleet.size() ? -1 : plannedTypes.get(host - fleet.size());
    }

    /** Refuses the input if so many more hosts, the last of this type, would pass Berth's own limit. */
    void checkSize(long more, int type) {
        if (limited && fleet.workers() + plannedTypes.size() + more > InputLimits.NODES) {
            throw types.get(type)
                    .origin()
                    .refuse("The autoscaler would bring the cluster past " + InputLimits.NODES + " nodes with "
                            + quote(types.get(type).name()) + ", the most that Berth takes.");
        }
    }

    int plan(int type) {
        plannedTypes.add(type);
        counts[type] += types.get(type).hostsPerLaunch();
        room[type]--;
        clusterRoom--;
        return size() - 1;
    }

    /** Adds hosts that an earlier round launched and that have not joined yet. The autoscaler sees them as their types declare. */
    void addBooting(Map<String, Integer> hostsByType) {
        for (int type = 0; type < types.size(); type++) {
            NodeType declared = types.get(type);
            for (int launches = hostsByType.getOrDefault(declared.name(), 0) / declared.hostsPerLaunch();
                    launches > 0;
                    launches--) {
                plan(type);
            }
        }
        booting = plannedTypes.size();
    }

    /** The hosts that this round wants, by type. */
    Map<String, Integer> planned() {
        Map<String, Integer> launch = new TreeMap<>();
        plannedTypes
                .subList(booting, plannedTypes.size())
                .forEach(type ->
                        launch.merge(types.get(type).name(), types.get(type).hostsPerLaunch(), Integer::sum));
        return launch;
    }

    void countImplicitResources() {
        withImplicitResources = true;
    }

    /** How many resources a running node has beyond those that the input gives it: memory, object store, and its address. */
    int implicitResources(int host) {
        if (!withImplicitResources) {
            return 0;
        }
        RayNode node = fleet.node(host);
        Resources given = node.resources();
        if (given.names(Resources.OBJECT_STORE)) {
            // Only a real node reports its object store, and it reports all the rest too.
            return 0;
        }
        int count = given.names(Resources.MEMORY) ? 2 : 3;
        return node.head() && !given.names(Resources.HEAD) ? count + 1 : count;
    }
}
