package dev.berth.engine.python.ray;

import dev.berth.engine.python.value.CallArguments;
import dev.berth.engine.python.value.TracedValue;
import org.jspecify.annotations.Nullable;

/** The libraries whose models are data, and not Java. They are asked before Ray's own models. */
public interface LibraryModelHooks {
    /** Returns the result of a call; null if no model says anything about the function. */
    @Nullable
    TracedValue call(String function, CallArguments call);
}
