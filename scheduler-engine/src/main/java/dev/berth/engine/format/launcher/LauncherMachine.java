package dev.berth.engine.format.launcher;

import static java.util.Objects.requireNonNull;

import dev.berth.engine.cluster.PodConstraints;
import dev.berth.engine.cluster.Resources;
import dev.berth.engine.cluster.UnknownFields;
import dev.berth.engine.format.document.DocumentValue;
import dev.berth.engine.format.machine.InstanceTypes;
import dev.berth.engine.format.machine.Machine;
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
 * What the nodes of one type of a launcher file have. Only AWS's provider tells the autoscaler about the machine, in
 * {@code fillout_available_node_types_resources}. Elsewhere it knows just the stated resources, and a started node detects the rest.
 *
 * @param declared what the autoscaler knows
 * @param detected what a started node has beyond that
 * @param labels those that a started node detects
 */
record LauncherMachine(Resources declared, Resources detected, Map<String, String> labels, UnknownFields unknown) {
    /** The share of a machine's memory that AWS's provider leaves to Ray's work, beside the object store. */
    private static final double MEMORY_SHARE = 0.7;

    /** Matches the names of machine types that have GPUs. */
    private static final Pattern GPU_MACHINE = Pattern.compile("(?:[gp]|gr)\\d.*|Standard_N.*|a\\d.*gpu.*");

    /**
     * Reads a node type's machine.
     *
     * @param stated the type's {@code resources}
     * @param ofStartCommand the resources that the options of {@code ray start} give
     * @param learnsFromNodes whether the autoscaler takes the type's resources from a node that runs, as v1 does
     */
    static LauncherMachine of(
            @Nullable DocumentValue config,
            Resources stated,
            Resources ofStartCommand,
            boolean isHead,
            boolean learnsFromNodes) {
        Machine machine = config == null ? null : machine(config).orElse(null);
        Resources declared = machine != null && requireNonNull(config).has("InstanceType")
                ? filledIn(machine, isHead).overlaid(stated)
                : stated;
        Resources started = (machine == null ? Resources.NONE : machine.processors())
                .overlaid(ofStartCommand)
                .overlaid(declared);
        Set<String> unknown = new HashSet<>();
        if (!started.contains(Resources.CPU)) {
            unknown.add(UnknownFields.RESOURCES);
        } else if (!started.contains(Resources.MEMORY)) {
            unknown.add(UnknownFields.resource(Resources.MEMORY));
        }
        boolean unstatedGpus = machine == null && !started.contains(Resources.GPU) && config != null && hasGpus(config);
        if (unstatedGpus) {
            unknown.add(UnknownFields.resource(Resources.GPU));
        }
        String model = machine == null || !started.hasAccelerator() ? null : machine.detectedType();
        if (model == null && (unstatedGpus || started.get(Resources.GPU) > 0)) {
            unknown.add(UnknownFields.label(Labels.ACCELERATOR_TYPE));
        }
        Resources seen = learnsFromNodes ? started : declared;
        return new LauncherMachine(
                seen,
                started.filter((name, amount) -> !seen.contains(name)),
                model == null ? Map.of() : Map.of(Labels.ACCELERATOR_TYPE, model),
                new UnknownFields(unknown));
    }

    private static Resources filledIn(Machine machine, boolean isHead) {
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

    private static Optional<Machine> machine(DocumentValue config) {
        // CpuOptions turns cores or threads off, so the instance type no longer says what a node has.
        Optional<Machine> machine = typeName(config)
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

    /** Returns what is known of where the machines are: that they are spot machines, if the node config asks GCP, AWS or Azure for those. */
    static PodConstraints whereabouts(@Nullable DocumentValue config) {
        return config != null && isSpot(config)
                ? new PodConstraints(Map.of(), Map.of(), List.of(), Map.of(Labels.MARKET_TYPE, Set.of("spot")))
                : PodConstraints.NONE;
    }

    private static boolean isSpot(DocumentValue config) {
        if (!config.isScalar()) {
            return (config.isList() ? config.items() : config.entries())
                    .stream().anyMatch(LauncherMachine::isSpot);
        }
        return config.key().matches("preemptible|spot")
                ? config.text().equalsIgnoreCase("true")
                : config.key().matches("provisioningModel|MarketType|priority")
                        && config.text().equalsIgnoreCase("spot");
    }
}
