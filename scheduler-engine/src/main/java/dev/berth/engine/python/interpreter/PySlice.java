package dev.berth.engine.python.interpreter;

import dev.berth.engine.python.value.PyObject;
import dev.berth.engine.python.value.PySequence;
import dev.berth.engine.python.value.TracedValue;
import java.util.stream.LongStream;
import org.jspecify.annotations.Nullable;

/** The {@code start:stop:step} of a subscript. A bound that is left out is {@code None}. */
public record PySlice(TracedValue start, TracedValue stop, TracedValue step) implements PyObject {
    /** Returns the indexes that the slice takes from a sequence of this length; null if a bound is not a known integer. */
    int @Nullable [] indexes(int length) {
        Long stride = step.isNone() ? Long.valueOf(1) : step.whole();
        if (stride == null || stride == 0 || Math.abs(stride.doubleValue()) > Integer.MAX_VALUE) {
            return null;
        }
        long lowest = stride > 0 ? 0 : -1;
        long highest = stride > 0 ? length : length - 1L;
        Long from = clamp(start, stride > 0 ? lowest : highest, length, lowest, highest);
        Long to = clamp(stop, stride > 0 ? highest : lowest, length, lowest, highest);
        if (from == null || to == null) {
            return null;
        }
        long count = Math.max(0, (to - from + stride - Long.signum(stride)) / stride);
        return count > PySequence.LONGEST
                ? null
                : LongStream.range(0, count)
                        .mapToInt(index -> (int) (from + index * stride))
                        .toArray();
    }

    private static @Nullable Long clamp(TracedValue bound, long absent, int length, long lowest, long highest) {
        if (bound.isNone()) {
            return absent;
        }
        Long given = bound.whole();
        if (given == null) {
            return null;
        }
        return Math.max(lowest, Math.min(highest, given < 0 ? given + length : given));
    }

    /** Returns where the slice starts and ends in a sequence of this length; null if it has a step or an unknown bound. */
    int @Nullable [] span(int length) {
        Long from = clamp(start, 0, length, 0, length);
        Long to = clamp(stop, length, length, 0, length);
        return from == null || to == null || !step.isNone()
                ? null
                : new int[] {from.intValue(), (int) Math.max(from, to)};
    }
}
