package dev.berth.engine.explain;

import static dev.berth.engine.source.Words.code;

import dev.berth.engine.cluster.Cluster;
import dev.berth.engine.cluster.KubeGroup;
import dev.berth.engine.cluster.NodeType;
import dev.berth.engine.format.LabelReader;
import dev.berth.engine.label.Labels;
import dev.berth.engine.source.Edits;
import dev.berth.engine.source.Quantity;
import dev.berth.engine.source.Value;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/** What the API server stores and the KubeRay operator then refuses, leaving only an event. */
final class OperatorRejects {
    private static final List<String> RESOURCE_PARAMS = List.of("num-cpus", "num-gpus", "memory", "resources");

    private static final String V2_VARIABLE = "RAY_enable_autoscaler_v2";
    private static final Pattern DNS_NAME =
            Pattern.compile("[a-z0-9]([-a-z0-9]*[a-z0-9])?(\\.[a-z0-9]([-a-z0-9]*[a-z0-9])?)*");

    private OperatorRejects() {}

    static Stream<Finding> find(Cluster cluster) {
        Value spec = cluster.origin();
        if (spec == null || !spec.has("headGroupSpec")) {
            return Stream.empty();
        }
        return cluster.types().stream().flatMap(type -> Stream.concat(find(type), autoscaling(spec, type)));
    }

    private static Stream<Finding> autoscaling(Value cluster, NodeType type) {
        boolean scales = cluster.flagAt("enableInTreeAutoscaling");
        Optional<Value> variable = new KubeGroup(cluster.require("headGroupSpec")).env(V2_VARIABLE);
        boolean v2ByVariable = variable.filter(
                        each -> Set.of("1", "true").contains(String.valueOf(each.textAt("value"))))
                .isPresent();
        boolean v2 = "v2".equals(cluster.textAt("autoscalerOptions", "version"));
        Value group = type.origin();
        List<Finding> findings = new ArrayList<>();
        if (!group.has("groupName")
                && variable.isPresent()
                && (scales ? cluster.has("autoscalerOptions", "version") : v2ByVariable)) {
            findings.add(rejects(
                            type,
                            variable.get(),
                            "it sets " + code(V2_VARIABLE)
                                    + (scales
                                            ? " beside `autoscalerOptions.version`"
                                            : " without `enableInTreeAutoscaling`")
                                    + ". Remove the variable.")
                    .curedBy(Remedy.of("Remove " + V2_VARIABLE, () -> Edits.removeItem(variable.get()))));
        }
        group.find("idleTimeoutSeconds")
                .filter(timeout -> group.has("groupName") && !v2 && !v2ByVariable)
                .ifPresent(timeout -> findings.add(rejects(
                                type,
                                timeout,
                                "its own `idleTimeoutSeconds` needs autoscaler v2 to be named. Set `autoscalerOptions.version: v2`.")
                        .curedBy(Remedy.of(
                                "Set autoscalerOptions.version to v2",
                                () -> Edits.put(cluster, List.of("autoscalerOptions", "version"), "v2")))));
        if (scales && group.flagAt("suspend")) {
            findings.add(rejects(
                    type,
                    group.require("suspend"),
                    "a group cannot be suspended with autoscaling on. Remove `suspend`, and set `maxReplicas` to 0."));
        }
        group.find("template", "spec", "restartPolicy")
                .filter(policy -> scales && v2 && !Set.of("", "Never").contains(policy.text()))
                .ifPresent(policy -> findings.add(rejects(
                                type,
                                policy,
                                "its `restartPolicy` is " + code(policy.text())
                                        + ", and autoscaler v2 takes only `Never`. Set that.")
                        .curedBy(Remedy.of("Set restartPolicy to Never", () -> Edits.set(policy, "Never")))));
        return findings.stream();
    }

    /** Kubernetes takes fewer prefixes than Ray does. */
    private static Optional<String> prefixProblem(String key) {
        return !key.contains("/")
                        || DNS_NAME.matcher(key.substring(0, key.lastIndexOf('/')))
                                .matches()
                ? Optional.empty()
                : Optional.of("Before the `/` of " + code(key) + ", Kubernetes wants a lower-case DNS name.");
    }

    private static Stream<Finding> find(NodeType type) {
        Value spec = type.origin();
        KubeGroup group = new KubeGroup(spec);
        List<Finding> findings = new ArrayList<>();
        group.startParam("labels")
                .ifPresent(param -> findings.add(rejects(
                                type, param, "it has `rayStartParams.labels`. Move them to the group's `labels`.")
                        .curedBy(new Remedy(
                                "Move them to labels",
                                () -> Stream.concat(
                                                Edits.confinedTo(
                                                        spec,
                                                        Edits.putAllUnder(spec, "labels", LabelReader.pairs(param)))
                                                        .stream(),
                                                Stream.of(Edits.remove(param)))
                                        .toList()))));
        for (Value label : spec.entriesAt("labels")) {
            Labels.keyProblem(label.key())
                    .or(() -> prefixProblem(label.key()))
                    .or(() -> Labels.valueProblem(label.text()))
                    .ifPresent(problem -> findings.add(rejects(type, label, "a label is invalid. " + problem)));
        }
        for (String name : spec.entriesAt("resources").isEmpty() ? List.<String>of() : RESOURCE_PARAMS) {
            group.startParam(name)
                    .ifPresent(param -> findings.add(rejects(
                            type,
                            param,
                            "it has both `resources` and " + code("rayStartParams." + name)
                                    + ". Keep the figure in `resources` alone.")));
        }
        Stream.of("minReplicas", "maxReplicas")
                .flatMap(key -> spec.find(key).stream())
                .filter(bound -> bound.number() < 0)
                .forEach(bound -> findings.add(
                        rejects(type, bound, code(bound.key()) + " is " + bound.text() + ". Make it 0 or more.")));
        Value min = spec.get("minReplicas");
        Value max = spec.get("maxReplicas");
        if (min != null && max != null && max.number() >= 0 && min.number() > max.number()) {
            findings.add(rejects(
                            type,
                            min,
                            "`minReplicas` is " + min.text() + ", above `maxReplicas`, " + max.text()
                                    + ". Raise the maximum.")
                    .curedBy(Remedy.of(
                            "Set maxReplicas to " + min.text(), () -> Edits.set(max, Quantity.plain(min.number())))));
        }
        return findings.stream();
    }

    private static Finding rejects(NodeType type, Value at, String why) {
        return Rule.OPERATOR_REJECTS
                .error(at, "KubeRay stops reconciling the whole cluster over " + code(type.name()) + ": " + why)
                .about(type.name() + "/" + at.key());
    }
}
