package dev.berth.engine.format;

import dev.berth.engine.cluster.Cluster;
import dev.berth.engine.cluster.NodeType;
import dev.berth.engine.cluster.Resources;
import dev.berth.engine.cluster.Unknowns;
import dev.berth.engine.label.Labels;
import dev.berth.engine.source.Limits;
import dev.berth.engine.source.Value;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;

/** Reads the cluster launcher's YAML, the one that {@code ray up} takes. */
final class LauncherReader {
    private static final int DEFAULT_MAX_WORKERS = 2;
    private static final double DEFAULT_IDLE_MINUTES = 5;

    private LauncherReader() {}

    static Blueprint read(Value file) {
        List<Value> entries = file.require("available_node_types").entries();
        String head = file.require("head_node_type")
                .oneOf(entries.stream().map(Value::key).toList());
        int maxWorkers = file.wholeAt("max_workers", 0, Integer.MAX_VALUE, DEFAULT_MAX_WORKERS);
        List<NodeType> types = new ArrayList<>();
        Map<String, Long> replicas = new HashMap<>();
        for (Value entry : entries) {
            boolean isHead = entry.key().equals(head);
            int min = entry.wholeAt("min_workers", 0, Limits.NODES, 0);
            int max = entry.wholeAt("max_workers", min, Integer.MAX_VALUE, isHead ? min : Math.max(min, maxWorkers));
            Resources resources = RequestReader.resources(entry.get("resources"));
            Map<String, String> labels = LabelReader.labels(entry.get("labels"));
            // The launcher asks the cloud for whatever the file leaves out.
            Set<String> unknown = new HashSet<>();
            if (!resources.names(Resources.CPU)) {
                unknown.add(Unknowns.RESOURCES);
            } else if (!resources.names(Resources.MEMORY)) {
                unknown.add(Unknowns.resource(Resources.MEMORY));
            }
            if (resources.get(Resources.GPU) > 0 && !labels.containsKey(Labels.ACCELERATOR_TYPE)) {
                unknown.add(Unknowns.label(Labels.ACCELERATOR_TYPE));
            }
            types.add(new NodeType(
                    entry.key(),
                    resources,
                    labels,
                    min,
                    max,
                    1,
                    entry.find("idle_timeout_s").map(Value::amount).orElse(null),
                    new NodeType.Started(null, Map.of(), new Unknowns(unknown)),
                    entry));
            replicas.put(entry.key(), (long) min);
        }
        double idle = 60 * file.find("idle_timeout_minutes").map(Value::amount).orElse(DEFAULT_IDLE_MINUTES);
        return new Blueprint(
                new Cluster(
                        null,
                        Cluster.Scaling.V2,
                        (long) maxWorkers,
                        idle,
                        types,
                        List.of(),
                        Unknowns.NONE,
                        List.of(),
                        file),
                head,
                replicas,
                file.require("available_node_types"));
    }
}
