package dev.berth.engine.format;

import dev.berth.engine.cluster.Resources;
import dev.berth.engine.label.Labels;
import dev.berth.engine.label.Selector;
import dev.berth.engine.workload.ActorOptions;
import dev.berth.engine.workload.Demand;
import dev.berth.engine.workload.Gang;
import dev.berth.engine.workload.Job;
import dev.berth.engine.workload.PlacementGroup;
import dev.berth.engine.workload.Remote;
import dev.berth.engine.workload.ResourceRequest;
import dev.berth.engine.workload.ServeDeployment;
import dev.berth.engine.workload.SliceReservation;
import dev.berth.engine.workload.Spec;
import dev.berth.engine.workload.Strategy;
import dev.berth.engine.workload.Train;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** A workload's arguments under the names that a scenario, and mostly Ray's Python API, gives them. */
public final class Arguments {
    private Arguments() {}

    public static Map<String, Object> of(Spec spec) {
        Fields fields = new Fields();
        if (spec instanceof Remote remote) {
            fields.putIf(remote.count() != 1, "count", remote.count())
                    .putAll(actorOptions(remote.options()))
                    .putIf(remote.spread(), "scheduling_strategy", "SPREAD");
            if (remote.oldStrategy() != null) {
                fields.put("scheduling_strategy", oldStrategy(remote.oldStrategy()));
            }
        } else if (spec instanceof PlacementGroup group) {
            fields.putAll(gang(group.choices().get(0)))
                    .put("strategy", group.choices().get(0).strategy().name())
                    .putSome("fallback_strategy", fallbacks(group.choices()));
        } else if (spec instanceof ResourceRequest request) {
            Gang all = new Gang(request.bundles(), Strategy.PACK);
            fields.putIf(request.cpus() > 0, "num_cpus", request.cpus())
                    .putSome("bundles", bundles(all))
                    .putIf(all.hasSelectors(), "bundle_label_selectors", selectors(all));
        } else if (spec instanceof ServeDeployment deployment) {
            fields.putAll(serve(deployment));
        } else if (spec instanceof Train train) {
            fields.putAll(train(train));
        } else if (spec instanceof SliceReservation slice) {
            fields.put("topology", slice.shape().topology().toString())
                    .put("accelerator_version", slice.shape().generation().version())
                    .putIf(slice.slices() != 1, "num_slices", slice.slices())
                    .put("resources_per_bundle", amounts(slice.perBundle()))
                    .putIf(
                            slice.strategy() != Strategy.SPREAD,
                            "strategy",
                            slice.strategy().name());
        } else if (spec instanceof Job job) {
            fields.put("entrypoint", job.entrypoint());
            actorOptions(job.options()).forEach((key, value) -> fields.put("entrypoint_" + key, value));
        }
        return fields.map();
    }

    public static Map<String, Object> actorOptions(ActorOptions options) {
        return new Fields()
                .put("num_cpus", options.cpus())
                .put("num_gpus", options.gpus())
                .put("memory", options.memory())
                .put("accelerator_type", options.acceleratorType())
                .put("resources", amounts(options.resources()))
                .putSome("label_selector", options.selector().toMap())
                .putSome(
                        "fallback_strategy",
                        options.fallbacks().stream()
                                .map(each -> Map.of("label_selector", each.toMap()))
                                .toList())
                .map();
    }

    /** The options that Ray's API takes for what units ask: CPU, GPU and memory apart from the custom resources. */
    public static ActorOptions asRayOptions(Demand.Singles demand) {
        Resources all = demand.resources().visible();
        String type = all.amounts().keySet().stream()
                .filter(name ->
                        name.startsWith(Resources.ACCELERATOR_PREFIX) && all.get(name) == Resources.ACCELERATOR_SHARE)
                .findFirst()
                .orElse("");
        Resources custom = all.filter((name, amount) ->
                !List.of(Resources.CPU, Resources.GPU, Resources.MEMORY, type).contains(name));
        return new ActorOptions(
                demand.needsCpuNode() ? null : Double.valueOf(all.get(Resources.CPU)),
                all.amounts().get(Resources.GPU),
                all.amounts().get(Resources.MEMORY),
                type.isEmpty() ? null : type.substring(Resources.ACCELERATOR_PREFIX.length()),
                custom.isEmpty() ? null : custom,
                demand.selectors().get(0),
                demand.selectors().subList(1, demand.selectors().size()));
    }

    public static Map<String, Object> gang(Gang gang) {
        return new Fields()
                .put("bundles", bundles(gang))
                .putIf(gang.hasSelectors(), "bundle_label_selector", selectors(gang))
                .map();
    }

    public static List<Map<String, Number>> bundles(Gang gang) {
        return gang.bundles().stream().map(bundle -> bundle.resources().toMap()).toList();
    }

    public static List<Map<String, String>> selectors(Gang gang) {
        return gang.bundles().stream().map(bundle -> bundle.selector().toMap()).toList();
    }

    /** As Serve takes them: one for all where all are equal. */
    public static List<Map<String, String>> serveSelectors(Gang gang) {
        List<Map<String, String>> all = selectors(gang);
        return all.stream().distinct().count() == 1 ? all.subList(0, 1) : all;
    }

    private static List<Map<String, Object>> fallbacks(List<Gang> choices) {
        return choices.stream().skip(1).map(Arguments::gang).toList();
    }

    private static Map<String, Object> serve(ServeDeployment deployment) {
        ServeDeployment.Range range = deployment.autoscaling();
        Fields fields = new Fields().putIf(range == null, "num_replicas", deployment.replicas());
        if (range != null) {
            fields.put(
                    "autoscaling_config",
                    new Fields()
                            .put("min_replicas", range.min())
                            .putIf(deployment.replicas() != range.min(), "initial_replicas", deployment.replicas())
                            .put("max_replicas", range.max())
                            .map());
        }
        fields.putSome("ray_actor_options", actorOptions(deployment.options()))
                .put("max_replicas_per_node", deployment.maxPerNode());
        if (!deployment.groups().isEmpty()) {
            Gang primary = deployment.groups().get(0);
            fields.put(ServeReader.BUNDLES, bundles(primary))
                    .put(ServeReader.STRATEGY, primary.strategy().name())
                    .putIf(primary.hasSelectors(), ServeReader.SELECTORS, serveSelectors(primary))
                    .putSome(ServeReader.FALLBACKS, fallbacks(deployment.groups()));
        }
        return fields.map();
    }

    private static Map<String, Object> train(Train train) {
        List<Map<String, String>> selectors =
                train.selectors().stream().map(Selector::toMap).toList();
        return new Fields()
                .put("num_workers", train.workers())
                .putIf(train.useGpu(), "use_gpu", true)
                .putIf(train.useTpu(), "use_tpu", true)
                .put("resources_per_worker", amounts(train.perWorker()))
                .putSome("label_selector", selectors.size() == 1 ? selectors.get(0) : selectors)
                .put(
                        "topology",
                        train.slice() == null ? null : train.slice().topology().toString())
                .put("accelerator_type", train.acceleratorType())
                .putIf(
                        train.strategy() != Strategy.PACK,
                        "placement_strategy",
                        train.strategy().name())
                .map();
    }

    private static Map<String, Object> oldStrategy(Remote.OldStrategy strategy) {
        Fields fields = strategy.name().equals("node_label")
                ? new Fields()
                        .putSome("hard", strategy.hard().toMap())
                        .putSome("soft", strategy.soft().toMap())
                : new Fields()
                        .put(
                                "node_id",
                                strategy.hard().and(strategy.soft()).toMap().get(Labels.NODE_ID))
                        .put("soft", strategy.hard().isEmpty());
        return Map.of(strategy.name(), fields.map());
    }

    private static @Nullable Map<String, Number> amounts(@Nullable Resources resources) {
        return resources == null ? null : resources.toMap();
    }
}
