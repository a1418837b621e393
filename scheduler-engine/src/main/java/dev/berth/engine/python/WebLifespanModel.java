package dev.berth.engine.python;

import dev.berth.engine.python.interpreter.ContextManager;
import dev.berth.engine.python.interpreter.Interpreter;
import dev.berth.engine.python.interpreter.PyFunction;
import dev.berth.engine.python.stdlib.JavaLibraryModel;
import dev.berth.engine.python.value.CallArguments;
import dev.berth.engine.python.value.PyDict;
import dev.berth.engine.python.value.PyUnknown;
import dev.berth.engine.python.value.TracedValue;
import java.util.List;
import java.util.Set;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** Models the {@code lifespan} of a FastAPI or Starlette application, which its server enters once, before any request. */
record WebLifespanModel(Interpreter interpreter) implements JavaLibraryModel {
    private static final Set<String> APPLICATIONS = Set.of("fastapi.FastAPI", "starlette.applications.Starlette");

    private static final Pattern USES_SERVE = Pattern.compile("\\bserve\\b");

    @Override
    public @Nullable TracedValue call(String function, CallArguments call) {
        TracedValue lifespan = APPLICATIONS.contains(function) ? call.keywords().given("lifespan") : null;
        // Under Ray Serve, each replica enters it.
        if (lifespan == null
                || PyFunction.behind(lifespan) == null
                || USES_SERVE.matcher(call.at().script.root().text()).find()) {
            return null;
        }
        PyDict others = new PyDict().putAll(call.keywords());
        others.entries.remove("lifespan");
        TracedValue application = interpreter.unread.call(function, new CallArguments(call.args(), others, call.at()));
        PyUnknown whetherServed = new PyUnknown("whether a server starts the application", call.at());
        interpreter.unread.runAtEnd(() -> interpreter.branches.possibly(whetherServed, () -> {
            TracedValue made = interpreter.call(lifespan, call.at(), application);
            if (made.value() instanceof ContextManager manager) {
                manager.special("__aenter__", List.of(), call.at());
            } else {
                interpreter.unread.escape(made, whetherServed, false);
            }
        }));
        return application;
    }
}
