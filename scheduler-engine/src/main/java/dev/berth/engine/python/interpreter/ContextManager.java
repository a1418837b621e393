package dev.berth.engine.python.interpreter;

import dev.berth.engine.python.value.PyObject;

/** A context manager that is modelled in Java. It answers {@code __enter__} and {@code __exit__} through {@link #special}. */
public interface ContextManager extends PyObject {
    /** Whether it may swallow an exception of its body. */
    boolean maySuppress();
}
