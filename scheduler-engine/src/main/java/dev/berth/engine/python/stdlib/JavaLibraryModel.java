package dev.berth.engine.python.stdlib;

import dev.berth.engine.python.syntax.SyntaxNode;
import dev.berth.engine.python.value.CallArguments;
import dev.berth.engine.python.value.TracedValue;
import org.jspecify.annotations.Nullable;

/** A model of some of a library's functions and constants. For any that it does not model it returns null, and the call is then unknown. */
@FunctionalInterface
public interface JavaLibraryModel {
    /** Returns the result of calling a function, named as in {@code os.getenv}; null if this model does not know it. */
    @Nullable
    TracedValue call(String function, CallArguments call);

    default @Nullable TracedValue constant(String name, SyntaxNode at) {
        return null;
    }
}
