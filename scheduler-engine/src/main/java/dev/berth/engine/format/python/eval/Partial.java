package dev.berth.engine.format.python.eval;

import org.jspecify.annotations.Nullable;

/** A function with some of its arguments given: a bound method, or a {@code functools.partial}. */
public record Partial(Run run, Val callee, Call given) implements Thing {
    @Override
    public Val call(Call call) {
        return run.call(
                callee,
                new Call(
                        call.after(given.args()).args(),
                        run.dict("").putAll(given.keywords()).putAll(call.keywords()),
                        call.at()));
    }

    @Override
    public @Nullable Func function() {
        return callee.function();
    }
}
