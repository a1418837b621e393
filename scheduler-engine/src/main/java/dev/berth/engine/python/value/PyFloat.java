package dev.berth.engine.python.value;

/** A floating-point number. It is never NaN, which is unknown instead. */
public record PyFloat(double number) implements PyValue {}
