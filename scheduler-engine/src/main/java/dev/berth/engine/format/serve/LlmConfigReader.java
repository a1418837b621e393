package dev.berth.engine.format.serve;

import static java.util.Objects.requireNonNullElse;

import dev.berth.engine.cluster.Resources;
import dev.berth.engine.cluster.UnknownFields;
import dev.berth.engine.finding.Finding;
import dev.berth.engine.finding.RuleId;
import dev.berth.engine.format.document.DocumentValue;
import dev.berth.engine.format.document.FileResolver;
import dev.berth.engine.format.kind.RayArgumentReader;
import dev.berth.engine.format.kind.ServeKind;
import dev.berth.engine.format.kind.WorkloadKinds;
import dev.berth.engine.input.InputErrorCollector;
import dev.berth.engine.input.InputLimits;
import dev.berth.engine.label.Selector;
import dev.berth.engine.release.RayFeature;
import dev.berth.engine.release.RayRelease;
import dev.berth.engine.tpu.SliceShape;
import dev.berth.engine.tpu.TpuGeneration;
import dev.berth.engine.workload.ActorOptions;
import dev.berth.engine.workload.Bundle;
import dev.berth.engine.workload.BundleGroup;
import dev.berth.engine.workload.PlacementStrategy;
import dev.berth.engine.workload.ServeDeployment;
import dev.berth.engine.workload.Workload;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Locale;
import java.util.Optional;
import java.util.Set;
import java.util.function.UnaryOperator;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Derives the deployments that Ray Serve LLM's builder functions, such as {@code build_openai_app} in
 * {@code python/ray/serve/llm/__init__.py}, create from an application's {@code args}.
 */
public final class LlmConfigReader {
    private static final Pattern BUILDER = Pattern.compile("ray\\.serve\\.llm[:.]build_(dp_|pd_|)openai_app");
    private static final Set<String> GPU_TYPES = Set.of(
            "V100",
            "P100",
            "T4",
            "P4",
            "K80",
            "A10G",
            "L4",
            "L40S",
            "A100",
            "A100-40G",
            "A100-80G",
            "H100",
            "H200",
            "H20");

    private LlmConfigReader() {}

    /**
     * Returns the application's deployments, or an empty list if its {@code import_path} is not one of Serve LLM's
     * builders.
     */
    public static List<Workload> read(DocumentValue application, String name, FileResolver files, RayRelease release) {
        Matcher builder = BUILDER.matcher(requireNonNullElse(application.textAt("import_path"), ""));
        if (!builder.matches()) {
            return List.of();
        }
        UnaryOperator<DocumentValue> config = item -> item.isScalar() ? files.document(item) : item;
        List<Workload> workloads = new ArrayList<>();
        List<DocumentValue> dataParallel = new ArrayList<>();
        switch (builder.group(1)) {
            case "dp_" -> {
                dataParallel.add(config.apply(application.require("args").require("llm_config")));
                workloads.add(dataParallel(dataParallel.get(0), "DPServer:", name, release));
            }
            case "pd_" -> {
                for (String stage : List.of("Prefill", "Decode")) {
                    DocumentValue llm = config.apply(
                            application.require("args").require(stage.toLowerCase(Locale.ROOT) + "_config"));
                    if (ranks(llm) > 1) {
                        dataParallel.add(llm);
                    }
                    workloads.add(
                            ranks(llm) > 1
                                    ? dataParallel(llm, stage + ":", name, release)
                                    : model(llm, stage + ":", name, release));
                }
                workloads.add(supportingDeployment(
                        application, name, "PDProxyServer", application.get("args", "proxy_deployment_config")));
            }
            default ->
                workloads.addAll(InputErrorCollector.map(
                        application.itemsAt("args", "llm_configs"),
                        item -> model(config.apply(item), "LLMServer:", name, release)));
        }
        for (int index = 0; index < dataParallel.size(); index++) {
            // Serve appends a number to deployments that share a name.
            workloads.add(
                    supportingDeployment(application, name, "_DPRankAssigner" + (index == 0 ? "" : "_" + index), null));
        }
        workloads.add(supportingDeployment(
                application, name, "OpenAiIngress", application.get("args", "ingress_deployment_config")));
        return workloads;
    }

    /**
     * Creates a supporting deployment that a builder adds, such as the ingress. It takes one CPU unless {@code options}
     * say otherwise.
     */
    private static Workload supportingDeployment(
            DocumentValue application, String applicationName, String name, @Nullable DocumentValue options) {
        return WorkloadKinds.SERVE.fromConfig(
                options == null
                        ? ServeDeployment.withDefaults(applicationName, name)
                        : ServeKind.deployment(options, applicationName, name, true),
                UnknownFields.NONE,
                options == null ? application.nearest("import_path") : options);
    }

    private static int ranks(DocumentValue llm) {
        return llm.find("engine_kwargs", "data_parallel_size")
                .map(size -> (int) size.whole(1, InputLimits.BUNDLES))
                .orElse(1);
    }

    /**
     * Creates a data-parallel model deployment: one replica for each rank, with each replica's bundles on a single
     * node.
     */
    private static Workload dataParallel(DocumentValue llm, String prefix, String application, RayRelease release) {
        Finding refusal = RuleId.NOT_IN_RAY.error(
                llm.nearest("engine_kwargs", "data_parallel_size"),
                release
                        + " refuses a data-parallel model without `experimental_configs.dp_size_per_node`. Set it to the ranks that one node holds.");
        Workload model = model(llm, prefix, application, release)
                .withRemarks(llm.has("experimental_configs", "dp_size_per_node") ? List.of() : List.of(refusal));
        if (ranks(llm) == 1) {
            return model;
        }
        Stream.of("num_replicas", "autoscaling_config")
                .flatMap(key -> llm.find("deployment_config", key).stream())
                .findFirst()
                .ifPresent(count -> {
                    throw count.refuse(
                            "Ray refuses `" + count.key() + "` with `data_parallel_size`, which gives the replicas.");
                });
        ServeDeployment singleRank = (ServeDeployment) model.spec();
        return model.withSpec(new ServeDeployment(
                application,
                singleRank.deployment(),
                ranks(llm),
                null,
                singleRank.options(),
                null,
                List.of(new BundleGroup(singleRank.groups().get(0).bundles(), PlacementStrategy.STRICT_PACK))));
    }

    private static Workload model(DocumentValue llm, String prefix, String application, RayRelease release) {
        String name = prefix
                + llm.require("model_loading_config")
                        .require("model_id")
                        .text()
                        .replace("/", "--")
                        .replace('.', '_');
        DocumentValue options = llm.get("deployment_config");
        for (String key : List.of(ServeKind.BUNDLES, ServeKind.STRATEGY)) {
            if (options != null && options.has(key)) {
                throw options.require(key)
                        .refuse("Ray refuses `" + key
                                + "` in an LLM's `deployment_config`. Use `placement_group_config`.");
            }
        }
        ActorOptions actor = options == null ? ActorOptions.NONE : ServeKind.actorOptions(options, true);
        List<Resources> bundles = bundles(llm, release);
        bundles.set(0, bundles.get(0).plus(actor.requestedResources(1)));
        DocumentValue selectorList = llm.get("deployment_config", ServeKind.SELECTORS);
        List<Selector> selectors = RayArgumentReader.selectors(selectorList, bundles.size(), true);
        BundleGroup gang = new BundleGroup(
                IntStream.range(0, bundles.size())
                        .mapToObj(index -> new Bundle(bundles.get(index), selectors.get(index % selectors.size())))
                        .toList(),
                RayArgumentReader.strategy(llm.get("placement_group_config", "strategy"), PlacementStrategy.PACK));
        ServeDeployment spec = new ServeDeployment(application, name, 1, null, actor, null, List.of(gang));
        return WorkloadKinds.SERVE.fromConfig(
                options == null ? spec : ServeKind.withReplicaOptions(options, spec),
                // Mark the slice as unknown: a replica claims its slice only after it starts, and Berth does not pin
                // its bundles to one.
                new UnknownFields(llm.has("accelerator_config", "topology") ? Set.of("slice") : Set.of()),
                options == null ? llm : options);
    }

    private static List<Resources> bundles(DocumentValue llm, RayRelease release) {
        if (llm.has("accelerator_config") && !release.has(RayFeature.LLM_ON_TPUS)) {
            throw llm.require("accelerator_config")
                    .refuse(release + " refuses `accelerator_config`, which came with " + RayFeature.LLM_ON_TPUS.first()
                            + ". If the cluster runs that, say so with --ray-version.");
        }
        String given = llm.textAt("accelerator_type");
        String type = "A10".equals(given) ? "A10G" : given;
        UnaryOperator<Resources> typed = bundle -> type == null
                ? bundle
                : bundle.withDefault(Resources.ACCELERATOR_PREFIX + type, Resources.ACCELERATOR_SHARE);
        List<DocumentValue> writtenBundles = llm.itemsAt("placement_group_config", "bundles");
        if (!writtenBundles.isEmpty()) {
            return writtenBundles.stream()
                    .map(bundle -> typed.apply(
                                    RayArgumentReader.resources(bundle).withDefault(Resources.GPU, 1))
                            .positive())
                    .collect(Collectors.toCollection(ArrayList::new));
        }
        DocumentValue engine = llm.get("engine_kwargs");
        long workers = engine == null
                ? 1
                : (long) engine.wholeAt("tensor_parallel_size", 1, InputLimits.BUNDLES, 1)
                        * engine.wholeAt("pipeline_parallel_size", 1, InputLimits.BUNDLES, 1);
        RayArgumentReader.checkBundles(llm.nearest("engine_kwargs"), workers);
        Optional<TpuGeneration> tpu = Optional.ofNullable(type)
                .filter(name -> release.has(RayFeature.LLM_ON_TPUS) && name.startsWith("TPU"))
                .flatMap(TpuGeneration::ofAcceleratorType);
        if (tpu.isPresent()) {
            Optional<SliceShape> slice = llm.find("accelerator_config", "topology")
                    .map(topology -> new SliceShape(tpu.get(), RayArgumentReader.topology(topology)));
            int chips = slice.map(SliceShape::realChipsPerHost).orElse(1);
            return new ArrayList<>(Collections.nCopies(
                    slice.map(shape -> shape.topology().chips() / chips).orElse((int) workers),
                    typed.apply(Resources.of(Resources.TPU, chips))));
        }
        boolean onGpus = !llm.flagAt("use_cpu") && (type == null || GPU_TYPES.contains(type));
        return new ArrayList<>(Collections.nCopies(
                (int) workers, onGpus ? typed.apply(Resources.of(Resources.GPU, 1)) : Resources.of(Resources.CPU, 1)));
    }
}
