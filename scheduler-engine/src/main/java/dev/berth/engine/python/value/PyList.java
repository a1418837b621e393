package dev.berth.engine.python.value;

import java.util.ArrayList;
import java.util.List;

/** A list. */
public final class PyList extends PySequence {
    public PyList(List<TracedValue> items, Birth birth) {
        super(new ArrayList<>(items), birth);
    }
}
