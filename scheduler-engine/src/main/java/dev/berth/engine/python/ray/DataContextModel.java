package dev.berth.engine.python.ray;

import static dev.berth.engine.wording.Words.code;
import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;

import dev.berth.engine.python.syntax.PyValueLocation;
import dev.berth.engine.python.syntax.SyntaxNode;
import dev.berth.engine.python.value.CallArguments;
import dev.berth.engine.python.value.MutablePyContainer;
import dev.berth.engine.python.value.PyDict;
import dev.berth.engine.python.value.PyObject;
import dev.berth.engine.python.value.PyUnknown;
import dev.berth.engine.python.value.TracedValue;
import dev.berth.engine.release.RayFeature;
import org.jspecify.annotations.Nullable;

/**
 * Models Ray Data's {@code DataContext}. Setting an attribute gives a warning, unless Berth models it or knows that it
 * does not affect scheduling.
 */
final class DataContextModel implements PyObject {
    private static final String NAME = "ray.data.DataContext.";
    static final String OPTIONS_CLASS = "ExecutionOptions";
    private static final String SELECTOR = "label_selector";
    private static final String WAIT = "wait_for_min_actors_s";

    /** Up to this release, a pool fails if its first actors have not all started after ten minutes. */
    private static final int LAST_RELEASE_THAT_WAITS = 2046;

    private final RayApiModel ray;
    private final PyDict settings;

    /**
     * Holds {@code execution_options.label_selector}. It is kept apart from the shared settings, because each dataset
     * gets its own copy when it is created.
     */
    private final PyDict options = newScope();

    DataContextModel(RayApiModel ray) {
        this(ray, newScope());
    }

    private DataContextModel(RayApiModel ray, PyDict settings) {
        this.ray = ray;
        this.settings = settings;
    }

    private static PyDict newScope() {
        return new PyDict(PyDict.SCOPE, new MutablePyContainer.Birth(0, -1));
    }

    /** Returns a copy for a new dataset. Later changes to this context's {@code label_selector} do not affect the copy. */
    DataContextModel copy() {
        DataContextModel copy = new DataContextModel(ray, settings);
        copy.options.putAll(options);
        return copy;
    }

    /**
     * Merges the {@code DataContext}'s {@code label_selector} into the options of one Ray Data step. If both selectors
     * have the same label key, the step's clause wins.
     */
    PyDict withSelector(PyDict step) {
        PyDict.Entry shared = options.entries.get(SELECTOR);
        if (shared == null || (shared.certain() && shared.value().isNone())) {
            return step;
        }
        TracedValue own = step.given(SELECTOR);
        if (!shared.certain()) {
            return step.put(
                    SELECTOR, TracedValue.unknown("whether the context's `label_selector` is set", shared.key()));
        }
        if (own == null) {
            step.entries.put(SELECTOR, shared);
            return step;
        }
        return step.put(
                SELECTOR,
                new TracedValue(
                        new PyDict().putAll(RayApiModel.entries(shared.value())).putAll(RayApiModel.entries(own)),
                        own.at()));
    }

    private void setSelector(TracedValue value, SyntaxNode at) {
        if (ray.rules.has(RayFeature.DATA_SELECTOR)) {
            ray.interpreter.branches.set(options, SELECTOR, new PyDict.Entry(value, at));
        } else {
            ray.gap(
                    at,
                    ray.rules + " silently ignores " + RayFeature.DATA_SELECTOR + ", which came with "
                            + RayFeature.DATA_SELECTOR.first());
        }
    }

    /**
     * Returns whether a Ray Data actor pool waits for all its initial actors before it processes data, that is, whether
     * {@code wait_for_min_actors_s} is positive. By default only early releases wait.
     */
    boolean waitsForWholePool(SyntaxNode at) {
        TracedValue variable = ray.interpreter.environment.get("RAY_DATA_DEFAULT_WAIT_FOR_MIN_ACTORS_S");
        PyDict.Entry setting = settings.entries.get(WAIT);
        if (setting != null && setting.certain() && setting.value().number() != null) {
            return requireNonNull(setting.value().number()) > 0;
        }
        if (setting == null
                && variable != null
                && requireNonNullElse(variable.text(), "").matches("-?\\d{1,9}")) {
            return Integer.parseInt(requireNonNull(variable.text())) > 0;
        }
        if (setting != null || variable != null) {
            ray.gap(at, "whether a Ray Data actor pool waits for all its actors depends on " + code(WAIT));
        }
        return ray.rules.number() <= LAST_RELEASE_THAT_WAITS;
    }

    @Override
    public TracedValue attribute(String name, SyntaxNode at) {
        return new TracedValue(new Section(this, NAME + name), at);
    }

    @Override
    public void setAttribute(String name, TracedValue value, SyntaxNode at) {
        if (name.equals(WAIT)) {
            ray.interpreter.branches.set(settings, WAIT, new PyDict.Entry(value, at));
        } else if (name.equals("execution_options")
                && value.value() instanceof PyDict given
                && given.className.equals(OPTIONS_CLASS)
                && given.keyDoubt() == null) {
            given.entries.forEach((key, entry) -> ray.unmodelled.checkSetting(NAME + name + "." + key, at));
            ray.interpreter.branches.set(options, SELECTOR, null);
        } else {
            ray.unmodelled.checkSetting(NAME + name, at);
        }
    }

    /**
     * An attribute of the {@code DataContext}, which may have attributes of its own, as {@code execution_options} does.
     * Its value is unknown.
     */
    private record Section(DataContextModel context, String name) implements PyObject {
        @Override
        public TracedValue attribute(String inner, SyntaxNode at) {
            return new TracedValue(new Section(context, name + "." + inner), at);
        }

        @Override
        public void setAttribute(String inner, TracedValue value, SyntaxNode at) {
            if (name.equals(NAME + "execution_options") && inner.equals(SELECTOR)) {
                context.setSelector(value, at);
            } else if (name.matches(".*\\.(resource_limits|exclude_resources)")) {
                context.ray.unmodelled.doubtWork(
                        "setting " + code(inner) + ", which recent releases make read-only", at);
                context.ray.unmodelled.checkSetting(name + "." + inner, at);
            } else {
                context.ray.unmodelled.checkSetting(name + "." + inner, at);
            }
        }

        @Override
        public TracedValue call(CallArguments call) {
            context.ray.unmodelled.checkSetting(name, call.at());
            return call.unknown();
        }

        @Override
        public @Nullable Boolean truth() {
            return null;
        }

        @Override
        public PyUnknown doubt(PyValueLocation at) {
            return new PyUnknown(code(name), at);
        }
    }
}
