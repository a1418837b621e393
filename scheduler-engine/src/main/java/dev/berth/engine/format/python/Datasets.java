package dev.berth.engine.format.python;

import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;

import dev.berth.engine.format.python.eval.Call;
import dev.berth.engine.format.python.eval.Dict;
import dev.berth.engine.format.python.eval.Klass;
import dev.berth.engine.format.python.eval.Node;
import dev.berth.engine.format.python.eval.Seq;
import dev.berth.engine.format.python.eval.Thing;
import dev.berth.engine.format.python.eval.Unknown;
import dev.berth.engine.format.python.eval.Val;
import dev.berth.engine.source.Limits;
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
final class Datasets {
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

    private final RayCalls ray;
    private final Set<Step> unconsumed = new LinkedHashSet<>();

    Datasets(RayCalls ray) {
        this.ray = ray;
    }

    /** A dataset: its last step, and those before it. */
    private final class Step implements Thing {
        final List<Step> inputs;
        final String name;
        /** Null for a step that starts nothing. */
        final @Nullable Dict options;

        final Val code;
        final Node at;

        Step(List<Step> inputs, String name, @Nullable Dict options, Val code, Node at) {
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
            return code.raw() instanceof Klass
                    || (code.doubt() != null && RayCalls.nameOf(code, "").matches("[A-Z].*"))
                    || (options != null
                            && options.given("compute") != null
                            && requireNonNull(options.get("compute")).raw() instanceof Dict compute
                            && compute.tag.equals("ActorPoolStrategy"));
        }

        @Override
        public Val attribute(String method, Node where) {
            return method.equals("context")
                    ? Thing.super.attribute(method, where)
                    : Thing.builtin(where, call -> apply(this, method, call));
        }
    }

    @Nullable
    Val call(String name, Call call) {
        if (name.endsWith("PoolStrategy")) {
            return ray.record(name, call.named("size"), call);
        }
        boolean reads = name.startsWith("read_")
                || name.startsWith("range")
                || name.equals("from_huggingface")
                || name.equals("from_torch");
        return reads || name.startsWith("from_")
                ? call.result(
                        new Step(List.of(), name, reads ? remoteArguments(call) : null, Val.none(call.at()), call.at()))
                : null;
    }

    private static Dict remoteArguments(Call call) {
        Val more = call.keywords().given("ray_remote_args");
        Dict options = more != null && more.raw() instanceof Dict dict
                ? new Dict().putAll(call.keywords()).putAll(dict)
                : new Dict().putAll(call.keywords());
        Val hidden =
                more != null && more.doubt() != null ? more : call.keywords().given("ray_remote_args_fn");
        options.open = hidden != null ? new Unknown("options that are made as it runs", hidden.at()) : options.open;
        return options;
    }

    private Val apply(Step input, String method, Call call) {
        List<Step> inputs = Stream.concat(
                        Stream.of(input), call.args().stream().flatMap(each -> Stream.ofNullable(each.as(Step.class))))
                .toList();
        Val none = Val.none(call.at());
        if (MAPS.contains(method)) {
            Val code = requireNonNullElse(call.get(method.equals("add_column") ? 1 : 0, "fn"), none);
            return call.result(new Step(
                    inputs,
                    RayCalls.nameOf(code, method).replace("lambda", method),
                    remoteArguments(call),
                    code,
                    call.at()));
        } else if (RESHAPES.contains(method) || FREE.contains(method)) {
            return call.result(new Step(inputs, method, FREE.contains(method) ? null : new Dict(), none, call.at()));
        } else if (method.contains("streaming")) {
            return new Unknown("the parts of a dataset", call.at(), List.of(), true).val();
        }
        consume(
                call.result(
                        method.startsWith("write_")
                                ? new Step(inputs, method, remoteArguments(call), none, call.at())
                                : input),
                !method.startsWith("iter_"));
        Val kept = call.result(new Step(List.of(), method, null, none, call.at()));
        return method.equals("materialize")
                ? kept
                : method.equals("train_test_split")
                        ? Val.list(List.of(kept, kept), call.at())
                        : SPLITS.contains(method)
                                ? ray.run.list(List.of(kept), call.unknown().whyUnsure(), call.at())
                                : call.unknown();
    }

    /** Starts the steps of a trainer's datasets, which last as long as it does. */
    void stream(Val datasets) {
        if (datasets.raw() instanceof Dict each) {
            each.entries.values().forEach(entry -> consume(entry.value(), false));
        }
    }

    /** Runs a value's steps to their end, if it is a dataset. */
    void consume(Val value) {
        consume(value, true);
    }

    private void consume(Val value, boolean toTheEnd) {
        if (value.raw() instanceof Unknown open) {
            List<Supplier<Val>> ways = open.maybe().stream()
                    .filter(each -> each.raw() instanceof Step)
                    .<Supplier<Val>>map(each -> () -> {
                        consume(each, toTheEnd);
                        return each;
                    })
                    .toList();
            ray.run.either(open, ways);
        }
        if (!(value.raw() instanceof Step last)) {
            return;
        }
        unconsumed.remove(last);
        Map<Step, Step> next = new LinkedHashMap<>();
        Deque<Step> order = new ArrayDeque<>();
        for (Deque<Step> waiting = new ArrayDeque<>(List.of(last)); !waiting.isEmpty(); ) {
            Step step = waiting.remove();
            ray.run.work(1, step.at);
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
    void finish() {
        for (Step step : List.copyOf(unconsumed)) {
            consume(new Unknown("whether this dataset is consumed", step.at).among(List.of(new Val(step, step.at))));
        }
    }

    private static Dict resources(Step step) {
        Dict options = requireNonNull(step.options).pick(Remotes.OPTIONS);
        return options.get("num_cpus") != null || options.get("num_gpus") != null
                ? options
                : options.put("num_cpus", new Val(1L, step.at.fixed()));
    }

    private void pool(Step step) {
        Dict options = requireNonNull(step.options);
        Val size = options.given("concurrency");
        Val compute = options.given("compute");
        if (compute != null) {
            size = compute.raw() instanceof Dict strategy
                    ? Stream.of("size", "initial_size", "min_size")
                            .map(strategy::given)
                            .filter(Objects::nonNull)
                            .findFirst()
                            .orElse(null)
                    : compute;
        } else if (size != null && size.raw() instanceof Seq range && !range.items.isEmpty()) {
            size = range.items.get(range.items.size() == 3 ? 2 : 0);
        }
        int actors = ask(true, step, resources(step), size);
        Val given = options.given("fn_constructor_args");
        Val named = options.given("fn_constructor_kwargs");
        if (step.code.raw() instanceof Klass) {
            ray.elsewhere(
                    null,
                    false,
                    actors,
                    step.at,
                    () -> ray.run.call(
                            step.code,
                            new Call(
                                    given != null && given.raw() instanceof Seq list ? list.items : List.of(),
                                    named != null && named.raw() instanceof Dict dict ? dict : new Dict(),
                                    step.at)));
        }
    }

    private void tasks(Step step, @Nullable Step next) {
        if (step.options == null) {
            return;
        }
        Val compute = step.options.given("compute");
        Val most = compute != null && compute.raw() instanceof Dict strategy
                ? strategy.given("size")
                : step.options.given("concurrency");
        Runnable ask =
                () -> ask(false, step, resources(step), most != null && most.raw() instanceof Long ? most : null);
        boolean mayFuse = next != null
                && next.isPool()
                && requireNonNull(next.options).given("batch_size") == null
                && Written.shape(ray.run, new Val(resources(step), step.at), 0)
                        .equals(Written.shape(ray.run, new Val(resources(next), step.at), 0));
        if (mayFuse) {
            ray.run.either(new Unknown("whether Ray Data fuses it into the pool after it", step.at), List.of(() -> {
                ask.run();
                return step;
            }));
        } else {
            ask.run();
        }
    }

    /** Data's work never joins the group of the code that starts it. Returns how many it asked for. */
    private int ask(boolean actor, Step step, Dict options, @Nullable Val size) {
        int count =
                size != null && size.raw() instanceof Long whole ? (int) Math.max(1, Math.min(Limits.UNITS, whole)) : 1;
        ray.elsewhere(null, false, count, step.at, () -> {
            ray.run.loopLength = size;
            Request request = ray.remotes.request(actor, step.name, options, step.at);
            Groups.place(ray, request, options);
            Request counted = ray.ask(request);
            counted.repeats = size != null && !(size.raw() instanceof Long) ? size.whyUnsure() : counted.repeats;
            return Val.none(step.at);
        });
        return count;
    }
}
