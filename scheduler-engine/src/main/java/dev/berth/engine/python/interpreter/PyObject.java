package dev.berth.engine.python.interpreter;

import static dev.berth.engine.wording.Words.code;

import java.util.List;
import org.jspecify.annotations.Nullable;

/** An object that is no plain data. */
public interface PyObject {
    default TracedValue attribute(String name, SyntaxNode at) {
        return new PyUnknown("the attribute " + code(name), at, List.of(), true).val();
    }

    default TracedValue call(CallArguments call) {
        return call.unknown();
    }

    /** The function that this is, or wraps; null if it is none. */
    default @Nullable PyFunction function() {
        return null;
    }

    /** A function that Berth knows. */
    @FunctionalInterface
    interface Builtin extends PyObject {
        @Override
        TracedValue call(CallArguments call);
    }

    static TracedValue builtin(ValuePlace at, Builtin body) {
        return new TracedValue(body, at);
    }
}
