package dev.berth.engine.python.ray;

import dev.berth.engine.format.serve.LlmConfigReader;
import dev.berth.engine.python.request.RayRequest;
import dev.berth.engine.python.value.CallArguments;
import dev.berth.engine.python.value.PyDict;
import dev.berth.engine.python.value.TracedValue;
import dev.berth.engine.workload.Workload;
import java.util.List;
import java.util.stream.Stream;

/** Models Serve LLM's builder functions. */
final class ServeLlmBuilders {
    private ServeLlmBuilders() {}

    /**
     * Records the deployments that a Serve LLM builder function, such as {@code build_openai_app}, creates. The call's
     * arguments are read as if they were an application's {@code args} in a Serve config file.
     */
    static void record(RayApiModel ray, String calledBuilder, CallArguments call, String applicationName) {
        boolean alone = calledBuilder.endsWith("_deployment");
        List<String> ownArguments =
                List.of("llm_config", "llm_serving_args", "dp_serving_args", "pd_serving_args", "builder_config");
        ray.unmodelled.checkArguments(call.keywords(), ownArguments, "ray.serve.llm.builder");
        TracedValue given = ownArguments.stream()
                .flatMap(key -> Stream.ofNullable(call.get(0, key)))
                .findFirst()
                .orElse(call.unknown());
        // Treat `build_llm_deployment` and `build_dp_deployment` as the matching `build_*openai_app`, and drop the
        // ingress deployment from the result.
        String builder = calledBuilder.replace("llm_deployment", "openai_app").replace("deployment", "openai_app");
        TracedValue args = switch (calledBuilder) {
            case "build_llm_deployment" ->
                call.result(new PyDict().put("llm_configs", TracedValue.list(List.of(given), given.at())));
            case "build_dp_deployment" -> call.result(new PyDict().put("llm_config", given));
            default -> given;
        };
        PyDict arguments = new PyDict()
                .put(
                        "import_path",
                        TracedValue.of("ray.serve.llm:" + builder, call.at().fixed()))
                .put("args", LlmSchedulingArgumentFilter.keep(args, 0));
        RayRequest request =
                new RayRequest("serve_deployment", calledBuilder, ray.frozen(arguments, call.at()), call.at());
        request.reader = item -> {
            List<Workload> all = LlmConfigReader.read(item, applicationName, ray.files, ray.rules);
            return alone ? all.subList(0, all.size() - 1) : all;
        };
        ray.ask(request);
    }
}
