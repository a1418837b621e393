package dev.berth.engine.format.python.eval;

/** A value that is ready once it is awaited. */
public record Promise(Val value, Runnable onAwaited) implements Thing {
    public Promise(Val value) {
        this(value, () -> {});
    }

    public static Val resolve(Val given) {
        if (given.raw() instanceof Promise promise) {
            promise.onAwaited.run();
            return promise.value;
        }
        return given;
    }
}
