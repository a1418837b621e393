package dev.berth.engine.python.builtin;

import dev.berth.engine.python.interpreter.Descriptor;
import dev.berth.engine.python.interpreter.FunctionWrapper;
import dev.berth.engine.python.interpreter.Interpreter;
import dev.berth.engine.python.interpreter.PyClass;
import dev.berth.engine.python.interpreter.PyPartial;
import dev.berth.engine.python.syntax.SyntaxNode;
import dev.berth.engine.python.value.CallArguments;
import dev.berth.engine.python.value.TracedValue;
import org.jspecify.annotations.Nullable;

/** A {@code staticmethod}, or a {@code classmethod}, which takes the class as its first argument. */
public record StaticOrClassMethod(Interpreter interpreter, TracedValue wrapped, boolean takesClass)
        implements Descriptor, FunctionWrapper {
    @Override
    public TracedValue get(@Nullable TracedValue instance, PyClass type, SyntaxNode at) {
        return takesClass
                ? new TracedValue(
                        new PyPartial(interpreter, wrapped, CallArguments.of(at, new TracedValue(type, at))), at)
                : wrapped;
    }

    @Override
    public TracedValue call(CallArguments call) {
        return interpreter.call(wrapped, call);
    }
}
