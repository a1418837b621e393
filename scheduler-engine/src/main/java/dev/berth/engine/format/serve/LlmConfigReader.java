package dev.berth.engine.format.serve;

import static dev.berth.engine.wording.Words.code;
import static java.util.Objects.requireNonNullElse;

import dev.berth.engine.cluster.FieldsWithUnknownValues;
import dev.berth.engine.cluster.Resources;
import dev.berth.engine.finding.Finding;
import dev.berth.engine.finding.RuleId;
import dev.berth.engine.format.document.DocumentValue;
import dev.berth.engine.format.document.FileResolver;
import dev.berth.engine.format.kind.RayArgumentReader;
import dev.berth.engine.format.kind.ServeDeploymentKindCodec;
import dev.berth.engine.format.kind.WorkloadKinds;
import dev.berth.engine.input.InputErrorCollector;
import dev.berth.engine.input.InputLimits;
import dev.berth.engine.label.Selector;
import dev.berth.engine.release.RayFeature;
import dev.berth.engine.release.RayRelease;
import dev.berth.engine.workload.Bundle;
import dev.berth.engine.workload.PlacementGroup;
import dev.berth.engine.workload.PlacementGroupBundles;
import dev.berth.engine.workload.PlacementStrategy;
import dev.berth.engine.workload.SchedulingOptions;
import dev.berth.engine.workload.ServeDeployment;
import dev.berth.engine.workload.Workload;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Locale;
import java.util.Set;
import java.util.function.UnaryOperator;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/**
 * Derives the deployments that Ray Serve LLM's builder functions, such as {@code build_openai_app} in
 * {@code python/ray/serve/llm/__init__.py}, create from an application's {@code args}.
 */
public final class LlmConfigReader {
    private static final Pattern BUILDER = Pattern.compile("ray\\.serve\\.llm[:.]build_(dp_|pd_|)openai_app");
    private static final String ENGINE = "engine_kwargs";
    private static final String RANKS = "data_parallel_size";
    private static final String OPTIONS = "deployment_config";
    private static final String SCALING = "autoscaling_config";

    /** The keys of an {@code LLMConfig} that this class reads, or that do not bear on placement. */
    private static final Set<String> KNOWN_KEYS = Set.of(
            ENGINE,
            OPTIONS,
            "model_loading_config",
            "experimental_configs",
            "runtime_env",
            "lora_config",
            "log_engine_metrics",
            "callback_config");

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
        List<DocumentValue> behindIngress = new ArrayList<>();
        int dataParallelModels = 0;
        switch (builder.group(1)) {
            case "dp_" -> {
                behindIngress.add(config.apply(application.require("args").require("llm_config")));
                workloads.add(dataParallel(behindIngress.get(0), "DPServer:", name, release));
                dataParallelModels++;
            }
            case "pd_" -> {
                for (String stage : List.of("Prefill", "Decode")) {
                    DocumentValue llm = config.apply(
                            application.require("args").require(stage.toLowerCase(Locale.ROOT) + "_config"));
                    if (stage.equals("Decode")) {
                        behindIngress.add(llm);
                    }
                    if (ranks(llm) > 1) {
                        workloads.add(dataParallel(llm, stage + ":", name, release));
                        dataParallelModels++;
                    } else {
                        workloads.add(model(llm, stage + ":", name, release));
                    }
                }
                if (!release.has(RayFeature.LLM_GANGS)) {
                    workloads.add(supportingDeployment(
                            application, name, "PDProxyServer", application.get("args", "proxy_deployment_config")));
                }
            }
            default ->
                InputErrorCollector.each(application.itemsAt("args", "llm_configs"), item -> {
                    DocumentValue llm = config.apply(item);
                    behindIngress.add(llm);
                    workloads.addAll(withEngineGroups(llm, model(llm, "LLMServer:", name, release), release));
                });
        }
        int rankAssigners = release.has(RayFeature.LLM_GANGS) ? 0 : dataParallelModels;
        for (int index = 0; index < rankAssigners; index++) {
            // Before Ray 2.55, each data-parallel model adds a _DPRankAssigner deployment. Serve appends a number to
            // deployments that share a name.
            workloads.add(
                    supportingDeployment(application, name, "_DPRankAssigner" + (index == 0 ? "" : "_" + index), null));
        }
        workloads.add(ingress(application, name, behindIngress, release));
        return workloads;
    }

    private static Workload ingress(
            DocumentValue application, String name, List<DocumentValue> models, RayRelease release) {
        DocumentValue options = application.get("args", "ingress_deployment_config");
        Workload ingress = supportingDeployment(
                application, name, release.has(RayFeature.LLM_INGRESS_NAME) ? "OpenAiIngress" : "LLMRouter", options);
        if (!release.has(RayFeature.LLM_OWN_INGRESS_COUNT)
                && application.has("args", "llm_configs")
                && !models.isEmpty()) {
            return ingress.withSpec(sizedByModels((ServeDeployment) ingress.spec(), models, name, release));
        }
        DocumentValue ownClass = application.get("args", "ingress_cls_config", "ingress_cls");
        if (ownClass != null) {
            return dependingOn(ingress, ownClass);
        }
        boolean modelsScaleToZero = !models.isEmpty()
                && models.stream()
                        .allMatch(llm -> llm.find(OPTIONS, SCALING, "min_replicas")
                                .filter(least -> least.number() == 0)
                                .isPresent());
        boolean hasOwnCount = options != null
                && (options.has("num_replicas")
                        || options.has(SCALING, "min_replicas")
                        || options.has(SCALING, "initial_replicas"));
        if (!release.has(RayFeature.LLM_GANGS) || !modelsScaleToZero || hasOwnCount) {
            return ingress;
        }
        // From Ray 2.55, the ingress scales to zero if all its models do.
        ServeDeployment spec = (ServeDeployment) ingress.spec();
        ServeDeployment.Range range = spec.autoscaling();
        return ingress.withSpec(spec.withReplicas(0, new ServeDeployment.Range(0, range == null ? 1 : range.max())));
    }

    /**
     * Up to Ray 2.50, the ingress has two replicas for each of its models'. A model without {@code autoscaling_config}
     * counts as one, whatever its {@code num_replicas}. Mirrors {@code router.py}.
     */
    private static ServeDeployment sizedByModels(
            ServeDeployment ingress, List<DocumentValue> models, String application, RayRelease release) {
        String ownCount = release.has(RayFeature.LLM_INGRESS_NAME) ? "num_ingress_replicas" : "num_router_replicas";
        int stated = models.stream()
                .flatMap(llm -> llm.find("experimental_configs", ownCount).stream())
                .mapToInt(count -> (int) count.whole(0, InputLimits.UNITS))
                .max()
                .orElse(0);
        if (stated > 0) {
            return ingress.withReplicas(stated, new ServeDeployment.Range(stated, stated));
        }
        int initial = 0;
        int min = 0;
        int max = 0;
        for (DocumentValue llm : models) {
            ServeDeployment model =
                    (ServeDeployment) model(llm, "", application, release).spec();
            ServeDeployment.Range range = llm.has(OPTIONS, SCALING) ? model.autoscaling() : null;
            initial += range == null ? 1 : model.replicas();
            min += range == null ? 1 : range.min();
            max += range == null ? 1 : range.max();
        }
        return ingress.withReplicas(2 * initial, new ServeDeployment.Range(2 * min, 2 * max));
    }

    /**
     * Marks a deployment's needs as unknown, with a warning, because its config has a key that Berth does not model and
     * that could change them.
     */
    private static Workload dependingOn(Workload deployment, DocumentValue key) {
        return withUnknown(
                deployment,
                key.key(),
                key,
                "Berth does not know how " + code(key.key()) + " changes what " + code(deployment.name())
                        + " asks for, so this plan ignores that key.");
    }

    private static Workload withUnknown(Workload workload, String field, DocumentValue at, String why) {
        return workload.withUnknownAndUntil(
                        workload.unknown().and(new FieldsWithUnknownValues(Set.of(field))), workload.until())
                .withRemarks(List.of(RuleId.OPTIONS_IN_CODE.warning(at, why).about(field)));
    }

    /**
     * Adds the placement groups that vLLM creates itself for {@code data_parallel_size}, which {@code build_openai_app}
     * ignores. They are in addition to the replica's own placement group. Mirrors {@code create_dp_placement_groups} in
     * {@code vllm/v1/engine/utils.py}.
     */
    private static List<Workload> withEngineGroups(DocumentValue llm, Workload model, RayRelease release) {
        int replicas = ((ServeDeployment) model.spec()).replicas();
        if (ranks(llm) == 1 || replicas == 0) {
            return List.of(model);
        }
        DocumentValue size = llm.nearest(ENGINE, RANKS);
        String ignored = "`build_openai_app` reserves nothing for `data_parallel_size`";
        String cure = " Use `build_dp_openai_app`.";
        if (!"ray".equals(llm.textAt(ENGINE, "data_parallel_backend"))) {
            return List.of(withUnknown(
                    model,
                    FieldsWithUnknownValues.CODE,
                    size,
                    ignored + ", and Berth does not know where vLLM puts the other ranks." + cure));
        }
        int workers = new LlmBundleReader(llm, release).workers();
        long groups = (long) ranks(llm) * replicas;
        RayArgumentReader.checkBundles(size, groups * (workers + 1));
        List<Bundle> bundles =
                new ArrayList<>(Collections.nCopies(workers, new Bundle(Resources.of(Resources.GPU, 1), Selector.ANY)));
        bundles.add(new Bundle(Resources.of(Resources.CPU, 1), Selector.ANY));
        Workload ranks = Workload.draft(
                model.name() + "/ranks",
                new PlacementGroup(
                        List.of(new PlacementGroupBundles(bundles, PlacementStrategy.STRICT_PACK)),
                        (int) groups,
                        false),
                FieldsWithUnknownValues.NONE,
                size);
        return List.of(
                model,
                withUnknown(
                        ranks,
                        FieldsWithUnknownValues.CODE,
                        size,
                        ignored
                                + ", so vLLM requests one more placement group for each rank, in addition to the replica's. It uses only nodes that are already running, including the replica's own node."
                                + cure));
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
                        : ServeDeploymentKindCodec.deployment(options, applicationName, name, true),
                FieldsWithUnknownValues.NONE,
                options == null ? application.nearest("import_path") : options);
    }

    private static int ranks(DocumentValue llm) {
        return llm.find("engine_kwargs", "data_parallel_size")
                .map(size -> (int) size.whole(1, InputLimits.BUNDLES))
                .orElse(1);
    }

    /** Creates a data-parallel model's deployment, which has one replica for each rank. Mirrors {@code dp_server.py}. */
    private static Workload dataParallel(DocumentValue llm, String prefix, String application, RayRelease release) {
        Workload model = model(llm, prefix, application, release);
        return release.has(RayFeature.LLM_GANGS)
                ? asGangs(llm, model)
                : asSingleRanks(llm, model, application, release);
    }

    /**
     * From Ray 2.55, each replica counted in the config is a whole data-parallel group. Serve runs it as one gang of
     * {@code data_parallel_size} replicas.
     */
    private static Workload asGangs(DocumentValue llm, Workload model) {
        int ranks = ranks(llm);
        if (ranks == 1) {
            return model;
        }
        ServeDeployment groups = (ServeDeployment) model.spec();
        RayArgumentReader.checkBundles(
                llm.nearest(ENGINE, RANKS),
                (long) ranks * Math.max(1, groups.replicas()) * model.bundles().size());
        ServeDeployment.Range range = groups.autoscaling();
        if (range != null) {
            long most = llm.has(OPTIONS, SCALING, "max_replicas") ? range.max() : ServeDeploymentKindCodec.AUTO_MAXIMUM;
            range = new ServeDeployment.Range(
                    range.min() * ranks, (int) Math.min(most, Integer.MAX_VALUE / ranks) * ranks);
        }
        return model.withSpec(groups.withGang(new ServeDeployment.GangConfig(ranks, PlacementStrategy.PACK))
                .withReplicas(groups.replicas() * ranks, range));
    }

    /**
     * Converts a data-parallel model to its form before Ray 2.55: a single data-parallel group with one Serve replica
     * per rank, each replica's bundles packed on one node.
     */
    private static Workload asSingleRanks(DocumentValue llm, Workload written, String application, RayRelease release) {
        Finding refusal = RuleId.NOT_IN_RAY.error(
                llm.nearest(ENGINE, RANKS),
                release
                        + " refuses a data-parallel model without `experimental_configs.dp_size_per_node`. Set it to the number of ranks on one node.");
        Workload model =
                written.withRemarks(llm.has("experimental_configs", "dp_size_per_node") ? List.of() : List.of(refusal));
        if (ranks(llm) == 1) {
            return model;
        }
        for (String key : List.of("num_replicas", SCALING)) {
            if (llm.has(OPTIONS, key)) {
                throw llm.nearest(OPTIONS, key)
                        .refuse(release + " refuses `" + key
                                + "` with `data_parallel_size`, which already sets the number of replicas.");
            }
        }
        ServeDeployment singleRank = (ServeDeployment) model.spec();
        return model.withSpec(new ServeDeployment(
                application,
                singleRank.deployment(),
                ranks(llm),
                null,
                singleRank.options(),
                null,
                List.of(new PlacementGroupBundles(
                        singleRank.groups().get(0).bundles(), PlacementStrategy.STRICT_PACK))));
    }

    private static Workload model(DocumentValue llm, String prefix, String application, RayRelease release) {
        String id = llm.require("model_loading_config").require("model_id").text();
        String name = prefix
                + requireNonNullElse(
                        llm.textAt(OPTIONS, "name"), id.replace("/", "--").replace('.', '_'));
        DocumentValue options = llm.get("deployment_config");
        for (String key : List.of(ServeDeploymentKindCodec.BUNDLES, ServeDeploymentKindCodec.STRATEGY)) {
            if (options != null && options.has(key)) {
                throw options.require(key)
                        .refuse("Ray refuses `" + key
                                + "` in an LLM's `deployment_config`. Use `placement_group_config`.");
            }
        }
        SchedulingOptions actor =
                options == null ? SchedulingOptions.NONE : ServeDeploymentKindCodec.actorOptions(options, true);
        LlmBundleReader engine = new LlmBundleReader(llm, release);
        List<Resources> bundles = new ArrayList<>(engine.bundles());
        bundles.set(0, bundles.get(0).plus(actor.requestedResources(1)));
        DocumentValue selectorList = llm.get("deployment_config", ServeDeploymentKindCodec.SELECTORS);
        List<Selector> selectors = RayArgumentReader.selectors(selectorList, bundles.size(), true);
        PlacementGroupBundles gang = new PlacementGroupBundles(
                IntStream.range(0, bundles.size())
                        .mapToObj(index -> new Bundle(bundles.get(index), selectors.get(index % selectors.size())))
                        .toList(),
                engine.strategy());
        ServeDeployment spec = new ServeDeployment(application, name, 1, null, actor, null, List.of(gang));
        Workload model = WorkloadKinds.SERVE.fromConfig(
                options == null ? spec : ServeDeploymentKindCodec.withReplicaOptions(options, spec),
                // If the model asks for a TPU topology, mark its slice as unknown: a replica claims a slice only after
                // it starts, and Berth does not pin the replica's bundles to one.
                new FieldsWithUnknownValues(llm.has("accelerator_config", "topology") ? Set.of("slice") : Set.of()),
                options == null ? llm : options);
        for (DocumentValue entry : llm.entries()) {
            if (!entry.isNull() && !isModelled(entry)) {
                model = dependingOn(model, entry);
            }
        }
        return model;
    }

    private static boolean isModelled(DocumentValue entry) {
        if (entry.key().equals("llm_engine")) {
            return entry.text().equals("vLLM");
        }
        return KNOWN_KEYS.contains(entry.key()) || LlmBundleReader.KEYS.contains(entry.key());
    }
}
