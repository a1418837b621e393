package dev.berth.engine.format;

import dev.berth.engine.cluster.Resources;
import dev.berth.engine.label.Selector;
import dev.berth.engine.source.Limits;
import dev.berth.engine.source.Value;
import dev.berth.engine.source.Words;
import dev.berth.engine.tpu.Generation;
import dev.berth.engine.tpu.SliceShape;
import dev.berth.engine.workload.Strategy;
import dev.berth.engine.workload.Train;
import java.util.Arrays;
import java.util.List;
import java.util.Locale;
import org.jspecify.annotations.Nullable;

/** Reads a Train {@code ScalingConfig}. */
final class TrainReader {
    static final List<String> KEYS = List.of(
            "num_workers",
            "use_gpu",
            "use_tpu",
            "resources_per_worker",
            "label_selector",
            "bundle_label_selector",
            "topology",
            "accelerator_type",
            "placement_strategy");

    private TrainReader() {}

    static Train read(Value config) {
        int workers = config.wholeAt("num_workers", 0, Limits.BUNDLES, 1);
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
        List<Selector> selectors = selectors(config, workers);
        Train train = new Train(
                workers,
                useGpu,
                useTpu,
                asked,
                selectors,
                RequestReader.strategy(config.get("placement_strategy"), Strategy.PACK),
                config.textAt("accelerator_type"),
                useTpu ? slice(config, workers, selectors) : null);
        check(config, train);
        return train;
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

    private static @Nullable SliceShape slice(Value config, int workers, List<Selector> selectors) {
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
                topology);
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
