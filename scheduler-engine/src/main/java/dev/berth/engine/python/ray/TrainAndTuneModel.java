package dev.berth.engine.python.ray;

import static dev.berth.engine.wording.Words.code;
import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;

import dev.berth.engine.cluster.Resources;
import dev.berth.engine.format.kind.SchemaKey;
import dev.berth.engine.format.kind.WorkloadKinds;
import dev.berth.engine.input.InputLimits;
import dev.berth.engine.python.interpreter.PyClass;
import dev.berth.engine.python.interpreter.PyInstance;
import dev.berth.engine.python.request.RayRequest;
import dev.berth.engine.python.syntax.SyntaxNode;
import dev.berth.engine.python.value.CallArguments;
import dev.berth.engine.python.value.PyDict;
import dev.berth.engine.python.value.PyInt;
import dev.berth.engine.python.value.PyObject;
import dev.berth.engine.python.value.PySequence;
import dev.berth.engine.python.value.PyUnknown;
import dev.berth.engine.python.value.TracedValue;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Objects;
import java.util.Optional;
import java.util.function.Supplier;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Train and Tune. */
final class TrainAndTuneModel {
    private static final List<String> SCALING =
            SchemaKey.names(WorkloadKinds.named("train").keys());
    private static final String FACTORY = "PlacementGroupFactory";
    private static final String GRID = "grid_search";
    private static final int DEEPEST = 8;

    private final RayApiModel ray;

    TrainAndTuneModel(RayApiModel ray) {
        this.ray = ray;
    }

    /** A trainer or a tuner, which asks for nothing until it is fitted. */
    private record Fittable(PyObject.Builtin fit) implements PyObject {
        @Override
        public TracedValue attribute(String name, SyntaxNode at) {
            return name.equals("fit") ? new TracedValue(fit, at) : PyObject.super.attribute(name, at);
        }
    }

    /** What Tune runs, with what each trial takes. */
    private record Trainable(TracedValue code, PyDict.@Nullable Entry resources, PyDict parameters)
            implements PyObject {
        static Trainable of(TracedValue given) {
            return given.value() instanceof Trainable own ? own : new Trainable(given, null, new PyDict());
        }
    }

    @Nullable
    TracedValue call(String library, String name, CallArguments call) {
        if (name.endsWith("Trainer")) {
            return call.result(new Fittable(fit -> train(name, call.named("train_loop_per_worker"), call.at())));
        }
        return switch (name) {
            case "ScalingConfig", "TuneConfig" -> ray.record(name, call.keywords(), call);
            case FACTORY -> ray.record(name, call.named("bundles", "strategy"), call);
            case GRID -> ray.record("", new PyDict().put(GRID, call.arg(0)), call);
            case "get_dataset_shard" -> call.unknown();
            case "with_resources" -> {
                PyDict given = call.named("trainable", "resources");
                Trainable inner = Trainable.of(requireNonNullElse(given.get("trainable"), call.unknown()));
                yield call.result(new Trainable(inner.code, given.entries.get("resources"), inner.parameters));
            }
            case "with_parameters" -> {
                Trainable inner = Trainable.of(call.arg(0));
                yield call.result(new Trainable(inner.code, inner.resources, call.keywords()));
            }
            case "Tuner" ->
                call.result(new Fittable(fit -> {
                    PyDict given = call.named("trainable");
                    TracedValue config = given.given("tune_config");
                    return tune(
                            Trainable.of(requireNonNullElse(given.get("trainable"), call.unknown())),
                            given.given("param_space"),
                            config == null ? new PyDict() : entries(config),
                            call.at());
                }));
            case "run" -> {
                Trainable inner = Trainable.of(requireNonNullElse(call.get(0, "run_or_experiment"), call.unknown()));
                PyDict.Entry resources = call.keywords().entries.getOrDefault("resources_per_trial", inner.resources);
                yield library.equals("tune")
                        ? tune(
                                new Trainable(inner.code, resources, inner.parameters),
                                call.keywords().given("config"),
                                call.keywords(),
                                call.at())
                        : null;
            }
            case "restore", "run_experiments" -> {
                ray.gap(call.at(), "Berth does not know what " + code(name) + " starts");
                yield null;
            }
            default -> null;
        };
    }

    /** An object that is unknown may hold anything. */
    private static PyDict entries(TracedValue object) {
        if (object.value() instanceof PyDict dict) {
            return dict;
        }
        PyUnknown why = object.whyUnsure();
        PyDict any = why.maybe().stream()
                .map(each -> each.as(PyDict.class))
                .filter(Objects::nonNull)
                .findFirst()
                .map(likely -> new PyDict().putAll(likely))
                .orElse(new PyDict());
        any.open = why;
        return any;
    }

    private TracedValue train(String name, PyDict given, SyntaxNode at) {
        TracedValue config = given.given("scaling_config");
        PyDict scaling = config == null ? new PyDict() : entries(config).pick(SCALING);
        scaling.open = config == null ? given.open : scaling.open;

        long start = ray.requests();
        ray.ask("train", name, scaling, config != null && config.at() instanceof SyntaxNode written ? written : at);
        Optional.ofNullable(given.given("datasets")).ifPresent(ray.datasets::stream);
        TracedValue loop = given.given("train_loop_per_worker");
        TracedValue settings = given.given("train_loop_config");
        int workers = scaling.get("num_workers") != null
                        && requireNonNull(scaling.get("num_workers")).value() instanceof PyInt count
                ? (int) Math.max(1, Math.min(InputLimits.UNITS, count.number()))
                : 1;
        if (loop != null) {
            ray.elsewhere(
                    null,
                    false,
                    workers,
                    at,
                    () -> ray.callWithWhatItTakes(
                            loop,
                            CallArguments.of(
                                    at, settings != null ? settings : new TracedValue(ray.interpreter.dict(""), at))));
        }
        ray.requests.endSince(start);
        return TracedValue.unknown("the result of training", at);
    }

    private TracedValue tune(Trainable trainable, @Nullable TracedValue space, PyDict settings, SyntaxNode at) {
        PyUnknown result = new PyUnknown("the result of tuning", at);
        if (trainable.code.value() instanceof Fittable trainer) {
            if (space != null && (entries(space).open != null || entries(space).get("scaling_config") != null)) {
                ray.gap(at, "each trial is a trainer, whose `scaling_config` the search may change");
            }
            Supplier<TracedValue> trial = () -> trainer.fit.call(CallArguments.of(at));
            return trials(settings, space, at).is(1L)
                    ? trial.get()
                    : result.among(ray.interpreter.branches.repeatedly(
                            new PyUnknown("how many trials run at once", at), trial));
        } else if (!(trainable.code.value() instanceof PyObject) || trainable.code.doubt() != null) {
            ray.gap(at, "what each trial takes is decided by code that Berth has not read");
        }
        PyDict group = trainable.resources == null
                ? bundles(new PyDict().put(Resources.CPU, TracedValue.of(1L, at.fixed())), at)
                : group(trainable.resources.value(), at);
        TracedValue trials = trials(settings, space, at);
        long start = ray.requests();
        RayRequest request = ray.ask(
                "placement_group",
                RayApiModel.nameOf(trainable.code, "trial"),
                group.put("count", trials).put("queue", TracedValue.of(true, at.fixed())),
                at);
        TracedValue config = space == null ? new TracedValue(ray.interpreter.dict(""), at) : sampled(space, 0);
        PyUnknown outer = ray.interpreter.branches.repeats();
        int before = ray.requests.all.size();
        ray.elsewhere(
                request,
                true,
                1,
                at,
                () -> trainable.code.value() instanceof PyClass
                        ? steps(trainable.code, config, at)
                        : ray.callWithWhatItTakes(
                                trainable.code, new CallArguments(List.of(config), trainable.parameters, at)));
        // A trial's own group holds its children; what it starts outside adds up over the trials that run.
        ray.requests.all.stream()
                .skip(before)
                .filter(each -> each.group == null && !each.isTask() && !trials.is(1L))
                .forEach(each ->
                        each.repeats = outer != null ? outer : new PyUnknown("how many trials run at once", at));
        ray.requests.endSince(start);
        return result.traced();
    }

    private TracedValue steps(TracedValue type, TracedValue config, SyntaxNode at) {
        TracedValue trial = ray.interpreter.call(type, CallArguments.of(at));
        if (trial.value() instanceof PyInstance own && own.type().methods().contains("default_resource_request")) {
            ray.gap(at, "the class says itself what each trial takes");
        }
        Stream.of("setup", "step")
                .map(method -> ray.interpreter.attribute(trial, method, at))
                .filter(method -> method.doubt() == null)
                .forEach(method -> ray.interpreter.call(
                        method,
                        RayApiModel.nameOf(method, "").equals("setup")
                                ? CallArguments.of(at, config)
                                : CallArguments.of(at)));
        return trial;
    }

    private PyDict group(TracedValue resources, SyntaxNode at) {
        if (!(resources.value() instanceof PyDict given)
                || !(given.className.isEmpty() || given.className.equals(FACTORY))) {
            return new PyDict()
                    .put(
                            "bundles",
                            resources.doubt() != null
                                    ? resources
                                    : TracedValue.unknown("what each trial is given", resources.at()));
        }
        if (given.className.equals(FACTORY)) {
            PyDict group = given.pick(List.of("bundles", "strategy"));
            TracedValue all = group.get("bundles");
            // Tune lets the first bundle be empty, and leaves it out.
            return all != null
                            && all.value() instanceof PySequence list
                            && list.items.size() > 1
                            && Boolean.FALSE.equals(list.items.get(0).truth())
                    ? group.put(
                            "bundles",
                            ray.interpreter.list(
                                    list.items.subList(1, list.items.size()),
                                    list.open,
                                    all.at().fixed()))
                    : group;
        }
        PyDict bundle = new PyDict();
        bundle.open = given.open;
        given.entries.forEach((key, entry) -> {
            if (key.equals("custom_resources") && entry.value().value() instanceof PyDict custom) {
                bundle.putAll(custom);
            } else {
                bundle.entries.put(
                        key.equals("cpu") || key.equals("gpu") ? key.toString().toUpperCase(Locale.ROOT) : key, entry);
            }
        });
        return bundles(bundle, at);
    }

    private static PyDict bundles(PyDict bundle, SyntaxNode at) {
        return new PyDict().put("bundles", TracedValue.list(List.of(new TracedValue(bundle, at.fixed())), at.fixed()));
    }

    /** How many trials would run at once, if there were room. */
    private TracedValue trials(PyDict settings, @Nullable TracedValue space, SyntaxNode at) {
        TracedValue samples = requireNonNullElse(
                settings.given("num_samples"),
                settings.open != null ? settings.open.spread() : TracedValue.of(1L, at.fixed()));
        TracedValue most = settings.given("max_concurrent_trials");
        List<TracedValue> grids = new ArrayList<>();
        Optional.ofNullable(space).ifPresent(given -> grids(given, grids, 0));
        double all = requireNonNullElse(samples.number(), Double.NaN);
        // A negative number of samples means no end.
        all = all < 0 ? InputLimits.BUNDLES : all;
        for (TracedValue grid : grids) {
            all *= grid.value() instanceof PySequence values && values.open == null ? values.items.size() : Double.NaN;
        }
        if (most != null && !(most.value() instanceof PyInt limit && (limit.number() == 0 || limit.number() > all))) {
            return most;
        }
        if (Double.isNaN(all)) {
            return Stream.concat(Stream.of(samples), grids.stream())
                    .filter(each -> each.truth() == null)
                    .findFirst()
                    .orElse(samples)
                    .whyUnsure()
                    .spread();
        }
        return grids.isEmpty() && samples.is((long) all) && all <= InputLimits.BUNDLES
                ? samples
                : TracedValue.of((long) Math.max(1, Math.min(InputLimits.BUNDLES, all)), at.fixed());
    }

    private void grids(TracedValue space, List<TracedValue> found, int depth) {
        ray.interpreter.work(1, space.at());
        if (depth < DEEPEST && space.value() instanceof PyDict dict) {
            Optional.ofNullable(dict.get(GRID))
                    .ifPresentOrElse(
                            found::add,
                            () -> dict.entries.values().forEach(entry -> grids(entry.value(), found, depth + 1)));
        }
    }

    /** The search space as one trial gets it. */
    private TracedValue sampled(TracedValue space, int depth) {
        if (depth >= DEEPEST || !(space.value() instanceof PyDict dict)) {
            return space;
        }
        PyDict one = ray.interpreter.dict(dict.className).putAll(dict);
        one.entries.replaceAll((key, entry) -> new PyDict.Entry(sampled(entry.value(), depth + 1), entry.key()));
        return dict.get(GRID) != null
                ? TracedValue.unknown("a value of the search", space.at())
                : new TracedValue(one, space.at());
    }
}
