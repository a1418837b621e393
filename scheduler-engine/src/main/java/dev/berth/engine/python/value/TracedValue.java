package dev.berth.engine.python.value;

import static java.util.Objects.requireNonNullElse;

import dev.berth.engine.python.syntax.PyValueLocation;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** A value with the place where it was written, so that a finding can point there and a fix can change it. */
public record TracedValue(PyValue value, PyValueLocation at) {
    public static TracedValue none(PyValueLocation at) {
        return new TracedValue(PyNone.NONE, at);
    }

    public static TracedValue of(boolean flag, PyValueLocation at) {
        return new TracedValue(new PyBool(flag), at);
    }

    public static TracedValue of(long number, PyValueLocation at) {
        return new TracedValue(new PyInt(number), at);
    }

    public static TracedValue of(double number, PyValueLocation at) {
        return Double.isNaN(number)
                ? unknown("a number that is not defined", at)
                : new TracedValue(new PyFloat(number), at);
    }

    public static TracedValue of(String text, PyValueLocation at) {
        return new TracedValue(new PyStr(text), at);
    }

    /** Creates an unknown value. The reason says what it comes from, such as "the result of `load`". */
    public static TracedValue unknown(String reason, PyValueLocation at) {
        return new PyUnknown(reason, at).traced();
    }

    public static TracedValue tuple(List<TracedValue> items, PyValueLocation at) {
        return new TracedValue(new PyTuple(items), at);
    }

    /** Creates a list for Berth's internal use, which the Python program never sees. */
    public static TracedValue list(List<TracedValue> items, PyValueLocation at) {
        return new TracedValue(new PyList(items, MutablePyContainer.Birth.OUTSIDE_THE_PROGRAM), at);
    }

    /** Returns the value itself if all are the same, and otherwise an unknown one that may be any of them. */
    public static TracedValue anyOf(List<TracedValue> values, PyUnknown why) {
        boolean same = !values.isEmpty() && values.stream().allMatch(each -> each.isSameAs(values.get(0)));
        return same ? values.get(0) : why.among(values);
    }

    /** Whether both are equal scalars of one type, or the very same object. */
    @SuppressWarnings("ReferenceEquality")
    public boolean isSameAs(TracedValue other) {
        return value == other.value || (isScalar() && value.equals(other.value));
    }

    public boolean isNone() {
        return value instanceof PyNone;
    }

    public boolean isScalar() {
        return value instanceof PyStr
                || value instanceof PyInt
                || value instanceof PyFloat
                || value instanceof PyBool
                || isNone();
    }

    public boolean is(String text) {
        return value instanceof PyStr string && string.text().equals(text);
    }

    public boolean is(long number) {
        return value instanceof PyInt integer && integer.number() == number;
    }

    public <T> @Nullable T as(Class<T> type) {
        return type.isInstance(value) ? type.cast(value) : null;
    }

    /** Returns the plain number or string behind a member of an {@code IntEnum} or the like; any other value is returned as it is. */
    public TracedValue primitive() {
        return value instanceof PyObject object ? requireNonNullElse(object.primitive(), this) : this;
    }

    /** Returns the content of this Python string, or null if the value is not a string. */
    public @Nullable String text() {
        return primitive().value instanceof PyStr string ? string.text() : null;
    }

    /** Returns this value as an integer, or null if it is neither an integer nor a boolean. As in Python, a boolean counts as 0 or 1. */
    public @Nullable Long whole() {
        PyValue plain = primitive().value;
        if (plain instanceof PyBool flag) {
            return flag.isTrue() ? 1L : 0L;
        }
        return plain instanceof PyInt integer ? Long.valueOf(integer.number()) : null;
    }

    /** Returns this Python number as a double; null if the value is not a known number. */
    public @Nullable Double number() {
        if (primitive().value instanceof PyFloat real) {
            return real.number();
        }
        Long whole = whole();
        return whole == null ? null : Double.valueOf(whole.doubleValue());
    }

    /**
     * Returns this value as a Python {@code dict}; null for anything else, including an object whose attributes Berth
     * stores in a PyDict.
     */
    public @Nullable PyDict dict() {
        return value instanceof PyDict dict && dict.isRealDict() ? dict : null;
    }

    /**
     * Returns this value if {@code replacement} is null. Otherwise returns a value that is unknown for that reason,
     * with this value as one candidate.
     */
    public TracedValue or(@Nullable PyUnknown replacement) {
        return replacement == null ? this : replacement.among(List.of(this, replacement.traced()));
    }

    /** Returns why this value is unknown; null if it is known. */
    public @Nullable PyUnknown doubt() {
        return value instanceof PyObject object ? object.doubt(at) : as(PyUnknown.class);
    }

    /** Returns the pieces of a string that is known in part; empty for any other value. */
    public List<TracedValue> pieces() {
        return value instanceof PyUnknown unknown ? unknown.pieces() : List.of();
    }

    /** Whether anything is known of this value that a later change could make untrue. */
    public boolean isKnownAtLeastInPart() {
        return doubt() == null || !pieces().isEmpty();
    }

    /** Returns the Python truth value, as an {@code if} would test it; null if that is unknown. */
    public @Nullable Boolean truth() {
        if (value instanceof PyObject object) {
            return object.truth();
        }
        if (value instanceof PyDict dict) {
            return truthOf(dict);
        }
        if (value instanceof PyUnknown || (value instanceof MutablePyContainer state && state.open != null)) {
            return null;
        }
        if (value instanceof PySequence sequence) {
            return !sequence.items.isEmpty();
        }
        if (value instanceof PySet set) {
            return !set.members.isEmpty();
        }
        Double number = number();
        return number != null ? number != 0 : !isNone() && !is("");
    }

    private static @Nullable Boolean truthOf(PyDict dict) {
        if (!dict.isRealDict() || dict.entries.values().stream().anyMatch(PyDict.Entry::certain)) {
            return true;
        }
        return dict.keyDoubt() == null ? Boolean.FALSE : null;
    }

    /** Returns why this value, or a container's content, is unknown. Falls back to a generic reason, so it never returns null. */
    public PyUnknown whyUnsure() {
        PyUnknown why = doubt();
        if (value instanceof PyDict dict) {
            why = dict.keyDoubt();
        } else if (why == null && value instanceof MutablePyContainer state) {
            why = state.open;
        }
        return why != null ? why : new PyUnknown("an expression that Berth does not evaluate", at);
    }
}
