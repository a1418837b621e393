package dev.berth.engine.python.value;

/** An integer. One that does not fit in 64 bits is unknown. */
public record PyInt(long number) implements PyValue {}
