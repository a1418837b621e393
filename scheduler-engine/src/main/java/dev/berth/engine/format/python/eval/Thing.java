package dev.berth.engine.format.python.eval;

import static dev.berth.engine.source.Words.code;

import java.util.List;
import org.jspecify.annotations.Nullable;

/** An object that is no plain data. */
public interface Thing {
    default Val attribute(String name, Node at) {
        return new Unknown("the attribute " + code(name), at, List.of(), true).val();
    }

    default Val call(Call call) {
        return call.unknown();
    }

    /** The function that this is, or wraps; null if it is none. */
    default @Nullable Func function() {
        return null;
    }

    /** A function that Berth knows. */
    @FunctionalInterface
    interface Builtin extends Thing {
        @Override
        Val call(Call call);
    }

    static Val builtin(Place at, Builtin body) {
        return new Val(body, at);
    }
}
