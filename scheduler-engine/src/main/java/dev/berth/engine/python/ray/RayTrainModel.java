package dev.berth.engine.python.ray;

import static dev.berth.engine.wording.Words.code;
import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;

import dev.berth.engine.cluster.Resources;
import dev.berth.engine.collect.Lists;
import dev.berth.engine.format.kind.SchemaKey;
import dev.berth.engine.format.kind.WorkloadKinds;
import dev.berth.engine.input.InputLimits;
import dev.berth.engine.python.interpreter.PyFunction;
import dev.berth.engine.python.request.RayRequest;
import dev.berth.engine.python.request.RequestToWorkloadConverter;
import dev.berth.engine.python.syntax.PyValueLocation;
import dev.berth.engine.python.syntax.SyntaxNode;
import dev.berth.engine.python.value.CallArguments;
import dev.berth.engine.python.value.PyDict;
import dev.berth.engine.python.value.PyInt;
import dev.berth.engine.python.value.PyObject;
import dev.berth.engine.python.value.PyUnknown;
import dev.berth.engine.python.value.TracedValue;
import dev.berth.engine.release.RayFeature;
import dev.berth.engine.workload.TrainRun;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Models Ray Train's trainers and config classes, in both versions of Train. */
final class RayTrainModel {
    private static final List<String> SCALING =
            SchemaKey.names(WorkloadKinds.named("train").keys());
    static final String LOOP_CONFIG = "train_loop_config";
    private static final String TRAINER_RESOURCES = "trainer_resources";

    /**
     * Ray 2.10, as a release number. From that release on, Train v1's trainer shares the first worker's bundle; before
     * it, the trainer has a bundle of its own.
     */
    private static final int TRAINER_SHARES_BUNDLE_FROM = 2010;

    private static final String OLD_SCALING = "ray.air.ScalingConfig";

    /**
     * Matches the trainer classes that resolve to Train v1 or v2 according to {@code RAY_TRAIN_V2_ENABLED}, and those
     * under {@code ray.train.v2}. Trainers in other modules exist in only one version.
     */
    private static final Pattern TRAINERS =
            Pattern.compile("ray\\.train\\.(v2\\.[\\w.]+|torch|tensorflow|xgboost|lightgbm|horovod)\\.\\w+Trainer");

    /**
     * Matches the names of the {@code TorchTrainer} subclasses that bring their own training loop, such as
     * {@code LightningTrainer}. They were removed in Ray 2.8.
     */
    private static final Pattern TRAINERS_WITH_LOOP =
            Pattern.compile("ray\\.train\\.[\\w.]+\\.(Transformers|HuggingFace|Accelerate|Lightning)Trainer");

    /** Matches the functions that raise {@code DeprecationWarning} under Train v2. */
    private static final Pattern ONLY_V1_FUNCTIONS = Pattern.compile(
            "ray\\.train\\.(torch\\.(accelerate|backward|prepare_optimizer)|.*\\.(HorovodTrainer|\\w+Trainer\\.(can_restore|get_model)))");

    /** A trainer's arguments that only Train v1 takes. */
    private static final List<String> ONLY_IN_V1 =
            List.of("resume_from_checkpoint", "metadata", "label_column", "params", "num_boost_round");

    /** The arguments of a {@code ScalingConfig} that only Train v2 takes. */
    private static final List<String> ONLY_IN_V2 = List.of("use_tpu", "topology", "label_selector");

    /** The arguments of Train's run, checkpoint and failure configs that Train v2 refuses, because they belong to Tune. */
    private static final List<String> TUNE_SETTINGS = List.of(
            "stop",
            "verbose",
            "sync_config",
            "progress_reporter",
            "log_to_file",
            "checkpoint_frequency",
            "checkpoint_at_end",
            "fail_fast");

    private static final List<String> TRAINER_ARGUMENTS = Stream.concat(
                    Stream.of("train_loop_per_worker", "scaling_config", "datasets"), ONLY_IN_V1.stream())
            .toList();

    private final RayApiModel ray;

    RayTrainModel(RayApiModel ray) {
        this.ray = ray;
    }

    /** A Ray Train trainer or a Tune {@code Tuner}, which requests no resources until its {@code fit()} is called. */
    record Fittable(RayApiModel ray, String type, PyObject.Builtin fit) implements PyObject {
        @Override
        public TracedValue attribute(String name, SyntaxNode at) {
            return name.equals("fit") ? new TracedValue(fit, at) : ray.unmodelled.member(type, name, at);
        }

        @Override
        public void reachesUnreadCode(PyUnknown why, boolean mayChange) {
            ray.unmodelled.lose("fit");
            if (mayChange) {
                ray.gap(why.at(), "it hands a " + code(type) + " to code that Berth has not read, which may fit it");
            }
        }
    }

    void checkExistsInVersion(String function, String name, CallArguments call) {
        if (version() == TrainVersion.V2 && ONLY_V1_FUNCTIONS.matcher(function).matches()) {
            ray.unmodelled.reportFailingCall(
                    code(name),
                    call.at(),
                    "Train v2 refuses " + code(name) + ". Remove the call, or set " + TrainVersion.VARIABLE + "=0");
        }
    }

    @Nullable
    TracedValue call(String function, String name, CallArguments call) {
        checkExistsInVersion(function, name, call);
        boolean bringsLoop = TRAINERS_WITH_LOOP.matcher(function).matches();
        if (bringsLoop) {
            ray.unmodelled.checkNotRemoved(name, 2007, call.at());
        }
        if (bringsLoop || TRAINERS.matcher(function).matches()) {
            PyDict given = call.named("train_loop_per_worker");
            checkTrainer(function, given, bringsLoop, call.at());
            return call.result(new Fittable(
                    ray,
                    function,
                    fit -> train(
                            name,
                            new PyDict().putAll(given).putAll(fit.keywords().pick(List.of(LOOP_CONFIG))),
                            call.at())));
        }
        return switch (name) {
            case "ScalingConfig" -> scalingConfig(function, call);
            case "RunConfig", "CheckpointConfig", "FailureConfig" -> {
                ray.interpreter.unread.call(function, call);
                boolean isOfTrain = function.startsWith("ray.train.");
                if (isOfTrain && version() == TrainVersion.V2) {
                    Lists.first(TUNE_SETTINGS, key -> call.keywords().get(key) != null)
                            .ifPresent(key -> refuseInV2(
                                    call.at(),
                                    code(key) + " in " + code(function),
                                    "Remove it, import the class from `ray.tune` for a `Tuner`"));
                }
                yield ray.newConfigObject(isOfTrain ? "ray.train." + name : name, call.keywords(), call);
            }
            default -> null;
        };
    }

    TrainVersion version() {
        return TrainVersion.of(ray.interpreter.environment, ray.rules);
    }

    void refuseInV2(PyValueLocation at, String what, String instead) {
        String refusal = "Train v2 refuses " + what + ". " + instead + ", or set " + TrainVersion.VARIABLE + "=0. ";
        if (ray.releaseIsAssumed && ray.interpreter.environment.get(TrainVersion.VARIABLE) == null) {
            ray.unmodelled.reportFailingCall(
                    what,
                    at,
                    refusal
                            + "Before 2.51, Train v1 is the default, and the cluster's files name no release: give it with `--ray-version`, or as `ray_version` in berth.yaml");
        } else if (ray.rules.predatesKnown()) {
            ray.unmodelled.reportFailingCall(
                    what,
                    at,
                    refusal + "That holds for recent releases; Berth does not know the Train v2 of " + ray.rules);
        } else {
            ray.refuse(at, refusal + "This plan is for " + ray.rules + "; before 2.51, Train v1 is the default.");
        }
    }

    private TracedValue scalingConfig(String function, CallArguments call) {
        PyDict given = call.named();
        boolean isOldClass = function.startsWith("ray.air.");
        ray.unmodelled.checkArguments(
                given,
                Stream.concat(SCALING.stream(), Stream.of(TRAINER_RESOURCES)).toList());
        TracedValue ofTrainer = given.given(TRAINER_RESOURCES);
        if (version() == TrainVersion.V2 && !isOldClass && ofTrainer != null && ofTrainer.doubt() == null) {
            refuseInV2(
                    requireNonNull(given.entries.get(TRAINER_RESOURCES)).key(), code(TRAINER_RESOURCES), "Remove it");
        }
        // Reject v2-only ScalingConfig arguments under Train v1. On a Ray release too old to have them, Berth's
        // `ray-version` rule reports them instead.
        if (version() == TrainVersion.V1 && ray.rules.has(RayFeature.TRAIN_V2) && !function.contains(".v2.")) {
            Lists.first(ONLY_IN_V2, key -> given.get(key) != null)
                    .ifPresent(key -> ray.refuse(
                            requireNonNull(given.entries.get(key)).key(),
                            "Train v1, which " + TrainVersion.VARIABLE + " selects, refuses " + code(key) + "."));
        }
        return ray.newConfigObject(isOldClass ? OLD_SCALING : "ScalingConfig", given, call);
    }

    /**
     * Reports trainer arguments that Ray Train v2 rejects, mirroring the constructor in
     * {@code train/v2/api/data_parallel_trainer.py}. Also warns of arguments that Berth does not model, and if the
     * Train version is unknown or does not match the trainer class.
     */
    private void checkTrainer(String function, PyDict given, boolean existsOnlyInV1, SyntaxNode at) {
        ray.unmodelled.checkArguments(given, TRAINER_ARGUMENTS, "ray.train.Trainer");
        if (version() == TrainVersion.UNKNOWN) {
            ray.gap(
                    at,
                    "the version of Train depends on " + code(TrainVersion.VARIABLE)
                            + ", which is unknown or set after Train is imported");
        } else if (version() == TrainVersion.V1 && function.contains(".v2.")) {
            ray.gap(at, "it uses a trainer from `ray.train.v2` without " + code(TrainVersion.VARIABLE + "=1"));
        } else if (version() == TrainVersion.V2 && !existsOnlyInV1) {
            for (String key : ONLY_IN_V1) {
                TracedValue value = given.given(key);
                if (value != null && value.doubt() == null) {
                    refuseInV2(
                            requireNonNull(given.entries.get(key)).key(),
                            code(key),
                            "Remove the argument and handle it in the training function");
                }
            }
            TracedValue scaling = given.given("scaling_config");
            if (scaling != null && scaling.value() instanceof PyDict config && config.className.equals(OLD_SCALING)) {
                refuseInV2(scaling.at(), code(OLD_SCALING), "Import it from `ray.train`");
            }
        }
    }

    /**
     * Records the Ray request for a Train v1 run's workers. The first bundle also holds the trainer's own resources:
     * {@code trainer_resources}, or else one CPU. Mirrors {@code as_placement_group_factory} in
     * {@code python/ray/air/config.py}.
     */
    private void askForV1(String name, PyDict scaling, @Nullable TracedValue ofTrainer, SyntaxNode at) {
        // Before Ray 2.10, xgboost_ray or lightgbm_ray made these trainers' group, with an empty first bundle.
        boolean hasNoDefaultCpu =
                ray.rules.number() < TRAINER_SHARES_BUNDLE_FROM && name.matches("(XGBoost|LightGBM)Trainer");
        PyDict trainer = ofTrainer == null
                ? new PyDict().put(Resources.CPU, TracedValue.of(hasNoDefaultCpu ? 0L : 1L, at.fixed()))
                : RayApiModel.entries(ofTrainer);
        List<TracedValue> amounts = Lists.map(trainer.entries.values(), PyDict.Entry::value);
        boolean isKnown = trainer.keyDoubt() == null && amounts.stream().allMatch(amount -> amount.number() != null);
        boolean usesV2 = ONLY_IN_V2.stream().anyMatch(key -> scaling.get(key) != null);
        if (usesV2 || (isKnown && amounts.stream().allMatch(amount -> Boolean.FALSE.equals(amount.truth())))) {
            ray.ask("train", name, scaling, at);
            return;
        }
        TrainRun run = RequestToWorkloadConverter.known(new RayRequest("train", name, scaling, at), ray.rules)
                .map(each -> (TrainRun) each.spec())
                .orElse(null);
        if (run == null || !isKnown || run.maxWorkers() != null) {
            ray.ask(
                    "train",
                    name,
                    scaling.put(
                            TRAINER_RESOURCES,
                            TracedValue.unknown("what Train v1 adds to the first worker's bundle", at)),
                    at);
            return;
        }
        boolean sharesFirstBundle = ray.rules.number() >= TRAINER_SHARES_BUNDLE_FROM;
        Resources first = sharesFirstBundle ? run.workerBundle() : Resources.NONE;
        for (Map.Entry<Object, PyDict.Entry> entry : trainer.entries.entrySet()) {
            first = first.plus(Resources.of(
                    entry.getKey().toString(),
                    requireNonNull(entry.getValue().value().number())));
        }
        List<TracedValue> bundles = new ArrayList<>(List.of(asDict(first, at)));
        bundles.addAll(Collections.nCopies(
                Math.max(0, run.workers() - (sharesFirstBundle ? 1 : 0)), asDict(run.workerBundle(), at)));
        PyDict group = new PyDict()
                .put("bundles", TracedValue.list(bundles, at.fixed()))
                .put("strategy", TracedValue.of(run.strategy().name(), at.fixed()));
        ray.ask("placement_group", name, group, at);
    }

    private static TracedValue asDict(Resources resources, SyntaxNode at) {
        PyDict dict = new PyDict();
        resources.positive().amounts().forEach((name, amount) -> dict.put(name, TracedValue.of(amount, at.fixed())));
        return new TracedValue(dict, at.fixed());
    }

    private TracedValue train(String name, PyDict given, SyntaxNode at) {
        TracedValue config = given.given("scaling_config");
        PyDict scaling =
                config == null ? new PyDict() : RayApiModel.entries(config).pick(SCALING);
        scaling.open = config == null ? given.open : scaling.open;

        long start = ray.requests();
        SyntaxNode where = config != null && config.at() instanceof SyntaxNode written ? written : at;
        if (version() == TrainVersion.V1) {
            askForV1(
                    name,
                    scaling,
                    config == null ? null : RayApiModel.entries(config).given(TRAINER_RESOURCES),
                    where);
        } else {
            ray.ask("train", name, scaling, where);
        }
        Optional.ofNullable(given.given("datasets")).ifPresent(ray.datasets::stream);
        TracedValue loop = given.given("train_loop_per_worker");
        TracedValue settings = given.given(LOOP_CONFIG);
        int workers = scaling.get("num_workers") != null
                        && requireNonNull(scaling.get("num_workers")).value() instanceof PyInt count
                ? (int) Math.max(1, Math.min(InputLimits.UNITS, count.number()))
                : 1;
        if (loop != null) {
            // Train passes `train_loop_config` only if the training function has a required positional parameter (see
            // `construct_train_func` in Ray).
            CallArguments arguments = Boolean.FALSE.equals(PyFunction.needsPositionalArgument(loop))
                    ? CallArguments.of(at)
                    : CallArguments.of(at, requireNonNullElse(settings, new TracedValue(ray.interpreter.dict(""), at)));
            ray.inNewProcess(null, false, workers, at, () -> ray.callWithWhatItTakes(loop, arguments));
        }
        ray.requests.endSince(start);
        return TracedValue.unknown("the result of training", at);
    }
}
