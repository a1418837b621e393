package dev.berth.engine.cluster;

import dev.berth.engine.label.Labels;
import dev.berth.engine.tpu.SliceShape;
import dev.berth.engine.tpu.TpuGeneration;
import dev.berth.engine.tpu.TpuTopology;
import java.util.ArrayList;
import java.util.Collection;
import java.util.Comparator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/** A running TPU slice: the hosts that share a slice name, sorted by worker id. */
public record TpuSlice(String name, List<RayNode> hosts) {
    public static List<TpuSlice> among(Collection<RayNode> nodes) {
        Map<String, List<RayNode>> byName = new LinkedHashMap<>();
        for (RayNode node : nodes) {
            String name = node.slice();
            if (name != null) {
                byName.computeIfAbsent(name, key -> new ArrayList<>()).add(node);
            }
        }
        List<TpuSlice> slices = new ArrayList<>();
        byName.forEach((name, hosts) -> {
            hosts.sort(Comparator.comparingInt(TpuSlice::workerId));
            slices.add(new TpuSlice(name, hosts));
        });
        return slices;
    }

    /** Returns the host's worker id within its slice, or -1 if its labels give none. */
    public static int workerId(RayNode host) {
        String id = host.labels().getOrDefault(Labels.WORKER_ID, "");
        return !id.isEmpty() && id.length() < 7 && id.chars().allMatch(Character::isDigit) ? Integer.parseInt(id) : -1;
    }

    public Optional<TpuTopology> topology() {
        return TpuTopology.parse(label(Labels.TOPOLOGY));
    }

    public Optional<SliceShape> shape() {
        Optional<TpuGeneration> generation = TpuGeneration.ofAcceleratorType(label(Labels.ACCELERATOR_TYPE))
                .or(() -> TpuGeneration.ofVersion(label(Labels.POD_TYPE).replaceFirst("-.*", "")));
        return generation.flatMap(found -> topology().map(topology -> new SliceShape(found, topology)));
    }

    /** Returns the slice's generation and topology for display, as far as its labels give them. */
    public String shapeName() {
        return shape().map(SliceShape::toString)
                .or(() -> topology().map(TpuTopology::toString))
                .orElse("unknown shape");
    }

    public int chipsPerHost() {
        return (int) Math.min(TpuTopology.MOST_CHIPS, hosts.get(0).resources().get(Resources.TPU));
    }

    /**
     * Returns the number of hosts in a complete slice of this topology, or the number present if the labels do not give
     * the topology.
     */
    public int hostsNeeded() {
        return chipsPerHost() == 0
                ? hosts.size()
                : topology()
                        .map(topology -> Math.max(1, topology.chips() / chipsPerHost()))
                        .orElse(hosts.size());
    }

    public boolean isWhole() {
        return hosts.size() >= hostsNeeded();
    }

    private String label(String key) {
        return hosts.get(0).labels().getOrDefault(key, "");
    }
}
