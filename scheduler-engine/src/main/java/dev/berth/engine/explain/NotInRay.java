package dev.berth.engine.explain;

import static dev.berth.engine.source.Words.code;

import dev.berth.engine.source.Edits;
import dev.berth.engine.source.Value;
import dev.berth.engine.workload.Demand;
import dev.berth.engine.workload.ServeDeployment;
import dev.berth.engine.workload.Train;
import dev.berth.engine.workload.Workload;
import java.util.Optional;

/** Arguments that Berth plans as they were designed, and Ray 2.54 refuses. */
final class NotInRay {
    private NotInRay() {}

    static Optional<Finding> find(Workload workload) {
        Value origin = workload.origin();
        if (workload.demand() instanceof Demand.Gangs gangs && gangs.choices().size() > 1) {
            Value at = origin.nearest(
                    workload.spec() instanceof ServeDeployment
                            ? "placement_group_fallback_strategy"
                            : "fallback_strategy");
            return Optional.of(
                    Rule.NOT_IN_RAY.error(
                            at,
                            "Ray 2.54 has no fallbacks for placement groups: it refuses " + code(at.key())
                                    + ", or drops it from a config file. Berth plans " + code(workload.name())
                                    + " as designed, and a push sends the alternative that the plan chose. In your own code, pass that one alone."));
        }
        Value llm = origin.key().equals("deployment_config") ? origin.parent() : origin;
        if (workload.spec() instanceof ServeDeployment deployment
                && llm != null
                && llm.isMapping()
                && llm.has("model_loading_config")
                && !llm.has("experimental_configs", "dp_size_per_node")
                && (deployment.deployment().startsWith("DPServer:")
                        || (!deployment.deployment().startsWith("LLMServer:")
                                && llm.find("engine_kwargs", "data_parallel_size")
                                        .filter(size -> size.number() > 1)
                                        .isPresent()))) {
            return Optional.of(
                    Rule.NOT_IN_RAY.error(
                            llm.nearest("engine_kwargs", "data_parallel_size"),
                            "Ray 2.54 refuses a data-parallel model without `experimental_configs.dp_size_per_node`. Set it to the ranks that one node holds."));
        }
        return origin.isMapping() && workload.spec() instanceof Train
                ? origin.find("bundle_label_selector")
                        .map(at -> Rule.NOT_IN_RAY
                                .error(
                                        at,
                                        "Ray 2.54's ScalingConfig refuses `bundle_label_selector`, the older name. Call it `label_selector`.")
                                .curedBy(Remedy.of(
                                        "Rename it to label_selector", () -> Edits.rename(at, "label_selector"))))
                : Optional.empty();
    }
}
