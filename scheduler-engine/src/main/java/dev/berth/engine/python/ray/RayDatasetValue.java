package dev.berth.engine.python.ray;

import static java.util.Objects.requireNonNull;

import dev.berth.engine.python.edit.PlacementArgumentNames;
import dev.berth.engine.python.interpreter.PyClass;
import dev.berth.engine.python.interpreter.PyFunction;
import dev.berth.engine.python.interpreter.PyInstance;
import dev.berth.engine.python.syntax.SyntaxNode;
import dev.berth.engine.python.value.PyDict;
import dev.berth.engine.python.value.PyObject;
import dev.berth.engine.python.value.PySequence;
import dev.berth.engine.python.value.PyUnknown;
import dev.berth.engine.python.value.TracedValue;
import java.util.List;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** A Ray Data dataset, represented by its last operation and that operation's input datasets. Instances are compared by identity. */
final class RayDatasetValue implements PyObject {
    final List<RayDatasetValue> inputs;
    final String name;

    /**
     * The step's keyword arguments, with the entries of {@code ray_remote_args} merged in. Null for a step that starts
     * no task or actor.
     */
    final @Nullable PyDict options;

    /** The user's function or class that the step applies, as in {@code map_batches(fn)}; {@code None} if there is none. */
    final TracedValue code;

    final SyntaxNode at;
    final DataContextModel context;
    private final RayDataModel model;

    RayDatasetValue(
            RayDataModel model,
            DataContextModel context,
            List<RayDatasetValue> inputs,
            String name,
            @Nullable PyDict options,
            TracedValue code,
            SyntaxNode at) {
        this.model = model;
        this.context = context;
        this.inputs = inputs;
        this.name = name;
        this.options = options;
        this.code = code;
        this.at = at;
    }

    @Nullable
    TracedValue option(String key) {
        return options == null ? null : options.given(key);
    }

    boolean computesWith(String strategy) {
        TracedValue compute = option("compute");
        return compute != null && compute.value() instanceof PyDict given && given.className.equals(strategy);
    }

    /**
     * Returns whether the step runs in an actor pool rather than in tasks. A callable whose source Berth has not read
     * counts as a class if its name starts with a capital.
     */
    boolean isPool() {
        return code.value() instanceof PyClass
                || (code.doubt() != null && RayApiModel.nameOf(code, "").matches("[A-Z].*"))
                || computesWith("ActorPoolStrategy");
    }

    boolean runsFunctionOrInstance() {
        return code.value() instanceof PyFunction || code.value() instanceof PyInstance;
    }

    boolean isRead() {
        return inputs.isEmpty();
    }

    /**
     * Returns the scheduling options of each of this step's tasks or actors. If they set neither {@code num_cpus} nor
     * {@code num_gpus}, Ray Data's default of one CPU is added.
     */
    PyDict resources() {
        PyDict resources = requireNonNull(options).pick(PlacementArgumentNames.OF_TASK_OR_ACTOR);
        if (resources.get("num_cpus") != null || resources.get("num_gpus") != null) {
            return resources;
        }
        return resources.put("num_cpus", TracedValue.of(1L, at.fixed()).or(resources.open));
    }

    /**
     * Returns the initial number of actors in this Ray Data step's pool or, for a step that uses tasks, the most that
     * run at once; null if the program gives no number.
     */
    @Nullable
    TracedValue size() {
        TracedValue compute = option("compute");
        if (compute != null && compute.value() instanceof PyDict strategy) {
            return Stream.of("size", "initial_size", "min_size")
                    .flatMap(key -> Stream.ofNullable(strategy.given(key)))
                    .findFirst()
                    .orElse(strategy.open == null ? null : strategy.open.spread());
        }
        if (compute != null) {
            return compute.doubt() != null ? compute : null;
        }
        TracedValue concurrency = option("concurrency");
        if (concurrency != null && concurrency.value() instanceof PySequence range && !range.items.isEmpty()) {
            // Ray Data's `concurrency` tuple is (min, max) or (min, max, initial). The actor pool starts at `initial`
            // if it is given, and otherwise at `min`.
            return range.items.get(range.items.size() == 3 ? 2 : 0);
        }
        return concurrency;
    }

    @Override
    public TracedValue attribute(String method, SyntaxNode where) {
        return model.member(this, method, where);
    }

    @Override
    public void reachesUnreadCode(PyUnknown why, boolean mayChange) {
        if (mayChange) {
            model.mayConsume(this, why);
        }
    }
}
