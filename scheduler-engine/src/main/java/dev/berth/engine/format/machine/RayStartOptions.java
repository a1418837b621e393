package dev.berth.engine.format.machine;

import static java.util.Objects.requireNonNull;

import dev.berth.engine.cluster.Resources;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.regex.Pattern;

/** Reads the resources that the options of a {@code ray start} command give. Only literal numbers are read. */
public final class RayStartOptions {
    /** Matches an option such as {@code --num-cpus=4}. Group 1 is its name, and group 2 its amount. */
    public static final Pattern FIGURE = Pattern.compile("--(num-cpus|num-gpus|memory)[= ]+[\"']?(\\d+(?:\\.\\d+)?)");

    private static final Pattern CUSTOM = Pattern.compile("--resources[= ]+[\"']?(\\{[^}]*})");
    private static final Pattern AMOUNT =
            Pattern.compile("\"([^\"]+)\"\\s*:\\s*(\\d{1,12}(?:\\.\\d+)?(?:[eE]\\+?\\d{1,2})?)");

    /** The resource of each option that {@link #FIGURE} matches. */
    public static final Map<String, String> RESOURCES =
            Map.of("num-cpus", Resources.CPU, "num-gpus", Resources.GPU, "memory", Resources.MEMORY);

    private RayStartOptions() {}

    public static Resources resourcesIn(String command) {
        Map<String, Double> amounts = new LinkedHashMap<>();
        FIGURE.matcher(command)
                .results()
                .forEach(figure ->
                        amounts.put(requireNonNull(RESOURCES.get(figure.group(1))), Double.valueOf(figure.group(2))));
        CUSTOM.matcher(command)
                .results()
                .flatMap(option ->
                        AMOUNT.matcher(option.group(1).replace("\\", "")).results())
                .forEach(entry -> amounts.put(entry.group(1), Double.valueOf(entry.group(2))));
        return new Resources(amounts);
    }
}
