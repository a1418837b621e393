package dev.berth.engine.tpu;

import java.util.Arrays;
import java.util.List;
import java.util.Locale;
import java.util.Optional;
import java.util.regex.Pattern;
import java.util.stream.Collectors;

/** The chips of a slice along each of its two or three axes. */
public record TpuTopology(List<Integer> axes) {
    /** Well above the largest slice that exists. */
    public static final int MOST_CHIPS = 100_000;

    private static final Pattern FORM = Pattern.compile("[1-9]\\d{0,4}(x[1-9]\\d{0,4}){1,2}");

    /** Empty unless the text reads like {@code 4x4} or {@code 2x2x2} and has at most {@link #MOST_CHIPS} chips. */
    public static Optional<TpuTopology> parse(String text) {
        String tidy = text.strip().toLowerCase(Locale.ROOT);
        if (!FORM.matcher(tidy).matches()) {
            return Optional.empty();
        }
        List<Integer> axes =
                Arrays.stream(tidy.split("x")).map(Integer::valueOf).toList();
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

    /** The length of an axis; 1 for the third axis of a flat topology. */
    public int length(int axis) {
        return axis < axes.size() ? axes.get(axis) : 1;
    }

    @Override
    public String toString() {
        return axes.stream().map(String::valueOf).collect(Collectors.joining("x"));
    }
}
