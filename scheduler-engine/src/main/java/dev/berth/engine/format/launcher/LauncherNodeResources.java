package dev.berth.engine.format.launcher;

import static java.util.Objects.requireNonNull;

import dev.berth.engine.cluster.FieldsWithUnknownValues;
import dev.berth.engine.cluster.PodConstraints;
import dev.berth.engine.cluster.Resources;
import dev.berth.engine.format.document.DocumentValue;
import dev.berth.engine.format.machine.InstanceTypeHardware;
import dev.berth.engine.format.machine.InstanceTypes;
import dev.berth.engine.input.InputLimits;
import dev.berth.engine.label.Labels;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/**
 * The resources and labels of one node type in a {@code ray up} config. Only the AWS provider tells the autoscaler an
 * instance type's resources, in {@code fillout_available_node_types_resources}. On other clouds the autoscaler knows
 * just the stated {@code resources}, and a started node detects the rest.
 *
 * @param declared the resources that the autoscaler knows
 * @param detected the further resources that a node has once it starts
 * @param labels the labels that a started node detects
 */
record LauncherNodeResources(
        Resources declared, Resources detected, Map<String, String> labels, FieldsWithUnknownValues unknown) {
    /**
     * The fraction of an instance's RAM that Ray's AWS provider reports as the {@code memory} resource. The rest is
     * left for the object store.
     */
    private static final double MEMORY_SHARE = 0.7;

    /**
     * Matches the names of cloud instance types that have GPUs, such as {@code g5.xlarge} (AWS), {@code Standard_NC6}
     * (Azure) or {@code a2-highgpu-1g} (GCP).
     */
    private static final Pattern GPU_MACHINE = Pattern.compile("(?:[gp]|gr)\\d.*|Standard_N.*|a\\d.*gpu.*");

    /**
     * Works out the resources of a cluster launcher's node type, from the instance type in its {@code node_config} and
     * the resources that the file states.
     *
     * @param stated the node type's {@code resources} field
     * @param ofStartCommand the resources that {@code ray start} is given, or detects on a TPU VM
     * @param learnsFromNodes whether the autoscaler takes the type's resources from a running node, as autoscaler v1
     *     does
     */
    static LauncherNodeResources of(
            @Nullable DocumentValue config,
            Resources stated,
            Resources ofStartCommand,
            boolean isHead,
            boolean learnsFromNodes) {
        InstanceTypeHardware machine = config == null ? null : machine(config).orElse(null);
        Resources declared = machine != null && requireNonNull(config).has("InstanceType")
                ? filledIn(machine, isHead).overlaid(stated)
                : stated;
        Resources started = (machine == null ? Resources.NONE : machine.processors())
                .overlaid(ofStartCommand)
                .overlaid(declared);
        Set<String> unknown = new HashSet<>();
        if (!started.contains(Resources.CPU)) {
            unknown.add(FieldsWithUnknownValues.RESOURCES);
        } else if (!started.contains(Resources.MEMORY)) {
            unknown.add(FieldsWithUnknownValues.resource(Resources.MEMORY));
        }
        boolean unstatedGpus = machine == null && !started.contains(Resources.GPU) && config != null && hasGpus(config);
        if (unstatedGpus) {
            unknown.add(FieldsWithUnknownValues.resource(Resources.GPU));
        }
        String model = machine == null || !started.hasAccelerator() ? null : machine.detectedType();
        if (model == null && (unstatedGpus || started.get(Resources.GPU) > 0)) {
            unknown.add(FieldsWithUnknownValues.label(Labels.ACCELERATOR_TYPE));
        }
        Resources seen = learnsFromNodes ? started : declared;
        return new LauncherNodeResources(
                seen,
                started.filter((name, amount) -> !seen.contains(name)),
                model == null ? Map.of() : Map.of(Labels.ACCELERATOR_TYPE, model),
                new FieldsWithUnknownValues(unknown));
    }

    private static Resources filledIn(InstanceTypeHardware machine, boolean isHead) {
        Resources resources = machine.processors();
        if (!isHead && machine.memory() != null) {
            resources = resources.with(Resources.MEMORY, Math.floor(machine.memory() * MEMORY_SHARE));
        }
        return machine.acceleratorType() == null
                ? resources
                : resources.with(Resources.ACCELERATOR_PREFIX + machine.acceleratorType(), 1);
    }

    private static Optional<DocumentValue> typeName(DocumentValue config) {
        return config.find("InstanceType")
                .or(() -> config.find("machineType"))
                .or(() -> config.find("azure_arm_parameters", "vmSize"));
    }

    private static Optional<InstanceTypeHardware> machine(DocumentValue config) {
        // EC2's CpuOptions disables cores or threads, so the instance type no longer determines the node's CPU count.
        Optional<InstanceTypeHardware> machine = typeName(config)
                .filter(name -> !config.has("CpuOptions"))
                .flatMap(name -> InstanceTypes.named(name.text().replaceFirst(".*/", "")));
        for (DocumentValue attached : config.itemsAt("guestAccelerators")) {
            int count = attached.wholeAt("acceleratorCount", 0, InputLimits.NODES, 0);
            machine = machine.flatMap(plain -> attached.find("acceleratorType")
                    .flatMap(name -> InstanceTypes.gcpGpu(name.text()))
                    .map(model -> count == 0 ? plain : plain.withAccelerators(count, model)));
        }
        return machine;
    }

    private static boolean hasGpus(DocumentValue config) {
        return config.has("guestAccelerators")
                || typeName(config)
                        .filter(name -> GPU_MACHINE.matcher(name.text()).matches())
                        .isPresent();
    }

    /**
     * Returns a constraint that the nodes are spot instances, if the node config requests those from GCP, AWS or Azure;
     * otherwise no constraint.
     */
    static PodConstraints whereabouts(@Nullable DocumentValue config) {
        return config != null && isSpot(config)
                ? new PodConstraints(Map.of(), Map.of(), List.of(), Map.of(Labels.MARKET_TYPE, Set.of("spot")))
                : PodConstraints.NONE;
    }

    private static boolean isSpot(DocumentValue config) {
        if (!config.isScalar()) {
            return (config.isList() ? config.items() : config.entries())
                    .stream().anyMatch(LauncherNodeResources::isSpot);
        }
        return config.key().matches("preemptible|spot")
                ? config.text().equalsIgnoreCase("true")
                : config.key().matches("provisioningModel|MarketType|priority")
                        && config.text().equalsIgnoreCase("spot");
    }
}
