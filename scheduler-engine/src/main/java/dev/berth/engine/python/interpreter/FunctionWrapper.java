package dev.berth.engine.python.interpreter;

import dev.berth.engine.python.value.PyObject;
import dev.berth.engine.python.value.TracedValue;

/** An object that calls another function when it is called, such as a bound method or a cached function. */
public interface FunctionWrapper extends PyObject {
    TracedValue wrapped();

    /** Whether it takes the instance as its first argument when it is found on a class, as a function does. */
    default boolean bindsAsMethod() {
        return false;
    }
}
