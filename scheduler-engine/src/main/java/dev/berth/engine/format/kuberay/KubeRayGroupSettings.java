package dev.berth.engine.format.kuberay;

import dev.berth.engine.cluster.NodeType;
import dev.berth.engine.cluster.Resources;
import dev.berth.engine.finding.Finding;
import dev.berth.engine.format.document.DocumentValue;
import dev.berth.engine.format.kind.MisspeltKeyCheck;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.function.Predicate;
import java.util.stream.Stream;

/**
 * Accessors for the settings of a KubeRay head or worker group that determine its nodes. The fields are those of
 * {@code HeadGroupSpec} and {@code WorkerGroupSpec} in KubeRay's {@code ray-operator/apis/ray/v1/raycluster_types.go}.
 */
public record KubeRayGroupSettings(DocumentValue spec) {
    public static final String TPU_ACCELERATOR = "cloud.google.com/gke-tpu-accelerator";
    public static final String TPU_TOPOLOGY = "cloud.google.com/gke-tpu-topology";
    public static final String GPU_ACCELERATOR = "cloud.google.com/gke-accelerator";
    static final String V2_VARIABLE = "RAY_enable_autoscaler_v2";

    /** Returns the KubeRay group that a node type was read from, or empty if it came from another format. */
    public static Optional<KubeRayGroupSettings> of(NodeType type) {
        return type.manager() == NodeType.Manager.KUBERAY
                ? Optional.of(new KubeRayGroupSettings((DocumentValue) type.origin()))
                : Optional.empty();
    }

    /**
     * Returns the group's values that affect a plan and that Kubernetes requires to be strings, such as its labels,
     * {@code rayStartParams} and environment variables.
     */
    Stream<DocumentValue> texts() {
        Stream<DocumentValue> variables =
                container().itemsAt("env").stream().flatMap(variable -> variable.find("value").stream());
        Stream<DocumentValue> entries = Stream.of("labels", "resources", "rayStartParams", "template.spec.nodeSelector")
                .flatMap(path -> spec.entriesAt(path.split("\\.", -1)).stream());
        return Stream.of(spec.find("groupName").stream(), entries, variables).flatMap(values -> values);
    }

    /** Reports the keys that would steer or size the group's pods, and stand at the wrong depth. */
    List<Finding> misplacedKeys(String group) {
        return Stream.concat(
                        Stream.of(spec, spec.require("template"), container())
                                .flatMap(mapping -> MisspeltKeyCheck.misplaced(
                                        mapping,
                                        List.of("nodeSelector", "affinity", "tolerations"),
                                        "`template.spec`",
                                        group)
                                        .stream()),
                        MisspeltKeyCheck.misplaced(
                                container(), List.of("limits", "requests"), "the container's `resources`", group)
                                .stream())
                .toList();
    }

    /** Returns the pod's first container, which is the one that runs Ray. */
    public DocumentValue container() {
        DocumentValue containers = spec.require("template").require("spec").require("containers");
        if (containers.items().isEmpty()) {
            throw containers.refuse("`containers` is empty; the first one runs Ray.");
        }
        return containers.items().get(0);
    }

    public Optional<DocumentValue> startParam(String name) {
        return spec.find("rayStartParams", name);
    }

    public Optional<DocumentValue> nodeSelector(String key) {
        return spec.find("template", "spec", "nodeSelector", key);
    }

    public Optional<DocumentValue> env(String name) {
        return container().itemsAt("env").stream()
                .filter(variable -> name.equals(variable.textAt("name")))
                .reduce((first, last) -> last);
    }

    /** Returns whether {@code RAY_enable_autoscaler_v2} selects autoscaler v2, or empty if the variable is not set. */
    Optional<Boolean> picksV2() {
        return env(V2_VARIABLE).map(variable -> Set.of("1", "true").contains(String.valueOf(variable.textAt("value"))));
    }

    /**
     * Returns where a resource's amount is set. In order of precedence: the group's top-level resources field, its
     * {@code rayStartParams}, the container's limit, and the container's request.
     */
    public Optional<DocumentValue> amountSource(String resource, String startParam, String containerResource) {
        return spec.find("resources", resource).or(() -> amountSource(startParam, containerResource));
    }

    Optional<DocumentValue> amountSource(String startParam, String containerResource) {
        return startParam(startParam)
                .or(() -> container().find("resources", "limits", containerResource))
                .or(() -> container().find("resources", "requests", containerResource));
    }

    public Optional<DocumentValue> cpu() {
        return amountSource(Resources.CPU, "num-cpus", "cpu");
    }

    /**
     * Returns the Ray container's first positive limit whose resource name matches, such as {@code nvidia.com/gpu}, or
     * else its first such request.
     */
    public Optional<DocumentValue> device(Predicate<String> name) {
        return Stream.of("limits", "requests")
                .flatMap(kind -> container().entriesAt("resources", kind).stream())
                .filter(entry -> name.test(entry.key()) && !entry.isNull() && entry.amount() > 0)
                .findFirst();
    }

    public static final List<String> KEYS = List.of(
            "groupName",
            "replicas",
            "minReplicas",
            "maxReplicas",
            "numOfHosts",
            "labels",
            "resources",
            "rayStartParams",
            "template",
            "idleTimeoutSeconds",
            "priority",
            "suspend");
}
