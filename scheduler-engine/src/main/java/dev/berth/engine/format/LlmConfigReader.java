package dev.berth.engine.format;

import static java.util.Objects.requireNonNullElse;

import dev.berth.engine.cluster.Resources;
import dev.berth.engine.cluster.Unknowns;
import dev.berth.engine.label.Selector;
import dev.berth.engine.source.Limits;
import dev.berth.engine.source.Value;
import dev.berth.engine.workload.ActorOptions;
import dev.berth.engine.workload.Bundle;
import dev.berth.engine.workload.Gang;
import dev.berth.engine.workload.ServeDeployment;
import dev.berth.engine.workload.Strategy;
import dev.berth.engine.workload.Workload;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Set;
import java.util.function.UnaryOperator;
import java.util.stream.Collectors;
import java.util.stream.IntStream;

/** The deployments that Serve's LLM builder makes from an application's {@code llm_configs}. */
final class LlmConfigReader {
    private static final String INGRESS = "OpenAiIngress";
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

    static List<Workload> read(Value application, String name, FileResolver files) {
        if (!requireNonNullElse(application.textAt("import_path"), "")
                .matches("ray\\.serve\\.llm[:.]build_openai_app")) {
            return List.of();
        }
        List<Workload> workloads = new ArrayList<>();
        for (Value item : application.itemsAt("args", "llm_configs")) {
            workloads.add(model(item.isScalar() ? files.document(item) : item, name));
        }
        Value ingress = application.get("args", "ingress_deployment_config");
        ServeDeployment spec = ingress == null
                ? new ServeDeployment(name, INGRESS, 1, null, ActorOptions.NONE, null, List.of())
                : ServeReader.deployment(ingress, name, INGRESS, true);
        workloads.add(Workload.draft(
                INGRESS, spec, Unknowns.NONE, ingress == null ? application.nearest("import_path") : ingress));
        return workloads;
    }

    private static Workload model(Value llm, String application) {
        String name = "LLMServer:"
                + llm.require("model_loading_config")
                        .require("model_id")
                        .text()
                        .replace("/", "--")
                        .replace('.', '_');
        Value options = llm.get("deployment_config");
        for (String key : List.of(ServeReader.BUNDLES, ServeReader.STRATEGY)) {
            if (options != null && options.has(key)) {
                throw options.require(key)
                        .refuse("Ray refuses `" + key
                                + "` in an LLM's `deployment_config`. Use `placement_group_config`.");
            }
        }
        ActorOptions actor = options == null ? ActorOptions.NONE : ServeReader.actorOptions(options, true);
        List<Resources> bundles = bundles(llm);
        bundles.set(0, bundles.get(0).plus(actor.asked(1)));
        Value selectorList = llm.get("deployment_config", ServeReader.SELECTORS);
        List<Selector> selectors = RequestReader.selectors(selectorList, bundles.size(), true);
        Gang gang = new Gang(
                IntStream.range(0, bundles.size())
                        .mapToObj(at -> new Bundle(bundles.get(at), selectors.get(at % selectors.size())))
                        .toList(),
                RequestReader.strategy(llm.get("placement_group_config", "strategy"), Strategy.PACK));
        ServeDeployment spec = new ServeDeployment(application, name, 1, null, actor, null, List.of(gang));
        return Workload.draft(
                name,
                options == null ? spec : ServeReader.counted(options, spec),
                Unknowns.NONE,
                options == null ? llm : options);
    }

    private static List<Resources> bundles(Value llm) {
        String given = llm.textAt("accelerator_type");
        String type = "A10".equals(given) ? "A10G" : given;
        UnaryOperator<Resources> typed = bundle -> type == null
                ? bundle
                : bundle.withDefault(Resources.ACCELERATOR_PREFIX + type, Resources.ACCELERATOR_SHARE);
        List<Value> own = llm.itemsAt("placement_group_config", "bundles");
        if (!own.isEmpty()) {
            return own.stream()
                    .map(bundle -> typed.apply(RequestReader.resources(bundle).withDefault(Resources.GPU, 1))
                            .positive())
                    .collect(Collectors.toCollection(ArrayList::new));
        }
        Value engine = llm.get("engine_kwargs");
        long workers = engine == null
                ? 1
                : (long) engine.wholeAt("tensor_parallel_size", 1, Limits.BUNDLES, 1)
                        * engine.wholeAt("pipeline_parallel_size", 1, Limits.BUNDLES, 1);
        if (workers > Limits.BUNDLES) {
            throw llm.nearest("engine_kwargs")
                    .refuse("This makes " + workers + " bundles; Berth takes at most " + Limits.BUNDLES
                            + " in a group.");
        }
        boolean onGpus = !llm.flagAt("use_cpu") && (type == null || GPU_TYPES.contains(type));
        return new ArrayList<>(Collections.nCopies(
                (int) workers, onGpus ? typed.apply(Resources.of(Resources.GPU, 1)) : Resources.of(Resources.CPU, 1)));
    }
}
