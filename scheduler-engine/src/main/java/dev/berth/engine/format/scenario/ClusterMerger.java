package dev.berth.engine.format.scenario;

import static dev.berth.engine.wording.Words.quote;
import static java.util.Objects.requireNonNull;

import dev.berth.engine.cluster.Cluster;
import dev.berth.engine.cluster.NodeType;
import dev.berth.engine.cluster.RayNode;
import dev.berth.engine.cluster.UnknownFields;
import dev.berth.engine.format.document.DocumentValue;
import dev.berth.engine.format.document.FileResolver;
import dev.berth.engine.input.InputErrorCollector;
import dev.berth.engine.input.InputException;
import dev.berth.engine.input.InputLimits;
import dev.berth.engine.label.Labels;
import dev.berth.engine.origin.Field;
import dev.berth.engine.origin.Origin;
import dev.berth.engine.release.RayRelease;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Function;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/** Joins node types from one input with running nodes from another. */
public final class ClusterMerger {
    private final FileResolver files;
    private final RayRelease rules;
    private @Nullable ClusterConfiguration configuration;
    private @Nullable ClusterConfiguration snapshot;
    private @Nullable Cluster connected;

    ClusterMerger(FileResolver files, RayRelease rules) {
        this.rules = rules;
        this.files = files;
    }

    public void addConfiguration(ClusterConfiguration blueprint) {
        refuseSecond(configuration == null ? null : configuration.origin(), blueprint);
        configuration = blueprint;
    }

    /** A live cluster, which comes before any file. */
    public void addLive(Cluster cluster) {
        connected = cluster;
    }

    void addScenarioCluster(DocumentValue cluster) {
        ClusterConfiguration blueprint = ClusterReader.blueprint(cluster);
        if (cluster.has("nodes")) {
            refuseSecond(connected == null ? null : connected.written().state(), blueprint);
            refuseSecond(snapshot == null ? null : snapshot.origin(), blueprint);
            snapshot = blueprint;
        }
        if (!cluster.has("nodes") || !blueprint.cluster().types().isEmpty()) {
            addConfiguration(blueprint);
        }
    }

    /** Reads the nodes for their errors alone. */
    public void checkNodes() {
        if (snapshot != null && (configuration != null || !snapshot.origin().has("node_types"))) {
            ClusterReader.nodes(
                    snapshot.origin().require("nodes"),
                    configuration == null ? List.of() : configuration.cluster().types(),
                    null,
                    files);
        }
    }

    public boolean hasConfiguration() {
        return configuration != null;
    }

    /** Its version is that of the rules, where they were named in place of its own. */
    public Cluster merged() {
        Cluster cluster = joined();
        return RayRelease.of(cluster.rayVersion()).orElse(RayRelease.RECORDED).equals(rules)
                ? cluster
                : cluster.running(rules.release() + ".0");
    }

    private Cluster joined() {
        ClusterConfiguration blueprint = configuration != null ? configuration : snapshot;
        if (blueprint == null) {
            return connected == null ? Cluster.EMPTY : connected;
        }
        Cluster base = blueprint.cluster();
        refuseRepeats(base.types(), NodeType::name, NodeType::origin, "node type");
        List<RayNode> nodes = new ArrayList<>(
                snapshot == null
                        ? liveNodes(blueprint)
                        : ClusterReader.nodes(
                                snapshot.origin().require("nodes"), base.types(), blueprint.headType(), files));
        refuseRepeats(nodes, RayNode::id, RayNode::origin, "node");
        boolean unstarted = snapshot == null && connected == null;
        Map<String, List<RayNode>> running = nodes.stream()
                .filter(node -> node.type() != null && !node.head())
                .collect(Collectors.groupingBy(node -> requireNonNull(node.type())));
        List<NodeType> types = base.types().stream()
                .map(type -> {
                    List<RayNode> own = running.getOrDefault(type.name(), List.of());
                    return type.with(
                            withEvidence(type, own),
                            Math.max(type.starting(), unstarted ? 0 : lacking(type, blueprint, own.size())));
                })
                .toList();
        for (NodeType type : types) {
            if (type.name().equals(blueprint.headType()) && nodes.stream().noneMatch(RayNode::head)) {
                nodes.add(0, type.start(0, 0, true));
            }
            start(
                    type,
                    unstarted ? blueprint.replicas().getOrDefault(type.name(), 0L) : 0,
                    type.name().equals(blueprint.headType()),
                    nodes);
        }
        Cluster.Written written = base.written();
        Cluster live = snapshot != null ? snapshot.cluster() : connected != null ? connected : base;
        UnknownFields unknown = base.unknown()
                .and(types.isEmpty() ? live.unknown() : live.unknown().without(List.of(UnknownFields.NODE_TYPES)));
        return new Cluster(
                live.rayVersion() != null ? live.rayVersion() : base.rayVersion(),
                base.scaling(),
                base.maxWorkers(),
                base.idleTimeoutSeconds(),
                types,
                nodes,
                unknown,
                live.stuckLaunches(),
                live.taken(),
                new Cluster.Written(
                        written.scaling(), live.written().state(), written.suspendedBy(), written.remarks()));
    }

    /** A live node is of the type that its label names; a head that names none is of the head's. */
    private List<RayNode> liveNodes(ClusterConfiguration blueprint) {
        List<RayNode> typed = new ArrayList<>();
        for (RayNode node : connected == null ? List.<RayNode>of() : connected.nodes()) {
            String group = node.labels().get(Labels.NODE_GROUP);
            boolean declared = group != null && blueprint.cluster().type(group).isPresent();
            String headType = blueprint.cluster().type(node.type()).isPresent() ? node.type() : blueprint.headType();
            typed.add(node.typed(declared ? group : node.head() ? headType : null));
        }
        return typed;
    }

    /** The hosts, in whole replicas, that the configuration asks for beyond those that run. */
    private static long lacking(NodeType type, ClusterConfiguration blueprint, int running) {
        long hosts = blueprint.replicas().getOrDefault(type.name(), 0L) * type.hostsPerReplica() - running;
        return Math.max(0, hosts - hosts % type.hostsPerReplica());
    }

    private static void start(NodeType type, long replicas, boolean sharedWithHead, List<RayNode> nodes) {
        if (Math.max(replicas * type.hostsPerReplica() + type.starting(), type.minWorkers()) + nodes.size()
                > InputLimits.NODES) {
            throw type.origin()
                    .place(Field.REPLICAS)
                    .refuse(quote(type.name()) + " would bring the cluster past " + InputLimits.NODES
                            + " nodes, the most that Berth takes.");
        }
        int first = sharedWithHead ? 1 : 0;
        for (int replica = 0; replica < replicas; replica++) {
            for (int host = 0; host < type.hostsPerReplica(); host++) {
                nodes.add(type.start(first + replica, host, false));
            }
        }
    }

    /** The labels that running nodes of a type share are the best evidence of what the next one will have. */
    private static NodeType.Started withEvidence(NodeType type, List<RayNode> running) {
        if (running.isEmpty()) {
            return type.started();
        }
        Map<String, String> shared = new LinkedHashMap<>(running.get(0).labels());
        running.forEach(node -> shared.entrySet()
                .removeIf(label -> !label.getValue().equals(node.labels().get(label.getKey()))));
        Map<String, String> expected = type.startedLabels("", 0, 0);
        shared.entrySet()
                .removeIf(label -> Labels.PER_HOST.contains(label.getKey())
                        || type.labels().containsKey(label.getKey())
                        || label.getValue().equals(expected.get(label.getKey())));
        Map<String, String> labels = new LinkedHashMap<>(type.started().labels());
        labels.putAll(shared);
        NodeType.Started old = type.started();
        UnknownFields unknown = old.unknown()
                .without(shared.keySet().stream().map(UnknownFields::label).toList());
        return new NodeType.Started(old.tpu(), old.resources(), labels, old.pod(), unknown);
    }

    private static void refuseSecond(@Nullable Origin first, ClusterConfiguration second) {
        if (first != null) {
            throw new InputException(
                    second.origin().location(),
                    "This is a second cluster; the first is at "
                            + first.location()
                            + ". Berth plans one at a time: on the command line, give each a file of its own and use --each.",
                    first.location());
        }
    }

    public static <T> void refuseRepeats(
            List<T> items, Function<T, String> name, Function<T, Origin> origin, String noun) {
        Map<String, T> seen = new HashMap<>();
        InputErrorCollector.each(items, item -> {
            T first = seen.putIfAbsent(name.apply(item), item);
            if (first != null) {
                throw origin.apply(item)
                        .refuse("The " + noun + " " + quote(name.apply(item)) + " is given twice, first at "
                                + origin.apply(first).location() + ".");
            }
        });
    }
}
