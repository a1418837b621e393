package dev.berth.engine.python.interpreter;

/** A value that is ready once it is awaited. */
public record ObjectRef(TracedValue value, Runnable onAwaited) implements PyObject {
    public ObjectRef(TracedValue value) {
        this(value, () -> {});
    }

    public static TracedValue resolve(TracedValue given) {
        if (given.raw() instanceof ObjectRef promise) {
            promise.onAwaited.run();
            return promise.value;
        }
        return given;
    }
}
