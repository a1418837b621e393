package dev.berth.engine.format.kuberay;

import static java.util.stream.Collectors.joining;

import dev.berth.engine.cluster.Resources;
import dev.berth.engine.format.document.DocumentValue;
import dev.berth.engine.format.machine.RayStartOptions;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Stream;

/**
 * The resources that a group's Ray container gives its node by itself, unseen by KubeRay and the autoscaler.
 *
 * @param amounts those that replace the group's declared ones on a started node
 * @param unknown the names of the resources whose amounts are not known; each has the least that it can in {@code amounts}
 */
record OwnStartResources(Resources amounts, Set<String> unknown) {
    /** Ray lays this variable's JSON over the options of {@code ray start}; see {@code _private/resource_and_label_spec.py}. */
    private static final String OVERRIDE = "RAY_OVERRIDE_RESOURCES";

    static OwnStartResources of(KubeRayGroupSettings group) {
        Set<String> unknown = new HashSet<>();
        Resources byCommand = ownStart(group)
                .map(command -> ofCommand(command, group, unknown))
                .orElse(Resources.NONE);
        Resources byVariable = group.env(OVERRIDE)
                .flatMap(variable -> variable.find("value"))
                .filter(value -> value.isScalar()
                        && value.unfilled() == null
                        && value.text().matches("(?s)\\s*\\{[^$]*"))
                .map(RayClusterSpecReader::quotedResources)
                .orElse(Resources.NONE);
        unknown.removeIf(byVariable::contains);
        return new OwnStartResources(byCommand.overlaid(byVariable), unknown);
    }

    /** Returns the container's command if it has {@code ray start}. KubeRay then leaves it alone, and so ignores {@code rayStartParams}. */
    static Optional<String> ownStart(KubeRayGroupSettings group) {
        return Optional.of(Stream.of("command", "args")
                        .flatMap(key -> group.container().find(key).filter(DocumentValue::isList).stream())
                        .flatMap(words -> words.items().stream())
                        .filter(DocumentValue::isScalar)
                        .map(word -> word.text().replaceAll("(?m)^[ \\t]*+#.*", ""))
                        .collect(joining(" ")))
                .filter(command -> command.contains("ray start") && !command.contains("KUBERAY_GEN_RAY_START_CMD"));
    }

    private static Resources ofCommand(String command, KubeRayGroupSettings group, Set<String> unknown) {
        Resources literal = RayStartOptions.resourcesIn(command);
        Map<String, Double> amounts = new LinkedHashMap<>();
        // Without its option, Ray counts the container's whole CPUs, and at least one.
        Optional<Double> cpus = group.container()
                .find("resources", "limits", "cpu")
                .filter(limit -> limit.unfilled() == null && !command.contains("--num-cpus"))
                .map(limit -> Math.max(1, Math.floor(limit.amount())));
        amounts.put(Resources.CPU, cpus.orElse(0.0));
        if (cpus.isEmpty()) {
            unknown.add(Resources.CPU);
        }
        if (command.contains("--num-gpus") || group.startParam("num-gpus").isPresent()) {
            Optional<Double> gpus = group.device(name -> name.endsWith("gpu"))
                    .filter(limit -> !command.contains("--num-gpus"))
                    .map(DocumentValue::amount);
            amounts.put(Resources.GPU, gpus.orElse(0.0));
            if (gpus.isEmpty()) {
                unknown.add(Resources.GPU);
            }
        }
        List<String> ignored = group.startParam("resources").map(RayClusterSpecReader::quotedResources).stream()
                .flatMap(given -> given.amounts().keySet().stream())
                .filter(name -> !name.equals(Resources.TPU) && !name.equals(Resources.NEURON_CORES))
                .toList();
        ignored.forEach(name -> amounts.put(name, 0.0));
        if (command.contains("--resources")) {
            unknown.addAll(ignored);
        }
        unknown.removeIf(literal::contains);
        return new Resources(amounts).overlaid(literal);
    }
}
