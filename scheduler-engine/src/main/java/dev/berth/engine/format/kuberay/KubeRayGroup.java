package dev.berth.engine.format.kuberay;

import dev.berth.engine.cluster.NodeType;
import dev.berth.engine.cluster.Resources;
import dev.berth.engine.format.document.DocumentValue;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.function.Predicate;
import java.util.stream.Stream;

/** The parts of a KubeRay head or worker group that decide what its nodes are. */
public record KubeRayGroup(DocumentValue spec) {
    public static final String TPU_ACCELERATOR = "cloud.google.com/gke-tpu-accelerator";
    public static final String TPU_TOPOLOGY = "cloud.google.com/gke-tpu-topology";
    public static final String GPU_ACCELERATOR = "cloud.google.com/gke-accelerator";
    static final String V2_VARIABLE = "RAY_enable_autoscaler_v2";

    /** The group that a node type was read from, if it was. */
    public static Optional<KubeRayGroup> of(NodeType type) {
        return type.manager() == NodeType.Manager.KUBERAY
                ? Optional.of(new KubeRayGroup((DocumentValue) type.origin()))
                : Optional.empty();
    }

    /** The values that bear on a plan, and that Kubernetes wants as text. */
    Stream<DocumentValue> texts() {
        Stream<DocumentValue> variables =
                container().itemsAt("env").stream().flatMap(variable -> variable.find("value").stream());
        Stream<DocumentValue> entries = Stream.of("labels", "resources", "rayStartParams", "template.spec.nodeSelector")
                .flatMap(path -> spec.entriesAt(path.split("\\.", -1)).stream());
        return Stream.of(spec.find("groupName").stream(), entries, variables).flatMap(each -> each);
    }

    /** Only the first container counts. */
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

    /** Whether the variable that picks the autoscaler asks for v2; empty if it is not set. */
    Optional<Boolean> picksV2() {
        return env(V2_VARIABLE).map(variable -> Set.of("1", "true").contains(String.valueOf(variable.textAt("value"))));
    }

    /** The first of the group's own figure, its start parameter, the container's limit and its request. */
    public Optional<DocumentValue> figure(String resource, String startParam, String containerResource) {
        return spec.find("resources", resource).or(() -> figure(startParam, containerResource));
    }

    Optional<DocumentValue> figure(String startParam, String containerResource) {
        return startParam(startParam)
                .or(() -> container().find("resources", "limits", containerResource))
                .or(() -> container().find("resources", "requests", containerResource));
    }

    public Optional<DocumentValue> cpu() {
        return figure(Resources.CPU, "num-cpus", "cpu");
    }

    /** The first positive limit, then request, with such a name. */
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
