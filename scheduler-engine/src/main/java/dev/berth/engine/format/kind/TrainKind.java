package dev.berth.engine.format.kind;

import dev.berth.engine.cluster.Resources;
import dev.berth.engine.finding.Finding;
import dev.berth.engine.finding.Rule;
import dev.berth.engine.format.tree.Fields;
import dev.berth.engine.format.tree.Value;
import dev.berth.engine.label.Selector;
import dev.berth.engine.source.Change;
import dev.berth.engine.source.Field;
import dev.berth.engine.source.Limits;
import dev.berth.engine.source.Words;
import dev.berth.engine.tpu.Generation;
import dev.berth.engine.tpu.RayRules;
import dev.berth.engine.tpu.SliceShape;
import dev.berth.engine.workload.Strategy;
import dev.berth.engine.workload.Train;
import java.util.Arrays;
import java.util.EnumMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/** A Train {@code ScalingConfig}. */
final class TrainKind extends Kind<Train> {
    private static final String PER_WORKER = "resources_per_worker";
    private static final String OLD_SELECTOR = "bundle_label_selector";

    TrainKind() {
        super(
                "train",
                Train.class,
                List.of(
                        Key.whole("num_workers", 0)
                                .shaped(one -> Key.oneOf(one, Key.listOf(one)))
                                .as(Field.COUNT)
                                .titled("Workers"),
                        Key.of("elastic_resize_monitor_interval_s", Key.AMOUNT),
                        Key.of("use_gpu", Key.FLAG).titled("Use GPU"),
                        Key.of("use_tpu", Key.FLAG).titled("Use TPU"),
                        Key.of(PER_WORKER, Key.RESOURCES).as(Field.RESOURCES),
                        Key.of("label_selector", Key.oneOf(Key.SELECTOR, Key.SELECTORS)),
                        Key.of(OLD_SELECTOR, Key.oneOf(Key.SELECTOR, Key.SELECTORS)),
                        Key.of("topology", Key.TOPOLOGY),
                        Key.of("accelerator_type", Key.TEXT),
                        RequestReader.strategyKey("placement_strategy").titled("Strategy")));
    }

    @Override
    Train spec(Value config, RayRules rules) {
        Map<Field, List<String>> paths = new EnumMap<>(paths());
        paths.put(Field.BUNDLE_LABEL_SELECTOR, List.of(config.has(OLD_SELECTOR) ? OLD_SELECTOR : "label_selector"));
        config.spelled(paths);
        List<Value> range = config.find("num_workers")
                .filter(Value::isList)
                .map(TrainKind::bounds)
                .orElse(List.of());
        int workers = range.isEmpty()
                ? config.wholeAt("num_workers", 0, Limits.BUNDLES, 1)
                : (int) range.get(0).whole(1, Limits.BUNDLES);
        int most = range.isEmpty() ? workers : (int) range.get(1).whole(workers, Limits.BUNDLES);
        boolean useGpu = config.flagAt("use_gpu");
        boolean useTpu = config.flagAt("use_tpu");
        if (useGpu && useTpu) {
            throw config.require("use_tpu").refuse("Ray refuses `use_gpu` together with `use_tpu`.");
        }
        Value perWorker = config.get("resources_per_worker");
        Resources asked = perWorker == null ? null : RequestReader.resources(perWorker);
        if (perWorker != null && asked != null) {
            checkSwitch(
                    perWorker,
                    Resources.GPU,
                    useGpu,
                    asked.names(Resources.GPU) ? asked.get(Resources.GPU) > 0 : useGpu);
            checkSwitch(perWorker, Resources.TPU, useTpu, asked.get(Resources.TPU) > 0);
        }
        List<Selector> selectors = selectors(config, most);
        SliceShape slice = useTpu ? slice(config, most, selectors, rules) : null;
        Train train = new Train(
                workers,
                useGpu,
                useTpu,
                asked,
                selectors,
                RequestReader.strategy(config.get("placement_strategy"), Strategy.PACK),
                config.textAt("accelerator_type"),
                slice,
                slice == null ? 0 : rules.chipsPerHost(slice),
                range.isEmpty() ? null : most);
        check(config, train);
        check(config, train.sized(most));
        return train;
    }

    private static List<Value> bounds(Value range) {
        if (range.items().size() != 2) {
            throw range.mustBe("a number, or [min, max]");
        }
        return range.items();
    }

    @Override
    List<Finding> remarks(Value config, RayRules rules) {
        return config.find(OLD_SELECTOR).stream()
                .map(at -> Rule.NOT_IN_RAY
                        .error(
                                at,
                                rules
                                        + "'s ScalingConfig refuses `bundle_label_selector`, the older name. Call it `label_selector`.")
                        .curedBy("Rename it to label_selector", new Change.Rename(at, "label_selector")))
                .toList();
    }

    @Override
    Fields write(Train train) {
        List<Map<String, String>> selectors =
                train.selectors().stream().map(Selector::toMap).toList();
        SliceShape slice = train.slice();
        return new Fields()
                .put(
                        "num_workers",
                        train.mostWorkers() == null
                                ? (Object) train.workers()
                                : List.of(train.workers(), train.mostWorkers()))
                .putIf(train.useGpu(), "use_gpu", true)
                .putIf(train.useTpu(), "use_tpu", true)
                .put(PER_WORKER, Arguments.amounts(train.perWorker()))
                .putSome("label_selector", selectors.size() == 1 ? selectors.get(0) : selectors)
                .put("topology", slice == null ? null : slice.topology().toString())
                .put("accelerator_type", train.acceleratorType())
                .putIf(
                        train.strategy() != Strategy.PACK,
                        "placement_strategy",
                        train.strategy().name());
    }

    @Override
    String python(String name, Train train, PythonWriter python) {
        // Ray takes the range as a tuple alone.
        return python.assign(name, "ray.train", "ScalingConfig", write(train))
                .replaceFirst("num_workers=\\[(\\d+, \\d+)]", "num_workers=($1)");
    }

    /** Train refuses GPUs or TPUs among a worker's resources without the switch, and more or fewer selectors than workers. */
    @Override
    public void complete(Map<String, Object> before, Map<String, Object> after) {
        for (String key : List.of("label_selector", OLD_SELECTOR)) {
            if (after.get(key) instanceof List<?> each
                    && !each.equals(before.get(key))
                    && !(after.get("num_workers") instanceof List)) {
                after.put("num_workers", each.size());
            }
        }
        for (String device : List.of(Resources.GPU, Resources.TPU)) {
            Predicate<Map<String, Object>> asks =
                    config -> config.get(PER_WORKER) instanceof Map<?, ?> own && own.containsKey(device);
            if (asks.test(before) != asks.test(after)) {
                after.compute("use_" + device.toLowerCase(Locale.ROOT), (key, old) -> asks.test(after) ? true : null);
            }
        }
    }

    private static void checkSwitch(Value perWorker, String resource, boolean switchedOn, boolean asked) {
        String flag = "`use_" + resource.toLowerCase(Locale.ROOT) + "`";
        if (asked != switchedOn) {
            throw perWorker
                    .nearest(resource)
                    .refuse(
                            asked
                                    ? "`resources_per_worker` asks for " + resource + ", which Ray refuses without "
                                            + flag + "."
                                    : flag + " is set, so `resources_per_worker` must ask for some " + resource + ".");
        }
    }

    private static List<Selector> selectors(Value config, int workers) {
        if (config.has("label_selector") && config.has("bundle_label_selector")) {
            throw config.require("bundle_label_selector")
                    .refuse("`bundle_label_selector` is the older name of `label_selector`. Keep one.");
        }
        Value given = config.find("label_selector").orElse(config.get("bundle_label_selector"));
        if (given == null) {
            return List.of();
        }
        if (!given.isList()) {
            return List.of(LabelReader.selector(given));
        }
        if (given.items().size() != workers) {
            throw given.refuse(
                    "`" + given.key() + "` has " + Words.count(given.items().size(), "selector") + " for "
                            + Words.count(workers, "worker") + ". Give one for each, or a single mapping for all.");
        }
        return given.items().stream().map(LabelReader::selector).toList();
    }

    private static @Nullable SliceShape slice(Value config, int workers, List<Selector> selectors, RayRules rules) {
        if (workers > 1 && (selectors.size() > 1 || selectors.stream().anyMatch(selector -> !selector.isEmpty()))) {
            throw config.nearest("label_selector")
                    .refuse(
                            "Ray refuses a selector for several TPU workers: it pins them to the slice that it reserves.");
        }
        Value topology = config.get("topology");
        Value type = config.get("accelerator_type");
        if (topology == null || type == null) {
            if (workers > 1) {
                throw config.require("use_tpu").refuse("Several TPU workers need `topology` and `accelerator_type`.");
            }
            return null;
        }
        List<String> known = Arrays.stream(Generation.values())
                .map(Generation::acceleratorType)
                .toList();
        return RequestReader.reservable(
                Generation.ofAcceleratorType(type.text())
                        .orElseThrow(() -> type.mustBe("one of " + String.join(", ", known))),
                topology,
                rules);
    }

    private static void check(Value config, Train train) {
        Value at = config.nearest("resources_per_worker");
        Resources bundle = train.workerBundle();
        if (bundle.isEmpty() && train.workers() > 0) {
            throw at.refuse("Ray refuses workers that ask for no resources.");
        }
        SliceShape slice = train.slice();
        if (slice != null) {
            RequestReader.checkDividesSlice(at, slice, bundle.get(Resources.TPU));
            int perSlice = (int) (slice.topology().chips() / bundle.get(Resources.TPU));
            if (train.workers() % perSlice != 0) {
                throw config.nearest("num_workers")
                        .refuse("`num_workers` is " + train.workers() + ", which does not fill whole slices: a " + slice
                                + " slice takes " + perSlice + " workers of "
                                + Resources.describe(Resources.TPU, bundle.get(Resources.TPU)) + ".");
            }
        }
        bundle.amounts().forEach((name, amount) -> RequestReader.checkActorAmount(at.nearest(name), name, amount));
    }
}
