package dev.berth.engine.python.ray;

import static dev.berth.engine.wording.Words.code;

import dev.berth.engine.cluster.FieldsWithUnknownValues;
import dev.berth.engine.collect.Lists;
import dev.berth.engine.input.InputLimits;
import dev.berth.engine.python.interpreter.PyCoroutine;
import dev.berth.engine.python.interpreter.PyGenerator;
import dev.berth.engine.python.request.PythonToDocumentConverter;
import dev.berth.engine.python.request.RayRequest;
import dev.berth.engine.python.value.CallArguments;
import dev.berth.engine.python.value.PyDict;
import dev.berth.engine.python.value.PySequence;
import dev.berth.engine.python.value.PyUnknown;
import dev.berth.engine.python.value.TracedValue;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;

/**
 * One execution of a Ray Data dataset. It requests the minimum that the steps need: each actor pool at its initial
 * size, and tasks that may queue.
 */
final class DatasetExecution {
    private final RayApiModel ray;
    private final DataContextModel context;

    /** The steps of the Ray Data pipeline that start tasks or actors, in order from the reads to the final step. */
    private final Deque<RayDatasetValue> steps = new ArrayDeque<>();

    private final Map<RayDatasetValue, RayDatasetValue> nextStep = new HashMap<>();

    /** The steps whose input passes through an actor pool. */
    private final Set<RayDatasetValue> afterPool = new HashSet<>();

    DatasetExecution(RayApiModel ray, RayDatasetValue last) {
        this.ray = ray;
        context = last.context;
        Deque<RayDatasetValue> waiting = new ArrayDeque<>(List.of(last));
        while (!waiting.isEmpty()) {
            RayDatasetValue step = waiting.remove();
            ray.interpreter.work(1, step.at);
            if (step.options != null) {
                steps.push(step);
            }
            for (RayDatasetValue input : step.inputs) {
                if (nextStep.putIfAbsent(input, step) == null) {
                    waiting.add(input);
                }
            }
        }
        for (RayDatasetValue pool : Lists.filter(steps, RayDatasetValue::isPool)) {
            RayDatasetValue next = nextStep.get(pool);
            while (next != null && afterPool.add(next)) {
                next = nextStep.get(next);
            }
        }
    }

    boolean isEmpty() {
        return steps.isEmpty();
    }

    /** Requests the actor pools before the tasks, because Ray Data starts the pools before the tasks that feed them. */
    void start() {
        steps.stream().filter(RayDatasetValue::isPool).forEach(this::startPool);
        steps.stream().filter(step -> !step.isPool()).forEach(this::startTasks);
    }

    private void startPool(RayDatasetValue step) {
        boolean runsSmaller = !ray.datasets.context.waitsForWholePool(step.at);
        int actors = ask(step, new PyDict().put("pool", TracedValue.of(runsSmaller, step.at.fixed())));
        ray.inNewProcess(null, false, actors, step.at, () -> {
            TracedValue worker = step.runsFunctionOrInstance()
                    ? step.code
                    : ray.callWithWhatItTakes(
                            step.code, arguments(step, "fn_constructor_args", "fn_constructor_kwargs"));
            return applyToBlocks(step, worker);
        });
    }

    private void startTasks(RayDatasetValue step) {
        if (step.name.equals("from_huggingface")) {
            // `from_huggingface` starts read tasks only for a streaming dataset, or one that the Hub stores as Parquet.
            // Ray loads any other dataset directly, without tasks.
            ray.interpreter.branches.possibly(
                    new PyUnknown("how Hugging Face stores the dataset", step.at), () -> ask(step, new PyDict()));
        } else if (!fusesIntoPool(step)) {
            ask(step, new PyDict());
        } else if (step.name.startsWith("read_")) {
            // Ray Data runs a read inside the following actor pool (operator fusion), without separate tasks, only if
            // there are at least as many files as target blocks (usually 200). The file count is unknown here, so
            // request the read tasks and mark fusion as unknown.
            ask(
                    step,
                    new PyDict()
                            .put(
                                    FieldsWithUnknownValues.FUSION,
                                    TracedValue.unknown("how many files it reads", step.at)));
        } else {
            ray.interpreter.branches.possibly(
                    new PyUnknown("whether Ray Data fuses it into the actor pool that follows it", step.at),
                    () -> ask(step, new PyDict()));
        }
        if (!step.code.isNone()) {
            ray.inNewProcess(null, false, 1, step.at, () -> applyToBlocks(step, step.code));
        }
    }

    /**
     * Returns whether Ray Data may fuse this dataset step into a later step's actor pool, so that it starts no tasks of
     * its own. Mirrors {@code _can_fuse} in {@code operator_fusion.py}.
     */
    private boolean fusesIntoPool(RayDatasetValue step) {
        Object resources = shapeOfResources(step);
        for (RayDatasetValue next = nextStep.get(step); next != null; next = nextStep.get(next)) {
            // Ray Data does not fuse a step that sets `batch_size` with an earlier step that changes the number of
            // rows, as a read does.
            if (next.options == null
                    || (step.isRead() && next.option("batch_size") != null)
                    || !resources.equals(shapeOfResources(next))) {
                return false;
            }
            if (next.isPool()) {
                return true;
            }
        }
        return false;
    }

    private Object shapeOfResources(RayDatasetValue step) {
        return PythonToDocumentConverter.shape(ray.interpreter, new TracedValue(step.resources(), step.at), 0);
    }

    /**
     * Evaluates the function that the program passed to a Ray Data step such as {@code map}, on unknown data, because
     * that function may itself start Ray work.
     */
    private TracedValue applyToBlocks(RayDatasetValue step, TracedValue function) {
        PyUnknown blocks = new PyUnknown("the data that " + code(step.name) + " is given", step.at);
        CallArguments call = ray.sent(arguments(step, "fn_args", "fn_kwargs")).withFirst(blocks.traced());
        ray.interpreter.branches.repeatedly(blocks, () -> {
            TracedValue result = ray.interpreter.call(function, call);
            if (result.value() instanceof PyCoroutine || result.value() instanceof PyGenerator) {
                ray.interpreter.unread.escape(result, blocks, false);
            }
            return result;
        });
        return function;
    }

    private static CallArguments arguments(RayDatasetValue step, String positionalKey, String keywordKey) {
        TracedValue positional = step.option(positionalKey);
        TracedValue named = step.option(keywordKey);
        PyDict keywords = named == null ? new PyDict() : new PyDict().putAll(RayApiModel.entries(named));
        if (positional != null && positional.value() instanceof PySequence list && list.open == null) {
            return new CallArguments(list.items, keywords, step.at);
        }
        if (positional != null) {
            keywords.open = positional.whyUnsure();
        }
        return new CallArguments(List.of(), keywords, step.at);
    }

    /**
     * Records the request for a Ray Data step's actors or tasks, and returns their number. They never inherit the
     * placement group of the code that runs the dataset.
     */
    private int ask(RayDatasetValue step, PyDict scenarioKeys) {
        TracedValue size = step.size();
        Long known = size == null ? Long.valueOf(1) : size.whole();
        int count = known == null ? 1 : (int) Math.max(1, Math.min(InputLimits.UNITS, known));
        ray.inNewProcess(null, false, count, step.at, () -> {
            ray.interpreter.loopLength = size;
            PyDict options = context.withSelector(step.resources());
            RayRequest request = ray.remotes.request(step.isPool(), step.name, options, step.at);
            PlacementGroupModel.place(ray, request, options);
            if (request.group == null) {
                request.arguments.putAll(scenarioKeys);
                // If pools wait for their actors, all of them must start before any gets its input.
                if (afterPool.contains(step) && !(step.isPool() && ray.datasets.context.waitsForWholePool(step.at))) {
                    request.arguments.put("after_pool", TracedValue.of(true, step.at.fixed()));
                }
            }
            RayRequest counted = ray.ask(request);
            if (size != null && known == null) {
                counted.repeats = size.whyUnsure();
            }
            return TracedValue.none(step.at);
        });
        return count;
    }
}
