package dev.berth.engine.python.interpreter;

import dev.berth.engine.python.syntax.SyntaxNode;
import dev.berth.engine.python.value.CallArguments;
import dev.berth.engine.python.value.PyDict;
import dev.berth.engine.python.value.PyUnknown;
import dev.berth.engine.python.value.TracedValue;
import java.util.stream.Stream;

/** A function with some of its arguments given: a bound method, or a {@code functools.partial}. */
public record PyPartial(Interpreter interpreter, TracedValue wrapped, CallArguments given) implements FunctionWrapper {
    @Override
    public TracedValue call(CallArguments call) {
        PyDict keywords = interpreter.dict("").putAll(given.keywords());
        interpreter.subscripts.update(keywords, call.keywords());
        keywords.written = call.keywords().written != null ? call.keywords().written : keywords.written;
        return interpreter.call(
                wrapped,
                new CallArguments(
                        Stream.concat(given.args().stream(), call.args().stream())
                                .toList(),
                        keywords,
                        call.at()));
    }

    @Override
    public TracedValue attribute(String name, SyntaxNode at) {
        return name.equals("__name__")
                ? interpreter.attribute(wrapped, name, at)
                : FunctionWrapper.super.attribute(name, at);
    }

    @Override
    public void reachesUnreadCode(PyUnknown why, boolean mayChange) {
        if (PyFunction.behind(wrapped) != null) {
            interpreter.unread.callBack(new TracedValue(this, wrapped.at()), why);
        } else {
            interpreter.unread.escape(wrapped, why, mayChange);
        }
    }
}
