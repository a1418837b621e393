package dev.berth.engine.python.value;

/** Python's {@code None}. */
public enum PyNone implements PyValue {
    NONE
}
