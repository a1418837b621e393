package dev.berth.engine.python.interpreter;

import org.jspecify.annotations.Nullable;

/** A function with some of its arguments given: a bound method, or a {@code functools.partial}. */
public record PyPartial(Interpreter run, TracedValue callee, CallArguments given) implements PyObject {
    @Override
    public TracedValue call(CallArguments call) {
        return run.call(
                callee,
                new CallArguments(
                        call.after(given.args()).args(),
                        run.dict("").putAll(given.keywords()).putAll(call.keywords()),
                        call.at()));
    }

    @Override
    public @Nullable PyFunction function() {
        return callee.function();
    }
}
