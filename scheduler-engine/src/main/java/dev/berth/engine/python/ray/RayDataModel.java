package dev.berth.engine.python.ray;

import static dev.berth.engine.wording.Words.code;
import static java.util.Objects.requireNonNullElse;

import dev.berth.engine.collect.Lists;
import dev.berth.engine.python.edit.PlacementArgumentNames;
import dev.berth.engine.python.interpreter.PyClass;
import dev.berth.engine.python.interpreter.PyFunction;
import dev.berth.engine.python.interpreter.PyInstance;
import dev.berth.engine.python.request.RayRequest;
import dev.berth.engine.python.syntax.SyntaxNode;
import dev.berth.engine.python.value.CallArguments;
import dev.berth.engine.python.value.PyDict;
import dev.berth.engine.python.value.PyList;
import dev.berth.engine.python.value.PyObject;
import dev.berth.engine.python.value.PySequence;
import dev.berth.engine.python.value.PyTuple;
import dev.berth.engine.python.value.PyUnknown;
import dev.berth.engine.python.value.TracedValue;
import dev.berth.engine.workload.RequestResourcesCall;
import java.util.ArrayList;
import java.util.Collections;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Set;
import java.util.function.Supplier;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Models the functions and methods of Ray Data. A dataset asks for nothing until it is consumed. */
public final class RayDataModel {
    /** The steps that apply a function or class of the program. */
    static final Set<String> STEPS_WITH_CODE =
            Set.of("map", "map_batches", "flat_map", "filter", "map_groups", "add_column");

    /** The Dataset methods that run in tasks but apply no user function, only Ray Data's built-in code. */
    private static final Set<String> STEPS_WITH_TASKS = Set.of(
            "random_shuffle",
            "repartition",
            "sort",
            "select_columns",
            "drop_columns",
            "rename_columns",
            "with_column",
            "random_sample",
            "join",
            "zip");

    private static final Set<String> STEPS_WITHOUT_WORK =
            Set.of("limit", "groupby", "randomize_block_order", "iterator", "union");

    /** Aggregations. After {@code groupby} they add a lazy step; on any other dataset they execute it and return a value. */
    private static final Set<String> AGGREGATES = Set.of("aggregate", "count", "sum", "min", "max", "mean", "std");

    /** The Dataset methods, apart from aggregations, that execute the dataset and return a value. */
    private static final Set<String> CONSUMERS = Set.of(
            "take",
            "take_all",
            "take_batch",
            "show",
            "schema",
            "columns",
            "size_bytes",
            "unique",
            "summary",
            "to_pandas",
            "to_pandas_refs",
            "to_numpy_refs",
            "to_arrow_refs",
            "get_internal_block_refs");

    private static final Set<String> SPLITS =
            Set.of("split", "train_test_split", "split_at_indices", "split_proportionately");

    /** The functions that wrap data which the program holds already. */
    private static final Pattern FROM_MEMORY = Pattern.compile("from_(items|blocks|tf)");

    /**
     * The functions that create a dataset from a table or array that the program already holds. Unlike those in
     * {@link #FROM_MEMORY}, they first run a Ray task on the data and wait for it to finish.
     */
    private static final Pattern FROM_TABLES = Pattern.compile("from_(pandas|numpy|arrow)(_refs)?");

    private static final List<String> AMOUNTS = List.of("num_cpus", "num_gpus", "memory");
    private static final List<String> SIZES = List.of("concurrency", "compute");
    private static final List<String> MODELLED_OPTIONS = Stream.of(
                    PlacementArgumentNames.OF_TASK_OR_ACTOR, SIZES, List.of("ray_remote_args_fn"))
            .flatMap(List::stream)
            .toList();
    private static final String RESOURCE_REQUEST = "request_resources";

    private final RayApiModel ray;
    final DataContextModel context;
    private final Set<RayDatasetValue> unconsumed = new LinkedHashSet<>();

    /**
     * Ray Data calls {@code request_resources} internally, so that request has no line in the user's program. Berth
     * reports it at this node instead, which is the last step, such as {@code .map(f)}, of the first dataset that the
     * program executes. Null until a dataset has been executed.
     */
    private @Nullable SyntaxNode firstRun;

    RayDataModel(RayApiModel ray) {
        this.ray = ray;
        context = new DataContextModel(ray);
    }

    @Nullable
    TracedValue call(String function, String name, CallArguments call) {
        if (name.equals("ActorPoolStrategy") || name.equals("TaskPoolStrategy")) {
            ray.unmodelled.checkArguments(
                    call.keywords(), List.of("size", "min_size", "initial_size"), "ray.data.ActorPoolStrategy");
            return ray.newConfigObject(name, call.named("size"), call);
        }
        if (name.equals(DataContextModel.OPTIONS_CLASS)) {
            PyDict given = call.named();
            // Check the `ExecutionOptions` when they are created, and not only when they are set on a `DataContext`.
            // They can also be passed to a trainer's `DataConfig`, whose arguments Berth does not inspect.
            given.entries.forEach((key, entry) ->
                    ray.unmodelled.checkSetting("ray.data.DataContext.execution_options." + key, entry.key()));
            return ray.newConfigObject(name, given, call);
        }
        if (function.startsWith("ray.data.preprocessors.") && name.matches("[A-Z].*")) {
            ray.interpreter.unread.call(function, call);
            return call.result(new RayDataPreprocessor(ray, name));
        }
        if (name.matches("read_\\w+|range|range_tensor|from_huggingface|from_torch")) {
            return step(List.of(), name, readOrWriteOptions(name, call), call.none(), call);
        }
        if (FROM_TABLES.matcher(name).matches()) {
            runOneTask(name, call);
        } else if (!FROM_MEMORY.matcher(name).matches()) {
            return null;
        }
        ray.unmodelled.checkArguments(call.keywords(), List.of(), "ray.data." + name);
        return finished(context, name, call);
    }

    private void runOneTask(String name, CallArguments call) {
        long start = ray.requests();
        PyDict options =
                new PyDict().put("num_cpus", TracedValue.of(1L, call.at().fixed()));
        ray.ask(ray.remotes.request(false, name, options, call.at()));
        ray.requests.endSince(start);
    }

    TracedValue step(
            List<RayDatasetValue> inputs, String name, @Nullable PyDict options, TracedValue code, CallArguments call) {
        RayDatasetValue step = new RayDatasetValue(
                this,
                inputs.isEmpty() ? context.copy() : inputs.get(0).context,
                inputs,
                name,
                options,
                code,
                call.at());
        inputs.forEach(unconsumed::remove);
        if (options != null || !inputs.isEmpty()) {
            unconsumed.add(step);
        }
        return call.result(step);
    }

    /** Returns a materialized dataset, which needs no tasks to produce its blocks. */
    private TracedValue finished(DataContextModel source, String name, CallArguments call) {
        return call.result(new RayDatasetValue(this, source.copy(), List.of(), name, null, call.none(), call.at()));
    }

    /**
     * Returns the scheduling options of a {@code read_*} or {@code write_*} call: those in {@code ray_remote_args}, and
     * keywords such as {@code num_cpus}. Its other keywords only describe the data.
     */
    private PyDict readOrWriteOptions(String name, CallArguments call) {
        PyDict options = new PyDict();
        TracedValue remote = call.keywords().given("ray_remote_args");
        if (remote != null) {
            options.putAll(RayApiModel.entries(remote));
            ray.unmodelled.checkArguments(options, PlacementArgumentNames.OF_TASK_OR_ACTOR, "ray.remote");
        }
        options.putAll(call.keywords()
                .pick(Stream.of(AMOUNTS, SIZES, List.of("label_selector"))
                        .flatMap(List::stream)
                        .toList()));
        if (call.args().size() > (name.equals("write_sql") ? 2 : 3)) {
            options.open = new PyUnknown("a positional argument that Berth does not model", call.at());
        }
        TracedValue localRead = call.get(1, "local_read");
        boolean onDriver = call.values().stream()
                        .anyMatch(each -> requireNonNullElse(each.text(), "").startsWith("local://"))
                || (name.equals("from_torch") && localRead != null && !Boolean.FALSE.equals(localRead.truth()));
        if (onDriver) {
            options.put(
                    "scheduling_strategy",
                    TracedValue.unknown("the driver's node, to which Ray Data pins a local read or write", call.at()));
        }
        // Ray Data calls a custom datasource, datasink or callback later, in its tasks. Assume that its methods may be
        // called and its state changed.
        PyUnknown when = new PyUnknown("when Ray Data calls a datasource, datasink or callback", call.at());
        call.values().stream()
                .filter(each -> each.value() instanceof PyInstance || PyFunction.behind(each) != null)
                .forEach(each -> ray.interpreter.unread.escape(each, when, true));
        return options;
    }

    /** Returns the options of a transformation such as {@code map_batches}, which forwards unrecognised keywords to {@code ray.remote}. */
    PyDict stepOptions(CallArguments call) {
        PyDict options = new PyDict().putAll(call.keywords());
        ray.unmodelled.checkArguments(options, MODELLED_OPTIONS, "ray.data.Dataset.step", "ray.remote");
        TracedValue function = options.given("ray_remote_args_fn");
        if (function == null) {
            return options;
        }
        ray.gap(function.at(), "`ray_remote_args_fn` chooses the options of each worker as it runs");
        PyDict chosen = new PyDict();
        chosen.open = new PyUnknown("what `ray_remote_args_fn` returns", function.at());
        PyDict resources = TaskAndActorModel.overlay(options.pick(PlacementArgumentNames.OF_TASK_OR_ACTOR), chosen);
        return options.putAll(resources);
    }

    TracedValue member(RayDatasetValue dataset, String name, SyntaxNode at) {
        if (name.equals("context")) {
            return new TracedValue(dataset.context, at);
        }
        boolean isStep = STEPS_WITH_CODE.contains(name)
                || STEPS_WITH_TASKS.contains(name)
                || STEPS_WITHOUT_WORK.contains(name)
                || (AGGREGATES.contains(name) && dataset.name.equals("groupby"));
        if (isStep) {
            return PyObject.builtin(at, call -> addStep(dataset, name, call));
        }
        if (name.equals("streaming_train_test_split")) {
            return PyObject.builtin(
                    at,
                    call -> TracedValue.tuple(
                            List.of(addStep(dataset, name, call), addStep(dataset, name, call)), call.at()));
        }
        if (name.startsWith("iter_") || name.equals("to_tf") || name.equals("streaming_split")) {
            return PyObject.builtin(at, call -> iterate(dataset, name, call));
        }
        if (AGGREGATES.contains(name)
                || CONSUMERS.contains(name)
                || SPLITS.contains(name)
                || name.equals("materialize")
                || name.startsWith("write_")) {
            return PyObject.builtin(at, call -> runToTheEnd(dataset, name, call));
        }
        return ray.unmodelled.member("ray.data.Dataset", name, at);
    }

    private TracedValue addStep(RayDatasetValue dataset, String method, CallArguments call) {
        List<RayDatasetValue> inputs = new ArrayList<>(List.of(dataset));
        for (TracedValue argument : call.values()) {
            if (argument.value() instanceof RayDatasetValue other) {
                inputs.add(other);
            }
        }
        if (STEPS_WITHOUT_WORK.contains(method)) {
            checkArgumentsOfUse(call);
            return step(inputs, method, null, call.none(), call);
        }
        if (!STEPS_WITH_CODE.contains(method)) {
            return step(inputs, method, stepOptions(call), call.none(), call);
        }
        TracedValue code = requireNonNullElse(call.get(method.equals("add_column") ? 1 : 0, "fn"), call.none());
        TracedValue added =
                step(inputs, RayApiModel.nameOf(code, method).replace("lambda", method), stepOptions(call), code, call);
        checkCompute((RayDatasetValue) added.value());
        return added;
    }

    /**
     * Reports a {@code compute} or {@code concurrency} argument that Ray Data rejects for the step's function or class.
     * Mirrors {@code get_compute_strategy} in {@code python/ray/data/_internal/util.py}.
     */
    private void checkCompute(RayDatasetValue step) {
        TracedValue concurrency = step.option("compute") == null ? step.option("concurrency") : null;
        boolean hasRange = concurrency != null && concurrency.value() instanceof PyTuple;
        if (step.runsFunctionOrInstance() && (hasRange || step.computesWith("ActorPoolStrategy"))) {
            refusePool(step);
        } else if (step.code.value() instanceof PyClass && step.computesWith("TaskPoolStrategy")) {
            ray.refuse(
                    step.at,
                    "Ray Data refuses `TaskPoolStrategy` for the class " + code(step.name)
                            + ". Use `ActorPoolStrategy`.");
        } else if (concurrency != null && concurrency.value() instanceof PyList) {
            ray.refuse(concurrency.at(), "Ray Data refuses a list in `concurrency`: it takes a number or a tuple.");
        }
    }

    private void refusePool(RayDatasetValue step) {
        String what = "a pool of actors for " + code(step.name) + ", which is not a class";
        if (ray.releaseIsAssumed || ray.rules.predatesKnown()) {
            ray.unmodelled.doubtWork("this call", step.at);
            ray.gap(step.at, "recent releases of Ray Data refuse " + what + ", and early ones take it");
        } else {
            ray.refuse(
                    step.at,
                    "Ray Data refuses " + what
                            + ". Pass a class instead, or run it in tasks with a single number as `concurrency`.");
        }
    }

    private TracedValue runToTheEnd(RayDatasetValue dataset, String method, CallArguments call) {
        if (method.startsWith("write_")) {
            ray.unmodelled.checkKeywords("ray.data." + method, call);
            consume(step(List.of(dataset), method, readOrWriteOptions(method, call), call.none(), call));
            return call.none();
        }
        checkArgumentsOfUse(call);
        consume(call.result(dataset));
        if (method.equals("materialize")) {
            return finished(dataset.context, method, call);
        }
        if (method.equals("train_test_split")) {
            return TracedValue.tuple(
                    List.of(finished(dataset.context, method, call), finished(dataset.context, method, call)),
                    call.at());
        }
        return SPLITS.contains(method)
                ? parts(dataset, method, call)
                : call.unknown().whyUnsure().madeBy("ray").traced();
    }

    /**
     * Handles {@code iter_batches} and similar methods. The dataset executes while the program reads the iterator, and
     * Berth does not track when reading stops, so the work's end is unknown.
     */
    private TracedValue iterate(RayDatasetValue dataset, String method, CallArguments call) {
        checkArgumentsOfUse(call);
        long start = ray.requests();
        consume(call.result(dataset), false);
        ray.requests.mayEndSince(start, new PyUnknown("when the program stops reading the dataset", call.at()));
        return method.equals("streaming_split")
                ? parts(dataset, method, call)
                : ray.interpreter.unread.call("ray.data", call);
    }

    /**
     * Warns about each keyword argument of a Dataset method, such as {@code iter_batches}, that
     * {@code harmless-ray.txt} does not list as having no effect on scheduling.
     */
    private void checkArgumentsOfUse(CallArguments call) {
        ray.unmodelled.checkArguments(call.keywords(), List.of(), "ray.data.Dataset.use");
    }

    private TracedValue parts(RayDatasetValue dataset, String method, CallArguments call) {
        TracedValue given = call.values().isEmpty()
                ? call.unknown()
                : requireNonNullElse(call.get(0, "n"), call.values().get(0));
        Long count = given.whole();
        if (given.value() instanceof PySequence cuts && cuts.open == null) {
            count = cuts.items.size() + 1L;
        }
        TracedValue part = finished(dataset.context, method, call);
        if (count == null || count < 1 || count > PySequence.LONGEST) {
            return ray.interpreter.list(List.of(part), given.whyUnsure(), call.at());
        }
        return ray.interpreter.list(Collections.nCopies(count.intValue(), part), null, call.at());
    }

    /** Starts executing the datasets passed to a Ray Train trainer. Their tasks and actors stay alive until training ends. */
    void stream(TracedValue datasets) {
        RayApiModel.entries(datasets).entries.values().forEach(entry -> consume(entry.value(), false));
    }

    /** If the value is a dataset, executes it to completion. */
    void consume(TracedValue value) {
        consume(value, true);
    }

    void mayConsume(RayDatasetValue dataset, PyUnknown why) {
        consume(why.among(List.of(new TracedValue(dataset, dataset.at))));
    }

    private void consume(TracedValue value, boolean toTheEnd) {
        if (value.value() instanceof PyUnknown open) {
            List<Supplier<TracedValue>> ways = new ArrayList<>();
            for (TracedValue candidate : Lists.filter(open.maybe(), each -> each.value() instanceof RayDatasetValue)) {
                ways.add(() -> {
                    consume(candidate, toTheEnd);
                    return candidate;
                });
            }
            ray.interpreter.branches.either(open, ways);
        }
        if (!(value.value() instanceof RayDatasetValue last)) {
            return;
        }
        unconsumed.remove(last);
        DatasetExecution pipeline = new DatasetExecution(ray, last);
        if (pipeline.isEmpty()) {
            return;
        }
        firstRun = requireNonNullElse(firstRun, last.at);
        afterResourceRequest();
        long start = ray.requests();
        pipeline.start();
        if (toTheEnd) {
            ray.requests.endSince(start);
        }
    }

    /**
     * If a Ray Data pipeline has run, records that Ray Data's own {@code request_resources} call replaces the program's
     * latest one. Ray Data makes that call as a pipeline starts, and again every 20 seconds; see
     * {@code default_autoscaling_coordinator.py}. Whether the autoscaler acts on the program's request before it is
     * replaced depends on timing.
     */
    void afterResourceRequest() {
        SyntaxNode at = firstRun;
        List<RayRequest> requests = Lists.filter(ray.requests.all, each -> each.kind.equals(RESOURCE_REQUEST));
        if (at == null
                || requests.isEmpty()
                || requests.get(requests.size() - 1).name.equals(RequestResourcesCall.OF_RAY_DATA)) {
            return;
        }
        ray.requests.mayEnd(
                RESOURCE_REQUEST, new PyUnknown("when Ray Data replaces it with its own `request_resources` call", at));
        ray.ask(RESOURCE_REQUEST, RequestResourcesCall.OF_RAY_DATA, new PyDict(), at);
    }

    /**
     * Records, as work that may not happen, the datasets that the program built but was never seen to consume, since
     * code that Berth has not read may consume them.
     */
    public void finish() {
        for (RayDatasetValue step : List.copyOf(unconsumed)) {
            mayConsume(step, new PyUnknown("whether this dataset is consumed", step.at));
        }
    }
}
