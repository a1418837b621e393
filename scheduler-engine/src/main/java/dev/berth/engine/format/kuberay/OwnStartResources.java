package dev.berth.engine.format.kuberay;

import static java.util.stream.Collectors.joining;

import dev.berth.engine.cluster.Resources;
import dev.berth.engine.format.RayStartOptions;
import dev.berth.engine.format.document.DocumentValue;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Stream;

/** The resources that a group's Ray container gives its node by itself, unseen by KubeRay and the autoscaler. */
final class OwnStartResources {
    /** Ray lays this variable's JSON over the options of {@code ray start}; see {@code _private/resource_and_label_spec.py}. */
    private static final String OVERRIDE = "RAY_OVERRIDE_RESOURCES";

    private OwnStartResources() {}

    /** Returns the amounts that replace the group's declared ones on a started node. */
    static Resources of(KubeRayGroupSettings group, Resources declared) {
        Resources byCommand = ownStart(group)
                .map(command -> ofCommand(command, group, declared))
                .orElse(Resources.NONE);
        return byCommand.overlaid(group.env(OVERRIDE)
                .flatMap(variable -> variable.find("value"))
                .filter(value -> value.isScalar()
                        && value.unfilled() == null
                        && value.text().matches("(?s)\\s*\\{[^$]*"))
                .map(RayClusterSpecReader::quotedResources)
                .orElse(Resources.NONE));
    }

    /** Returns the container's command if it has {@code ray start}. KubeRay then leaves it alone, and so ignores {@code rayStartParams}. */
    static Optional<String> ownStart(KubeRayGroupSettings group) {
        return Optional.of(Stream.of("command", "args")
                        .flatMap(key -> group.container().find(key).filter(DocumentValue::isList).stream())
                        .flatMap(words -> words.items().stream())
                        .filter(DocumentValue::isScalar)
                        .map(DocumentValue::text)
                        .collect(joining(" ")))
                .filter(command -> command.contains("ray start") && !command.contains("KUBERAY_GEN_RAY_START_CMD"));
    }

    private static Resources ofCommand(String command, KubeRayGroupSettings group, Resources declared) {
        Map<String, Double> detected = new LinkedHashMap<>();
        if (!command.contains("--num-cpus")) {
            // Ray counts the container's whole CPUs, and at least one.
            group.container()
                    .find("resources", "limits", "cpu")
                    .filter(limit -> limit.unfilled() == null)
                    .ifPresent(limit -> detected.put(Resources.CPU, Math.max(1, Math.floor(limit.amount()))));
        }
        if (!command.contains("--resources")) {
            group.startParam("resources").map(RayClusterSpecReader::quotedResources).stream()
                    .flatMap(ignored -> ignored.amounts().keySet().stream())
                    .filter(name -> declared.contains(name)
                            && !name.equals(Resources.TPU)
                            && !name.equals(Resources.NEURON_CORES))
                    .forEach(name -> detected.put(name, 0.0));
        }
        return new Resources(detected).overlaid(RayStartOptions.resourcesIn(command));
    }
}
