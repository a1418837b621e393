package dev.berth.engine.python.ray;

import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;

import dev.berth.engine.input.InputLimits;
import dev.berth.engine.python.edit.RayOptions;
import dev.berth.engine.python.interpreter.PyClass;
import dev.berth.engine.python.request.ArgumentConverter;
import dev.berth.engine.python.request.RayRequest;
import dev.berth.engine.python.syntax.SyntaxNode;
import dev.berth.engine.python.value.CallArguments;
import dev.berth.engine.python.value.PyDict;
import dev.berth.engine.python.value.PyInt;
import dev.berth.engine.python.value.PyObject;
import dev.berth.engine.python.value.PySequence;
import dev.berth.engine.python.value.PyUnknown;
import dev.berth.engine.python.value.TracedValue;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.function.Supplier;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Ray Data. A dataset asks for nothing until it is consumed, and then for the least that its steps need. */
public final class RayDataModel {
    private static final Set<String> MAPS =
            Set.of("map", "map_batches", "flat_map", "filter", "map_groups", "add_column");
    /** These keep a dataset lazy, and start tasks of 1 CPU. */
    private static final Set<String> RESHAPES = Set.of(
            "random_shuffle",
            "repartition",
            "sort",
            "select_columns",
            "drop_columns",
            "rename_columns",
            "with_column",
            "random_sample",
            "aggregate");

    private static final Set<String> FREE =
            Set.of("limit", "groupby", "randomize_block_order", "iterator", "union", "zip", "join");
    private static final Set<String> SPLITS = Set.of(
            "split",
            "streaming_split",
            "train_test_split",
            "streaming_train_test_split",
            "split_at_indices",
            "split_proportionately");

    private final RayApiModel ray;
    private final Set<Step> unconsumed = new LinkedHashSet<>();

    RayDataModel(RayApiModel ray) {
        this.ray = ray;
    }

    /** A dataset: its last step, and those before it. */
    private final class Step implements PyObject {
        final List<Step> inputs;
        final String name;
        /** Null for a step that starts nothing. */
        final @Nullable PyDict options;

        final TracedValue code;
        final SyntaxNode at;

        Step(List<Step> inputs, String name, @Nullable PyDict options, TracedValue code, SyntaxNode at) {
            this.inputs = inputs;
            this.name = name;
            this.options = options;
            this.code = code;
            this.at = at;
            inputs.forEach(unconsumed::remove);
            if (options != null || !inputs.isEmpty()) {
                unconsumed.add(this);
            }
        }

        boolean isPool() {
            return code.value() instanceof PyClass
                    || (code.doubt() != null && RayApiModel.nameOf(code, "").matches("[A-Z].*"))
                    || (options != null
                            && options.given("compute") != null
                            && requireNonNull(options.get("compute")).value() instanceof PyDict compute
                            && compute.className.equals("ActorPoolStrategy"));
        }

        @Override
        public TracedValue attribute(String method, SyntaxNode where) {
            return method.equals("context")
                    ? PyObject.super.attribute(method, where)
                    : PyObject.builtin(where, call -> apply(this, method, call));
        }

        @Override
        public void reachesUnreadCode(PyUnknown why, boolean mayChange) {
            consume(new TracedValue(this, at));
        }
    }

    @Nullable
    TracedValue call(String name, CallArguments call) {
        if (name.endsWith("PoolStrategy")) {
            return ray.record(name, call.named("size"), call);
        }
        boolean reads = name.startsWith("read_")
                || name.startsWith("range")
                || name.equals("from_huggingface")
                || name.equals("from_torch");
        return reads || name.startsWith("from_")
                ? call.result(new Step(
                        List.of(), name, reads ? remoteArguments(call) : null, TracedValue.none(call.at()), call.at()))
                : null;
    }

    private static PyDict remoteArguments(CallArguments call) {
        TracedValue more = call.keywords().given("ray_remote_args");
        PyDict options = more != null && more.value() instanceof PyDict dict
                ? new PyDict().putAll(call.keywords()).putAll(dict)
                : new PyDict().putAll(call.keywords());
        TracedValue hidden =
                more != null && more.doubt() != null ? more : call.keywords().given("ray_remote_args_fn");
        options.open = hidden != null ? new PyUnknown("options that are made as it runs", hidden.at()) : options.open;
        return options;
    }

    private TracedValue apply(Step input, String method, CallArguments call) {
        List<Step> inputs = Stream.concat(
                        Stream.of(input), call.args().stream().flatMap(each -> Stream.ofNullable(each.as(Step.class))))
                .toList();
        TracedValue none = TracedValue.none(call.at());
        if (MAPS.contains(method)) {
            TracedValue code = requireNonNullElse(call.get(method.equals("add_column") ? 1 : 0, "fn"), none);
            return call.result(new Step(
                    inputs,
                    RayApiModel.nameOf(code, method).replace("lambda", method),
                    remoteArguments(call),
                    code,
                    call.at()));
        } else if (RESHAPES.contains(method) || FREE.contains(method)) {
            return call.result(new Step(inputs, method, FREE.contains(method) ? null : new PyDict(), none, call.at()));
        } else if (method.contains("streaming")) {
            return new PyUnknown("the parts of a dataset", call.at()).asMember();
        }
        consume(
                call.result(
                        method.startsWith("write_")
                                ? new Step(inputs, method, remoteArguments(call), none, call.at())
                                : input),
                !method.startsWith("iter_"));
        TracedValue kept = call.result(new Step(List.of(), method, null, none, call.at()));
        if (method.equals("materialize")) {
            return kept;
        }
        if (method.equals("train_test_split")) {
            return TracedValue.tuple(List.of(kept, kept), call.at());
        }
        return SPLITS.contains(method)
                ? ray.interpreter.list(List.of(kept), call.unknown().whyUnsure(), call.at())
                : call.unknown().whyUnsure().madeBy("ray").traced();
    }

    /** Starts the steps of a trainer's datasets, which last as long as it does. */
    void stream(TracedValue datasets) {
        if (datasets.value() instanceof PyDict each) {
            each.entries.values().forEach(entry -> consume(entry.value(), false));
        }
    }

    /** Runs a value's steps to their end, if it is a dataset. */
    void consume(TracedValue value) {
        consume(value, true);
    }

    private void consume(TracedValue value, boolean toTheEnd) {
        if (value.value() instanceof PyUnknown open) {
            List<Supplier<TracedValue>> ways = open.maybe().stream()
                    .filter(each -> each.value() instanceof Step)
                    .<Supplier<TracedValue>>map(each -> () -> {
                        consume(each, toTheEnd);
                        return each;
                    })
                    .toList();
            ray.interpreter.branches.either(open, ways);
        }
        if (!(value.value() instanceof Step last)) {
            return;
        }
        unconsumed.remove(last);
        Map<Step, Step> next = new LinkedHashMap<>();
        Deque<Step> order = new ArrayDeque<>();
        for (Deque<Step> waiting = new ArrayDeque<>(List.of(last)); !waiting.isEmpty(); ) {
            Step step = waiting.remove();
            ray.interpreter.work(1, step.at);
            order.push(step);
            step.inputs.stream()
                    .filter(input -> next.putIfAbsent(input, step) == null)
                    .forEach(waiting::add);
        }
        long start = ray.requests();
        // Pools start first, and then wait for the tasks that feed them.
        order.stream().filter(Step::isPool).forEach(this::pool);
        order.stream().filter(step -> !step.isPool()).forEach(step -> tasks(step, next.get(step)));
        if (toTheEnd) {
            ray.requests.endSince(start);
        }
    }

    /** What was built and never seen to be consumed may be, by code that Berth cannot see. */
    public void finish() {
        for (Step step : List.copyOf(unconsumed)) {
            consume(new PyUnknown("whether this dataset is consumed", step.at)
                    .among(List.of(new TracedValue(step, step.at))));
        }
    }

    private static PyDict resources(Step step) {
        PyDict options = requireNonNull(step.options).pick(RayOptions.OF_TASK_OR_ACTOR);
        return options.get("num_cpus") != null || options.get("num_gpus") != null
                ? options
                : options.put("num_cpus", TracedValue.of(1L, step.at.fixed()));
    }

    private void pool(Step step) {
        PyDict options = requireNonNull(step.options);
        TracedValue size = options.given("concurrency");
        TracedValue compute = options.given("compute");
        if (compute != null) {
            size = compute.value() instanceof PyDict strategy
                    ? Stream.of("size", "initial_size", "min_size")
                            .map(strategy::given)
                            .filter(Objects::nonNull)
                            .findFirst()
                            .orElse(null)
                    : compute;
        } else if (size != null && size.value() instanceof PySequence range && !range.items.isEmpty()) {
            size = range.items.get(range.items.size() == 3 ? 2 : 0);
        }
        int actors = ask(true, step, resources(step), size);
        TracedValue given = options.given("fn_constructor_args");
        TracedValue named = options.given("fn_constructor_kwargs");
        if (step.code.value() instanceof PyClass) {
            ray.elsewhere(
                    null,
                    false,
                    actors,
                    step.at,
                    () -> ray.callWithWhatItTakes(
                            step.code,
                            new CallArguments(
                                    given != null && given.value() instanceof PySequence list ? list.items : List.of(),
                                    named != null && named.value() instanceof PyDict dict ? dict : new PyDict(),
                                    step.at)));
        }
    }

    private void tasks(Step step, @Nullable Step next) {
        if (step.options == null) {
            return;
        }
        TracedValue compute = step.options.given("compute");
        TracedValue most = compute != null && compute.value() instanceof PyDict strategy
                ? strategy.given("size")
                : step.options.given("concurrency");
        Runnable ask =
                () -> ask(false, step, resources(step), most != null && most.value() instanceof PyInt ? most : null);
        boolean mayFuse = next != null
                && next.isPool()
                && requireNonNull(next.options).given("batch_size") == null
                && ArgumentConverter.shape(ray.interpreter, new TracedValue(resources(step), step.at), 0)
                        .equals(ArgumentConverter.shape(ray.interpreter, new TracedValue(resources(next), step.at), 0));
        if (mayFuse) {
            ray.interpreter.branches.either(
                    new PyUnknown("whether Ray Data fuses it into the pool after it", step.at), List.of(() -> {
                        ask.run();
                        return step;
                    }));
        } else {
            ask.run();
        }
    }

    /** Data's work never joins the group of the code that starts it. Returns how many it asked for. */
    private int ask(boolean actor, Step step, PyDict options, @Nullable TracedValue size) {
        int count = size != null && size.value() instanceof PyInt whole
                ? (int) Math.max(1, Math.min(InputLimits.UNITS, whole.number()))
                : 1;
        ray.elsewhere(null, false, count, step.at, () -> {
            ray.interpreter.loopLength = size;
            RayRequest request = ray.remotes.request(actor, step.name, options, step.at);
            PlacementGroupModel.place(ray, request, options);
            RayRequest counted = ray.ask(request);
            counted.repeats = size != null && !(size.value() instanceof PyInt) ? size.whyUnsure() : counted.repeats;
            return TracedValue.none(step.at);
        });
        return count;
    }
}
