package dev.berth.engine.explain;

import static dev.berth.engine.source.Words.code;
import static dev.berth.engine.source.Words.codes;

import dev.berth.engine.cluster.Cluster;
import dev.berth.engine.cluster.KubeGroup;
import dev.berth.engine.cluster.NodeType;
import dev.berth.engine.cluster.Resources;
import dev.berth.engine.format.KubeRayReader;
import dev.berth.engine.source.Edits;
import dev.berth.engine.source.Value;
import dev.berth.engine.source.YamlText;
import dev.berth.engine.workload.Scenario;
import dev.berth.engine.workload.Workload;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Stream;

/** Configuration that stops the autoscaler, or leaves it blind to labels. */
final class AutoscalerConfig {
    private AutoscalerConfig() {}

    static Stream<Finding> find(Scenario scenario) {
        Cluster cluster = scenario.cluster();
        Value origin = cluster.origin();
        if (origin == null) {
            return Stream.empty();
        }
        if (cluster.scaling() == Cluster.Scaling.V1) {
            return blind(scenario, origin).stream();
        }
        return origin.flagAt("enableInTreeAutoscaling")
                ? cluster.types().stream().filter(NodeType::stopsAutoscaler).flatMap(AutoscalerConfig::stopped)
                : Stream.empty();
    }

    private static Stream<Finding> stopped(NodeType type) {
        KubeGroup group = new KubeGroup(type.origin());
        String start = "The autoscaler stops for every group, because " + code(type.name());
        List<Finding> findings = new ArrayList<>();
        if (group.cpu().isEmpty()) {
            findings.add(Rule.AUTOSCALER_CONFIG
                    .error(
                            group.container().nearest("resources"),
                            start
                                    + " has no CPU figure. Give its first container a CPU limit, or the group `resources.CPU`.")
                    .about(type.name()));
        }
        group.paramsUnreadByAutoscaler()
                .forEach(param -> findings.add(unread(start, param).about(type.name() + "/" + param.key())));
        group.tpuUnknownToAutoscaler()
                .filter(name -> type.resources().names(Resources.TPU))
                .ifPresent(name -> findings.add(Rule.AUTOSCALER_CONFIG
                        .error(
                                name,
                                start + " selects the TPU accelerator " + code(name.text())
                                        + ", which Ray 2.54's autoscaler does not know. Select the node pool by another label, or turn autoscaling off.")
                        .about(type.name() + "/tpu")));
        return findings.stream();
    }

    private static Finding unread(String start, Value param) {
        boolean json = param.key().equals("resources");
        Map<String, Long> whole = new LinkedHashMap<>();
        (json ? KubeRayReader.quotedResources(param) : Resources.of("", param.amount()))
                .amounts()
                .forEach((name, amount) -> whole.put(name, (long) Math.ceil(amount)));
        String written = json ? YamlText.quoted(YamlText.inline(whole, true)) : String.valueOf(whole.get(""));
        return Rule.AUTOSCALER_CONFIG
                .error(
                        param,
                        start + " has " + Value.quote(param.text()) + " in " + code("rayStartParams." + param.key())
                                + ", where it reads only "
                                + (json ? "a JSON object of integers inside a further pair of quotes" : "an integer")
                                + ". Write " + code(written) + ".")
                .curedBy(Remedy.of("Write " + written, () -> Edits.set(param, written)));
    }

    private static Optional<Finding> blind(Scenario scenario, Value origin) {
        List<String> selecting = scenario.workloads().stream()
                .filter(workload -> !workload.clauses().isEmpty())
                .map(Workload::name)
                .toList();
        if (selecting.isEmpty()) {
            return Optional.empty();
        }
        Value at = origin.has("autoscaler")
                ? origin.nearest("autoscaler")
                : origin.has("autoscalerOptions", "version")
                        ? origin.nearest("autoscalerOptions", "version")
                        : origin.nearest("enableInTreeAutoscaling");
        Finding finding = Rule.AUTOSCALER_CONFIG.warning(
                at,
                "Autoscaler v1 ignores labels, so it may launch the wrong type, or nothing, for " + codes(selecting, 3)
                        + "; this plan is approximate. Use autoscaler v2.");
        return Optional.of(
                at.isScalar() && at.text().equals("v1")
                        ? finding.curedBy(Remedy.of("Use autoscaler v2", () -> Edits.set(at, "v2")))
                        : finding);
    }
}
