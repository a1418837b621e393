package dev.berth.engine.tpu;

import java.util.Arrays;
import java.util.List;
import java.util.Locale;
import java.util.Optional;
import java.util.regex.Pattern;
import java.util.stream.Collectors;

/** The topology of a TPU slice: the number of chips along each of its two or three axes. */
public record TpuTopology(List<Integer> axes) {
    /** The most chips that a topology may have. It is well above the largest slice that exists. */
    public static final int MOST_CHIPS = 100_000;

    private static final Pattern FORM = Pattern.compile("[1-9]\\d{0,4}(x[1-9]\\d{0,4}){1,2}");

    /**
     * Parses a topology such as {@code 4x4} or {@code 2x2x2}. Returns empty if it is malformed or has more than
     * {@link #MOST_CHIPS} chips.
     */
    public static Optional<TpuTopology> parse(String text) {
        String normalized = text.strip().toLowerCase(Locale.ROOT);
        if (!FORM.matcher(normalized).matches()) {
            return Optional.empty();
        }
        List<Integer> axes =
                Arrays.stream(normalized.split("x")).map(Integer::valueOf).toList();
        return axes.stream().mapToLong(axis -> axis).reduce(1, (a, b) -> a * b) <= MOST_CHIPS
                ? Optional.of(new TpuTopology(axes))
                : Optional.empty();
    }

    public int chips() {
        int chips = 1;
        for (int axis : axes) {
            chips *= axis;
        }
        return chips;
    }

    /** Returns the length of an axis. A two-dimensional topology has length 1 on the third axis. */
    public int length(int axis) {
        return axis < axes.size() ? axes.get(axis) : 1;
    }

    @Override
    public String toString() {
        return axes.stream().map(String::valueOf).collect(Collectors.joining("x"));
    }
}
