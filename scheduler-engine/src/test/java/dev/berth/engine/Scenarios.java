package dev.berth.engine;

import dev.berth.engine.explain.PlanAnalysis;
import dev.berth.engine.format.ScenarioReader;
import dev.berth.engine.format.document.FileResolver;
import dev.berth.engine.format.document.MapBuilder;
import dev.berth.engine.format.document.YamlWriter;
import dev.berth.engine.label.Labels;
import dev.berth.engine.plan.WhatIf;
import dev.berth.engine.text.SourceText;
import dev.berth.engine.workload.PlacementStrategy;
import dev.berth.engine.workload.Scenario;
import java.util.ArrayList;
import java.util.Collections;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/** Scenarios for tests: from text, or at random from a seed. */
public final class Scenarios {
    private static final List<String> ZONES = List.of("east", "west", "north");

    private final Random random;

    private Scenarios(long seed) {
        random = new Random(seed);
    }

    public static List<SourceText> sources(String... texts) {
        return IntStream.range(0, texts.length)
                .mapToObj(at -> new SourceText("file" + at + ".yaml", texts[at]))
                .toList();
    }

    public static Scenario read(String... texts) {
        return ScenarioReader.read(sources(texts), FileResolver.NONE);
    }

    public static PlanAnalysis analyse(String... texts) {
        return PlanAnalysis.of(read(texts), WhatIf.NONE);
    }

    /** Either of {@link #mixed} and {@link #lived}. */
    public static String any(long seed) {
        return seed % 2 == 0 ? mixed(seed) : lived(seed);
    }

    /** Every kind of workload, with slips in the selectors, on nodes and types of every kind. */
    public static String mixed(long seed) {
        return new Scenarios(seed).scenario(5, 5, 4, true);
    }

    /** The same kinds of work beside running work, idle nodes and unknowns, on node types from a scenario or a manifest. */
    public static String lived(long seed) {
        return new Scenarios(seed).lived();
    }

    private String lived() {
        boolean kubernetes = random.nextBoolean();
        Map<String, Object> types = new LinkedHashMap<>();
        List<Object> groups = new ArrayList<>();
        List<Object> nodes = new ArrayList<>();
        List<Object> work = new ArrayList<>();
        for (int type = random.nextInt(3); type >= 0; type--) {
            Map<String, Object> machine = machine();
            Map<String, Object> labels = labels();
            int max = random.nextInt(4);
            types.put(
                    "type" + type,
                    new MapBuilder()
                            .put("resources", machine)
                            .put("labels", labels)
                            .put("max_workers", max)
                            .map());
            groups.add(group("type" + type, machine, labels, max));
            for (int node = random.nextInt(3); node > 0; node--) {
                String id = "n" + type + node;
                boolean busy = random.nextBoolean();
                nodes.add(new MapBuilder()
                        .put("id", id)
                        .put("type", "type" + type)
                        .putIf(busy, "available", Map.of("CPU", (int) machine.get("CPU") - 2))
                        .putIf(!busy, "idle_s", pick(0, 30, 900))
                        .putIf(
                                random.nextInt(6) == 0,
                                "unknown",
                                List.of(pick("available", "labels.disk", "resources.TPU")))
                        .map());
                if (busy) {
                    work.add(new MapBuilder()
                            .put("name", "on-" + id)
                            .put("kind", "actor")
                            .put("num_cpus", 2)
                            .put("running_on", List.of(id))
                            .map());
                }
            }
        }
        for (int at = random.nextInt(4); at >= 0; at--) {
            work.add(new MapBuilder()
                    .putAll(workload("w" + at, 3, random.nextInt(9), true))
                    .putIf(random.nextInt(4) == 0, "ignore", List.of("busy"))
                    .map());
        }
        Map<String, Object> cluster = new MapBuilder()
                .putIf(!kubernetes, "idle_timeout_s", 60)
                .putIf(!kubernetes, "node_types", types)
                .putIf(random.nextInt(10) == 0, "unknown", List.of(pick("nodes", "workloads")))
                .put("nodes", nodes)
                .map();
        Map<String, Object> spec = new MapBuilder()
                .put("enableInTreeAutoscaling", random.nextInt(4) > 0)
                .putIf(random.nextBoolean(), "autoscalerOptions", Map.of("version", pick("v1", "v2")))
                .put("headGroupSpec", Map.of("template", pod(Map.of("cpu", 1))))
                .put("workerGroupSpecs", groups)
                .map();
        return (kubernetes
                        ? YamlWriter.document(new MapBuilder()
                                        .put("kind", "RayCluster")
                                        .put("spec", spec)
                                        .map()) + "---\n"
                        : "")
                + YamlWriter.document(new MapBuilder()
                        .put("cluster", cluster)
                        .put("workloads", work)
                        .map());
    }

    private Map<String, Object> group(String name, Map<String, Object> machine, Map<String, Object> labels, int max) {
        return new MapBuilder()
                .put("groupName", name)
                .put("replicas", random.nextInt(3))
                .put("maxReplicas", max)
                .put("labels", labels)
                .put(
                        "template",
                        pod(new MapBuilder()
                                .put("cpu", machine.get("CPU"))
                                .put("nvidia.com/gpu", machine.get("GPU"))
                                .map()))
                .map();
    }

    private Map<String, Object> pod(Map<String, Object> limits) {
        return Map.of(
                "spec",
                new MapBuilder()
                        .putIf(random.nextInt(8) == 0, "restartPolicy", "Always")
                        .putIf(random.nextInt(3) == 0, "nodeSelector", Map.of("disk", "ssd"))
                        .put("containers", List.of(Map.of("resources", Map.of("limits", limits))))
                        .map());
    }

    /** Tasks, actors, groups and a floor, as the autoscaler takes them. */
    public static String demand(long seed, int nodes, int workloads, int count) {
        return new Scenarios(seed).scenario(nodes, workloads, count, false);
    }

    private String scenario(int nodes, int workloads, int count, boolean everything) {
        Map<String, Object> types = new LinkedHashMap<>();
        for (int type = random.nextInt(everything ? 3 : 9); type >= (everything ? 1 : 0); type--) {
            MapBuilder fields = new MapBuilder()
                    .put("resources", machine())
                    .put("labels", labels())
                    .put("max_workers", random.nextInt(everything ? 4 : nodes + 5));
            types.put(
                    "type" + type,
                    fields.putIf(everything && random.nextInt(4) == 0, "undeclared_labels", Map.of("disk", "ssd"))
                            .map());
        }
        if (everything && random.nextBoolean()) {
            types.put(
                    "tpu",
                    new MapBuilder()
                            .put("resources", Map.of("CPU", 8, "TPU", 4))
                            .put("tpu", Map.of("version", "v4", "topology", "2x2x2"))
                            .put("hosts_per_replica", 2)
                            .put("min_workers", 2 * random.nextInt(3))
                            .put("max_workers", 6)
                            .map());
        }
        List<Object> running = new ArrayList<>();
        for (int node = random.nextInt(nodes + 1); node > 0; node--) {
            running.add(new MapBuilder()
                    .put("id", "n" + node)
                    .put("resources", machine())
                    .putIf(random.nextInt(3) == 0, "available", Map.of("CPU", random.nextInt(3)))
                    .put("labels", labels())
                    .map());
        }
        List<Object> work = new ArrayList<>();
        for (int at = random.nextInt(workloads); at >= 0; at--) {
            work.add(workload("w" + at, count, random.nextInt(everything ? 9 : 4), everything));
        }
        if (random.nextInt(3) == 0) {
            work.add(new MapBuilder()
                    .put("name", "floor")
                    .put("kind", "request_resources")
                    .put(
                            "bundles",
                            Collections.nCopies(1 + random.nextInt(count), Map.of("CPU", 1 + random.nextInt(8))))
                    .map());
        }
        MapBuilder cluster = new MapBuilder()
                .putIf(random.nextInt(4) == 0, "max_workers", running.size() + random.nextInt(3 + nodes))
                .put("node_types", types)
                .put("nodes", running);
        MapBuilder settings = new MapBuilder()
                .put("serve_pack_scheduling", random.nextBoolean())
                .put("autoscaler_sees_fallbacks", random.nextInt(4) == 0);
        return YamlWriter.document(new MapBuilder()
                .put("settings", settings.map())
                .put("cluster", cluster.map())
                .put("workloads", work)
                .map());
    }

    private Map<String, Object> workload(String name, int count, int kind, boolean slips) {
        MapBuilder fields = new MapBuilder().put("name", name);
        int units = 1 + random.nextInt(count);
        List<Object> fallbacks =
                random.nextInt(3) == 0 ? List.of(Map.of("label_selector", selector(slips))) : List.of();
        switch (kind) {
            case 0, 1 ->
                fields.put("kind", pick("task", "actor"))
                        .put("count", units)
                        .put("resources", need())
                        .put("label_selector", selector(slips))
                        .putIfNotEmpty("fallback_strategy", fallbacks)
                        .put("scheduling_strategy", pick("DEFAULT", "SPREAD"));
            case 2, 3 -> {
                int size = Math.min(units, 6);
                fields.put("kind", "placement_group")
                        .put("strategy", pick(PlacementStrategy.values()).name())
                        .put("bundles", Stream.generate(this::need).limit(size).toList())
                        .put(
                                "bundle_label_selector",
                                Stream.generate(() -> selector(slips))
                                        .limit(size)
                                        .toList());
            }
            case 4 ->
                fields.put("kind", "serve_deployment")
                        .put("num_replicas", units)
                        .put(
                                "ray_actor_options",
                                new MapBuilder()
                                        .put("label_selector", selector(slips))
                                        .putIfNotEmpty("fallback_strategy", fallbacks)
                                        .map())
                        .putAll(pick(
                                Map.of("max_replicas_per_node", 1),
                                Map.of(
                                        "placement_group_bundles",
                                        List.of(Map.of("CPU", 2), need()),
                                        "placement_group_strategy",
                                        pick(PlacementStrategy.values()).name()),
                                Map.<String, Object>of()));
            case 5 ->
                fields.put("kind", "train")
                        .put("num_workers", units)
                        .put("use_gpu", random.nextBoolean())
                        .put("label_selector", selector(slips));
            case 6 ->
                fields.put("kind", "tpu_slice")
                        .put("accelerator_version", "v4")
                        .put("topology", "2x2x2")
                        .put("num_slices", 1 + random.nextInt(2));
            case 7 ->
                fields.put("kind", "placement_group")
                        .put("bundles", Collections.nCopies(units, Map.of("TPU", 4)))
                        .put("bundle_label_selector", Collections.nCopies(units, Map.of(Labels.TOPOLOGY, "2x2x2")));
            default ->
                fields.put("kind", "job")
                        .put("entrypoint", "python a.py")
                        .put("entrypoint_label_selector", selector(slips));
        }
        return fields.map();
    }

    private Map<String, Object> machine() {
        return new MapBuilder()
                .put("CPU", pick(2, 4, 8, 16))
                .putIf(random.nextInt(3) == 0, "GPU", pick(1, 2, 8))
                .map();
    }

    private Map<String, Object> labels() {
        return new MapBuilder()
                .put("zone", ZONES.get(random.nextInt(3)))
                .putIf(random.nextBoolean(), "market", pick("spot", "reserved"))
                .map();
    }

    private Map<String, Object> need() {
        return new MapBuilder()
                .put("CPU", pick(0.5, 1.0, 1.0, 2.0, 3.0, 12.0))
                .putIf(random.nextInt(4) == 0, "GPU", pick(0.4, 0.6, 1.0, 2.0))
                .map();
    }

    private Map<String, Object> selector(boolean slips) {
        return new MapBuilder()
                .putIf(
                        random.nextInt(3) == 0,
                        "zone",
                        slips && random.nextInt(3) == 0
                                ? pick("eastt", "in(east, west)", "mars")
                                : pick("east", "!west", "in(east,north)", "!in(east,north)"))
                .putIf(random.nextInt(5) == 0, slips ? pick("market", "markt") : "market", pick("spot", "!spot"))
                .putIf(slips && random.nextInt(10) == 0, "disk", "ssd")
                .map();
    }

    @SafeVarargs
    private <T> T pick(T... options) {
        return options[random.nextInt(options.length)];
    }
}
