package dev.berth.engine.format.python;

import static dev.berth.engine.source.Words.code;
import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;

import dev.berth.engine.cluster.Resources;
import dev.berth.engine.format.kind.Key;
import dev.berth.engine.format.kind.Kinds;
import dev.berth.engine.format.python.eval.Call;
import dev.berth.engine.format.python.eval.Dict;
import dev.berth.engine.format.python.eval.Instance;
import dev.berth.engine.format.python.eval.Klass;
import dev.berth.engine.format.python.eval.Node;
import dev.berth.engine.format.python.eval.Seq;
import dev.berth.engine.format.python.eval.Thing;
import dev.berth.engine.format.python.eval.Unknown;
import dev.berth.engine.format.python.eval.Val;
import dev.berth.engine.source.Limits;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.function.Supplier;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Train and Tune. */
final class Trainers {
    private static final List<String> SCALING = Key.names(Kinds.named("train").keys());
    private static final String FACTORY = "PlacementGroupFactory";
    private static final String GRID = "grid_search";
    private static final int DEEPEST = 8;

    private final RayCalls ray;

    Trainers(RayCalls ray) {
        this.ray = ray;
    }

    /** A trainer or a tuner, which asks for nothing until it is fitted. */
    private record Fittable(Thing.Builtin fit) implements Thing {
        @Override
        public Val attribute(String name, Node at) {
            return name.equals("fit") ? new Val(fit, at) : Thing.super.attribute(name, at);
        }
    }

    /** What Tune runs, with what each trial takes. */
    private record Trainable(Val code, Dict.@Nullable Entry resources, Dict parameters) implements Thing {
        static Trainable of(Val given) {
            return given.raw() instanceof Trainable own ? own : new Trainable(given, null, new Dict());
        }
    }

    @Nullable
    Val call(String library, String name, Call call) {
        if (name.endsWith("Trainer")) {
            return call.result(new Fittable(fit -> train(name, call.named("train_loop_per_worker"), call.at())));
        }
        return switch (name) {
            case "ScalingConfig", "TuneConfig" -> ray.record(name, call.keywords(), call);
            case FACTORY -> ray.record(name, call.named("bundles", "strategy"), call);
            case GRID -> ray.record("", new Dict().put(GRID, call.arg(0)), call);
            case "get_dataset_shard" -> call.unknown();
            case "with_resources" -> {
                Dict given = call.named("trainable", "resources");
                Trainable inner = Trainable.of(requireNonNullElse(given.get("trainable"), call.unknown()));
                yield call.result(new Trainable(inner.code, given.entries.get("resources"), inner.parameters));
            }
            case "with_parameters" -> {
                Trainable inner = Trainable.of(call.arg(0));
                yield call.result(new Trainable(inner.code, inner.resources, call.keywords()));
            }
            case "Tuner" ->
                call.result(new Fittable(fit -> {
                    Dict given = call.named("trainable");
                    Val config = given.given("tune_config");
                    return tune(
                            Trainable.of(requireNonNullElse(given.get("trainable"), call.unknown())),
                            given.given("param_space"),
                            config == null ? new Dict() : entries(config),
                            call.at());
                }));
            case "run" -> {
                Trainable inner = Trainable.of(requireNonNullElse(call.get(0, "run_or_experiment"), call.unknown()));
                Dict.Entry resources = call.keywords().entries.getOrDefault("resources_per_trial", inner.resources);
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
    private static Dict entries(Val object) {
        if (object.raw() instanceof Dict dict) {
            return dict;
        }
        Unknown why = object.whyUnsure();
        Dict any = why.maybe().stream()
                .map(each -> each.as(Dict.class))
                .filter(Objects::nonNull)
                .findFirst()
                .map(likely -> new Dict().putAll(likely))
                .orElse(new Dict());
        any.open = why;
        return any;
    }

    private Val train(String name, Dict given, Node at) {
        Val config = given.given("scaling_config");
        Dict scaling = config == null ? new Dict() : entries(config).pick(SCALING);
        scaling.open = config == null ? given.open : scaling.open;

        long start = ray.requests();
        ray.ask("train", name, scaling, config != null && config.at() instanceof Node written ? written : at);
        Optional.ofNullable(given.given("datasets")).ifPresent(ray.datasets::stream);
        Val loop = given.given("train_loop_per_worker");
        Val settings = given.given("train_loop_config");
        int workers = scaling.get("num_workers") != null
                        && requireNonNull(scaling.get("num_workers")).raw() instanceof Long count
                ? (int) Math.max(1, Math.min(Limits.UNITS, count))
                : 1;
        if (loop != null) {
            ray.elsewhere(
                    null,
                    false,
                    workers,
                    at,
                    () -> ray.run.call(loop, Call.of(at, settings != null ? settings : new Val(ray.run.dict(""), at))));
        }
        ray.requests.endSince(start);
        return Val.unknown("the result of training", at);
    }

    private Val tune(Trainable trainable, @Nullable Val space, Dict settings, Node at) {
        Unknown result = new Unknown("the result of tuning", at);
        if (trainable.code.raw() instanceof Fittable trainer) {
            if (space != null && (entries(space).open != null || entries(space).get("scaling_config") != null)) {
                ray.gap(at, "each trial is a trainer, whose `scaling_config` the search may change");
            }
            Supplier<Val> trial = () -> trainer.fit.call(Call.of(at));
            return trials(settings, space, at).raw().equals(1L)
                    ? trial.get()
                    : ray.run.repeatedly(new Unknown("how many trials run at once", at), trial, result.val());
        } else if (!(trainable.code.raw() instanceof Thing) || trainable.code.doubt() != null) {
            ray.gap(at, "what each trial takes is decided by code that Berth has not read");
        }
        Dict group = trainable.resources == null
                ? bundles(new Dict().put(Resources.CPU, new Val(1L, at.fixed())), at)
                : group(trainable.resources.value(), at);
        Val trials = trials(settings, space, at);
        long start = ray.requests();
        Request request = ray.ask(
                "placement_group",
                RayCalls.nameOf(trainable.code, "trial"),
                group.put("count", trials).put("queue", new Val(true, at.fixed())),
                at);
        Val config = space == null ? new Val(ray.run.dict(""), at) : sampled(space, 0);
        Unknown outer = ray.run.repeats;
        int before = ray.requests.all.size();
        ray.elsewhere(
                request,
                true,
                1,
                at,
                () -> trainable.code.raw() instanceof Klass
                        ? steps(trainable.code, config, at)
                        : ray.run.call(trainable.code, new Call(List.of(config), trainable.parameters, at)));
        // A trial's own group holds its children; what it starts outside adds up over the trials that run.
        ray.requests.all.stream()
                .skip(before)
                .filter(each ->
                        each.group == null && !each.isTask() && !trials.raw().equals(1L))
                .forEach(each -> each.repeats = outer != null ? outer : new Unknown("how many trials run at once", at));
        ray.requests.endSince(start);
        return result.val();
    }

    private Val steps(Val type, Val config, Node at) {
        Val trial = ray.run.call(type, Call.of(at));
        if (trial.raw() instanceof Instance own && own.type().methods().contains("default_resource_request")) {
            ray.gap(at, "the class says itself what each trial takes");
        }
        Stream.of("setup", "step")
                .map(method -> ray.run.attribute(trial, method, at))
                .filter(method -> method.doubt() == null)
                .forEach(method -> ray.run.call(method, Call.of(at, config)));
        return trial;
    }

    private Dict group(Val resources, Node at) {
        if (!(resources.raw() instanceof Dict given) || !(given.tag.isEmpty() || given.tag.equals(FACTORY))) {
            return new Dict()
                    .put(
                            "bundles",
                            resources.doubt() != null
                                    ? resources
                                    : Val.unknown("what each trial is given", resources.at()));
        }
        if (given.tag.equals(FACTORY)) {
            Dict group = given.pick(List.of("bundles", "strategy"));
            Val all = group.get("bundles");
            // Tune lets the first bundle be empty, and leaves it out.
            return all != null
                            && all.raw() instanceof Seq list
                            && list.items.size() > 1
                            && Boolean.FALSE.equals(list.items.get(0).truth())
                    ? group.put(
                            "bundles",
                            ray.run.list(
                                    list.items.subList(1, list.items.size()),
                                    list.open,
                                    all.at().fixed()))
                    : group;
        }
        Dict bundle = new Dict();
        bundle.open = given.open;
        given.entries.forEach((key, entry) -> {
            if (key.equals("custom_resources") && entry.value().raw() instanceof Dict custom) {
                bundle.putAll(custom);
            } else {
                bundle.entries.put(key.equals("cpu") ? Resources.CPU : key.equals("gpu") ? Resources.GPU : key, entry);
            }
        });
        return bundles(bundle, at);
    }

    private static Dict bundles(Dict bundle, Node at) {
        return new Dict().put("bundles", Val.list(List.of(new Val(bundle, at.fixed())), at.fixed()));
    }

    /** How many trials would run at once, if there were room. */
    private Val trials(Dict settings, @Nullable Val space, Node at) {
        Val samples = requireNonNullElse(
                settings.given("num_samples"),
                settings.open != null ? settings.open.spread() : new Val(1L, at.fixed()));
        Val most = settings.given("max_concurrent_trials");
        List<Val> grids = new ArrayList<>();
        Optional.ofNullable(space).ifPresent(given -> grids(given, grids, 0));
        double all = samples.raw() instanceof Long count ? (count < 0 ? Limits.BUNDLES : count) : Double.NaN;
        for (Val grid : grids) {
            all *= grid.raw() instanceof Seq values && values.open == null ? values.items.size() : Double.NaN;
        }
        if (most != null && !(most.raw() instanceof Long limit && (limit == 0 || limit > all))) {
            return most;
        }
        return Double.isNaN(all)
                ? Stream.concat(Stream.of(samples), grids.stream())
                        .filter(each -> each.truth() == null)
                        .findFirst()
                        .orElse(samples)
                        .whyUnsure()
                        .spread()
                : grids.isEmpty() && samples.raw().equals((long) all) && all <= Limits.BUNDLES
                        ? samples
                        : new Val((long) Math.max(1, Math.min(Limits.BUNDLES, all)), at.fixed());
    }

    private void grids(Val space, List<Val> found, int depth) {
        ray.run.work(1, space.at());
        if (depth < DEEPEST && space.raw() instanceof Dict dict) {
            Optional.ofNullable(dict.get(GRID))
                    .ifPresentOrElse(
                            found::add,
                            () -> dict.entries.values().forEach(entry -> grids(entry.value(), found, depth + 1)));
        }
    }

    /** The search space as one trial gets it. */
    private Val sampled(Val space, int depth) {
        if (depth >= DEEPEST || !(space.raw() instanceof Dict dict)) {
            return space;
        }
        Dict one = ray.run.dict(dict.tag).putAll(dict);
        one.entries.replaceAll((key, entry) -> new Dict.Entry(sampled(entry.value(), depth + 1), entry.key()));
        return dict.get(GRID) != null ? Val.unknown("a value of the search", space.at()) : new Val(one, space.at());
    }
}
