package dev.berth.engine.cluster;

import dev.berth.engine.input.Quantity;
import java.util.Arrays;
import java.util.Collections;
import java.util.Comparator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.function.BiPredicate;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/**
 * An immutable map from resource names to amounts, in the order in which they were written. Equality ignores the order.
 */
public final class Resources {
    public static final String CPU = "CPU";
    public static final String GPU = "GPU";
    public static final String TPU = "TPU";
    public static final String MEMORY = "memory";
    public static final String OBJECT_STORE = "object_store_memory";
    public static final String NEURON_CORES = "neuron_cores";
    /** The resource that marks the head node. Ray gives the head 1 of it automatically. */
    public static final String HEAD = "node:__internal_head__";

    public static final String ACCELERATOR_PREFIX = "accelerator_type:";
    /**
     * The prefix of Ray's implicit resources, of which every node has 1 without declaring it. Serve uses one to enforce
     * {@code max_replicas_per_node}.
     */
    public static final String IMPLICIT_PREFIX = "node:__internal_implicit_resource_";
    /**
     * The amount of the {@code accelerator_type:} resource that Ray requests for work that names an accelerator type.
     */
    public static final double ACCELERATOR_SHARE = 0.001;

    public static final List<String> PROCESSORS = List.of(CPU, GPU, TPU);
    /** The resources that Ray allocates as separate devices, each of size 1. */
    public static final List<String> DEVICES = List.of(GPU, TPU, NEURON_CORES, "NPU", "HPU", "RBLN");
    /**
     * One whole resource in Ray's fixed point, which counts in ten-thousandths
     * ({@code src/ray/common/scheduling/fixed_point.h}).
     */
    public static final long UNIT = 10_000;

    public static final Resources NONE = new Resources(Map.of());

    private static final int MAX_SCANNED_NAMES = 4;

    private final Map<String, Double> amounts;
    /**
     * The resource names of {@code amounts}, with their amounts at the same indexes of {@code values}. The arrays make
     * {@code equals} fast: placement constantly compares equal requests, which mostly list their resources in the same
     * order.
     */
    private final String[] names;

    private final double[] values;
    private final int hash;

    public Resources(Map<String, Double> amounts) {
        this.amounts = Collections.unmodifiableMap(new LinkedHashMap<>(amounts));
        names = new String[amounts.size()];
        values = new double[names.length];
        int sum = 0;
        int index = 0;
        for (Map.Entry<String, Double> entry : amounts.entrySet()) {
            names[index] = entry.getKey();
            values[index++] = entry.getValue();
            sum += Integer.rotateLeft(31 * entry.hashCode(), entry.getKey().length() + 12);
        }
        hash = sum;
    }

    public static Resources of(String name, double amount) {
        return new Resources(Map.of(name, amount));
    }

    /** Converts an amount to fixed point. It truncates, as Ray does, so three requests of 0.33339 fit in 1. */
    public static long toFixedPoint(double amount) {
        return (long) (amount * UNIT);
    }

    public Map<String, Double> amounts() {
        return amounts;
    }

    public double get(String name) {
        // A picture asks for every workload on every node, and a few names are found sooner in the arrays.
        if (names.length <= MAX_SCANNED_NAMES) {
            for (int index = 0; index < names.length; index++) {
                if (names[index].equals(name)) {
                    return values[index];
                }
            }
            return 0;
        }
        Double amount = amounts.get(name);
        return amount == null ? 0 : amount;
    }

    public boolean contains(String name) {
        return amounts.containsKey(name);
    }

    public boolean isEmpty() {
        return amounts.isEmpty();
    }

    public boolean hasAccelerator() {
        return get(GPU) > 0 || get(TPU) > 0;
    }

    public Resources with(String name, double amount) {
        return overlaid(of(name, amount));
    }

    public Resources withDefault(String name, double amount) {
        return contains(name) ? this : with(name, amount);
    }

    /** Returns these amounts merged with {@code other}, whose amount wins where both name a resource. */
    public Resources overlaid(Resources other) {
        if (other.isEmpty()) {
            return this;
        }
        Map<String, Double> all = new LinkedHashMap<>(amounts);
        all.putAll(other.amounts);
        return new Resources(all);
    }

    /** Adds in Ray's fixed point, so that 0.1 + 0.2 is 0.3. */
    public Resources plus(Resources other) {
        Map<String, Double> all = new LinkedHashMap<>(amounts);
        other.amounts.forEach((name, amount) ->
                all.merge(name, amount, (a, b) -> fromFixedPoint((double) toFixedPoint(a) + toFixedPoint(b))));
        return new Resources(all);
    }

    public Resources times(int count) {
        if (count == 1) {
            return this;
        }
        Map<String, Double> all = new LinkedHashMap<>();
        amounts.forEach((name, amount) -> all.put(name, fromFixedPoint((double) toFixedPoint(amount) * count)));
        return new Resources(all);
    }

    /** Returns a comparator that orders by the amount of the first listed resource, then the second, and so on. */
    public static Comparator<Resources> comparing(List<String> precedence) {
        return (a, b) -> {
            for (String name : precedence) {
                int order = Long.compare(toFixedPoint(a.get(name)), toFixedPoint(b.get(name)));
                if (order != 0) {
                    return order;
                }
            }
            return 0;
        };
    }

    public Resources filter(BiPredicate<String, Double> keep) {
        Map<String, Double> kept = null;
        for (int index = 0; index < names.length; index++) {
            if (!keep.test(names[index], values[index])) {
                kept = kept == null ? new LinkedHashMap<>(amounts) : kept;
                kept.remove(names[index]);
            }
        }
        return kept == null ? this : new Resources(kept);
    }

    public Resources positive() {
        return filter((name, amount) -> amount > 0);
    }

    public Resources withoutImplicit() {
        return filter((name, amount) -> !name.startsWith(IMPLICIT_PREFIX));
    }

    public boolean covers(Resources other) {
        return other.amounts.entrySet().stream().allMatch(entry -> get(entry.getKey()) >= entry.getValue());
    }

    /** Returns the amount that {@link #toFixedPoint} converts back to exactly {@code tenThousandths}. */
    public static double fromFixedPoint(double tenThousandths) {
        double amount = tenThousandths / UNIT;
        return amount * UNIT < tenThousandths ? Math.nextUp(amount) : amount;
    }

    /** Returns the amounts for writing as JSON or YAML, with whole amounts as integers. */
    public Map<String, Number> toMap() {
        Map<String, Number> map = new LinkedHashMap<>();
        amounts.forEach((name, amount) -> map.put(name, Quantity.plain(amount)));
        return map;
    }

    /** Formats an amount for display: memory in binary units, and other resources to at most four decimals. */
    public static String format(String name, double amount) {
        if (name.equals(MEMORY) || name.equals(OBJECT_STORE)) {
            int power = amount < 1024 ? 0 : Math.min(4, Math.getExponent(amount) / 10);
            return Quantity.format(Math.round(amount / (1L << (10 * power)) * 100) / 100.0)
                    + List.of("B", "KiB", "MiB", "GiB", "TiB").get(power);
        }
        return Quantity.format(Math.rint(amount * UNIT) / UNIT);
    }

    public static String describe(String name, double amount) {
        return format(name, amount) + " " + name;
    }

    @Override
    public boolean equals(@Nullable Object other) {
        return this == other
                || (other instanceof Resources resources
                        && hash == resources.hash
                        && ((Arrays.equals(names, resources.names) && Arrays.equals(values, resources.values))
                                || amounts.equals(resources.amounts)));
    }

    @Override
    public int hashCode() {
        return hash;
    }

    @Override
    public String toString() {
        String text = withoutImplicit().amounts.entrySet().stream()
                .map(entry -> describe(entry.getKey(), entry.getValue()))
                .collect(Collectors.joining(", "));
        return text.isEmpty() ? "no resources" : text;
    }
}
