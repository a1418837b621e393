package dev.berth.engine.python.value;

/** A Python value. One type never stands in for a similar one: what Berth does not model exactly is a {@link PyUnknown}. */
public sealed interface PyValue
        permits PyNone, PyBool, PyInt, PyFloat, PyStr, PySequence, PySet, PyDict, PyUnknown, PyObject {}
