package dev.berth.engine.python.value;

import java.util.LinkedHashMap;
import java.util.Map;

/** A set or a frozen set. The order in which Python would go through it is not known. */
public final class PySet extends MutablePyState implements PyValue {
    /** The members, by their {@link DictKeyConverter key}. */
    public final Map<Object, TracedValue> members = new LinkedHashMap<>();

    public final boolean frozen;

    public PySet(boolean frozen, Birth birth) {
        super(birth);
        this.frozen = frozen;
    }
}
