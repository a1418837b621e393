package dev.berth.engine.cluster;

import dev.berth.engine.label.Labels;
import dev.berth.engine.origin.Origin;
import dev.berth.engine.tpu.SliceShape;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.Set;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/**
 * What the autoscaler may launch. It knows only {@code resources} and {@code labels}; {@link #start} gives the rest.
 *
 * @param minWorkers in hosts
 * @param maxWorkers in hosts, without the head
 * @param starting the hosts that the group's {@code replicas} ask for, and that do not run yet
 * @param hostsPerLaunch the hosts that come of each node that the autoscaler asks for: a slice's under {@code ray up}
 * @param priority among types that score alike, the autoscaler takes the highest
 * @param started what a started node has beyond the declaration
 * @param origin the group, or the entry under {@code node_types}
 */
public record NodeType(
        String name,
        Resources resources,
        Map<String, String> labels,
        long minWorkers,
        long maxWorkers,
        long starting,
        int hostsPerReplica,
        int hostsPerLaunch,
        @Nullable Double idleTimeoutSeconds,
        int priority,
        Started started,
        Manager manager,
        Origin origin) {
    /** What starts its nodes. KubeRay and the launcher count their limits in replicas, and a scenario in hosts. */
    public enum Manager {
        SCENARIO,
        KUBERAY,
        LAUNCHER
    }
    /**
     * What Ray detects on a started node, and what cannot be known before one starts.
     *
     * @param resources those that differ from the declared ones; 0 for one that a started node lacks
     * @param pod what only Kubernetes knows of it
     */
    public record Started(
            @Nullable SliceShape tpu,
            Resources resources,
            Map<String, String> labels,
            PodConstraints pod,
            UnknownFields unknown) {}

    public String sliceName(int replica) {
        return name + "-" + replica;
    }

    public String nodeId(int replica, int host) {
        return name + "-" + replica + "-" + host;
    }

    /** The first replica index from {@code from} on whose node id and slice name are not taken. */
    public int firstFreeReplica(int from, Set<String> takenNames) {
        int replica = from;
        while (isTaken(replica, takenNames)) {
            replica++;
        }
        return replica;
    }

    private boolean isTaken(int replica, Set<String> names) {
        return (started.tpu != null && names.contains(sliceName(replica)))
                || IntStream.range(0, hostsPerReplica).anyMatch(host -> names.contains(nodeId(replica, host)));
    }

    /** A host of a replica, as it is once started, and all free. */
    public RayNode start(int replica, int host, boolean head) {
        String id = nodeId(replica, host);
        return new RayNode(
                id,
                null,
                name,
                head,
                startedResources(replica, host),
                Resources.NONE,
                startedLabels(id, replica, host),
                0,
                started.unknown,
                origin);
    }

    /** Its first host, which stands for any. */
    public RayNode sample() {
        return start(0, 0, false);
    }

    public Map<String, String> startedLabels(String id, int replica, int host) {
        Map<String, String> all = new LinkedHashMap<>();
        all.put(Labels.NODE_ID, id);
        all.put(Labels.NODE_GROUP, name);
        SliceShape tpu = started.tpu;
        if (tpu != null) {
            all.put(Labels.ACCELERATOR_TYPE, tpu.generation().acceleratorType());
            all.put(Labels.POD_TYPE, tpu.podType());
            all.put(Labels.TOPOLOGY, tpu.topology().toString());
            all.put(Labels.SLICE_NAME, sliceName(replica));
            all.put(Labels.WORKER_ID, String.valueOf(host));
        }
        all.putAll(started.labels);
        // A declared label overrides the one that Ray detects.
        all.putAll(labels);
        return all;
    }

    public Resources startedResources(int replica, int host) {
        SliceShape tpu = started.tpu;
        Resources resources = started.resources.isEmpty()
                ? this.resources
                : this.resources.overlaid(started.resources).positive();
        if (tpu == null) {
            String detected = started.labels.get(Labels.ACCELERATOR_TYPE);
            return detected != null && resources.hasAccelerator()
                    ? resources.withDefault(Resources.ACCELERATOR_PREFIX + detected, 1)
                    : resources;
        }

        Resources own = resources
                .filter((resource, amount) -> !SliceShape.isHeadResource(resource))
                .with(Resources.ACCELERATOR_PREFIX + tpu.generation().acceleratorType(), 1)
                .with(sliceName(replica), 1);
        return host == 0 ? own.with(tpu.headResource(), 1) : own;
    }

    public NodeType limitedTo(long least, long most) {
        return new NodeType(
                name,
                resources,
                labels,
                least,
                most,
                Math.min(starting, most),
                hostsPerReplica,
                hostsPerLaunch,
                idleTimeoutSeconds,
                priority,
                started,
                manager,
                origin);
    }

    public NodeType with(Started other, long startingHosts) {
        return new NodeType(
                name,
                resources,
                labels,
                minWorkers,
                maxWorkers,
                startingHosts,
                hostsPerReplica,
                hostsPerLaunch,
                idleTimeoutSeconds,
                priority,
                other,
                manager,
                origin);
    }
}
