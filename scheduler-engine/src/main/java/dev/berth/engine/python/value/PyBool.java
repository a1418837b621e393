package dev.berth.engine.python.value;

/** {@code True} or {@code False}. */
public record PyBool(boolean isTrue) implements PyValue {}
