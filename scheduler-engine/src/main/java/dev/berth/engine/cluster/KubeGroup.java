package dev.berth.engine.cluster;

import dev.berth.engine.source.Value;
import dev.berth.engine.tpu.Generation;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Predicate;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/** The parts of a KubeRay head or worker group that decide what its nodes are. */
public record KubeGroup(Value spec) {
    public static final String TPU_ACCELERATOR = "cloud.google.com/gke-tpu-accelerator";
    public static final String TPU_TOPOLOGY = "cloud.google.com/gke-tpu-topology";
    public static final String GPU_ACCELERATOR = "cloud.google.com/gke-accelerator";

    private static final Pattern INTEGER = Pattern.compile("\\s*+[-+]?\\d[\\d_]*+\\s*+");
    /** The autoscaler drops the first and the last character, whatever they are. */
    private static final Pattern QUOTED_INTEGERS = Pattern.compile(
            "(?s).\\s*+\\{(?:\\s*+\"[^\"]*+\"\\s*+:\\s*+-?\\d++\\s*+(?:,(?=\\s*+\")|(?=})))*+\\s*+}\\s*.");

    /** Only the first container counts. */
    public Value container() {
        Value containers = spec.require("template").require("spec").require("containers");
        if (containers.items().isEmpty()) {
            throw containers.refuse("`containers` is empty; the first one runs Ray.");
        }
        return containers.items().get(0);
    }

    public Optional<Value> startParam(String name) {
        return spec.find("rayStartParams", name);
    }

    public Optional<Value> nodeSelector(String key) {
        return spec.find("template", "spec", "nodeSelector", key);
    }

    public Optional<Value> env(String name) {
        return container().itemsAt("env").stream()
                .filter(variable -> name.equals(variable.textAt("name")))
                .reduce((first, last) -> last);
    }

    /** The first of the group's own figure, its start parameter, the container's limit and its request. */
    public Optional<Value> figure(String resource, String startParam, String containerResource) {
        return spec.find("resources", resource)
                .or(() -> startParam(startParam))
                .or(() -> container().find("resources", "limits", containerResource))
                .or(() -> container().find("resources", "requests", containerResource));
    }

    public Optional<Value> cpu() {
        return figure(Resources.CPU, "num-cpus", "cpu");
    }

    /** The first positive limit, then request, with such a name. */
    public Optional<Value> device(Predicate<String> name) {
        return Stream.of("limits", "requests")
                .flatMap(kind -> container().entriesAt("resources", kind).stream())
                .filter(entry -> name.test(entry.key()) && !entry.isNull() && entry.amount() > 0)
                .findFirst();
    }

    /** The start parameters that the autoscaler needs and cannot read: it takes only integers, and JSON inside quotes. */
    public Stream<Value> paramsUnreadByAutoscaler() {
        Stream<Value> figures = Stream.of(
                        Map.entry("num-cpus", Resources.CPU),
                        Map.entry("num-gpus", Resources.GPU),
                        Map.entry("memory", Resources.MEMORY))
                .filter(param -> !spec.has("resources", param.getValue()))
                .flatMap(param -> startParam(param.getKey()).stream())
                .filter(param -> !INTEGER.matcher(param.text()).matches());
        return Stream.concat(
                figures,
                startParam("resources")
                        .filter(json -> spec.entriesAt("resources").isEmpty()
                                && !QUOTED_INTEGERS
                                        .matcher(json.text().replace("\\", ""))
                                        .matches())
                        .stream());
    }

    /** The GKE accelerator, if the group has both TPU selectors and the autoscaler's table lacks it. */
    public Optional<Value> tpuUnknownToAutoscaler() {
        return nodeSelector(TPU_ACCELERATOR)
                .filter(name -> nodeSelector(TPU_TOPOLOGY).isPresent()
                        && Generation.ofGkeAccelerator(name.text())
                                .flatMap(Generation::autoscalerName)
                                .isEmpty());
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
            "suspend");
}
