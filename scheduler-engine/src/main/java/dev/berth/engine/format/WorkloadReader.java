package dev.berth.engine.format;

import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;

import dev.berth.engine.cluster.Resources;
import dev.berth.engine.cluster.Unknowns;
import dev.berth.engine.label.Clause;
import dev.berth.engine.label.Labels;
import dev.berth.engine.label.Selector;
import dev.berth.engine.source.Limits;
import dev.berth.engine.source.Refusals;
import dev.berth.engine.source.Value;
import dev.berth.engine.source.Words;
import dev.berth.engine.tpu.Generation;
import dev.berth.engine.workload.ActorOptions;
import dev.berth.engine.workload.Demand;
import dev.berth.engine.workload.Job;
import dev.berth.engine.workload.PlacementGroup;
import dev.berth.engine.workload.Remote;
import dev.berth.engine.workload.ResourceRequest;
import dev.berth.engine.workload.SliceReservation;
import dev.berth.engine.workload.Spec;
import dev.berth.engine.workload.Strategy;
import dev.berth.engine.workload.Workload;
import java.util.ArrayList;
import java.util.Collections;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Reads an item of a scenario's {@code workloads}. */
public final class WorkloadReader {
    private static final List<String> COMMON_KEYS = List.of("name", "kind", "running_on", "ignore", "unknown");
    private static final Map<String, List<String>> KEYS = new LinkedHashMap<>();

    static {
        allow("task", RequestReader.ACTOR_KEYS, "count", "scheduling_strategy");
        allow("actor", RequestReader.ACTOR_KEYS, "count", "scheduling_strategy");
        allow("placement_group", List.of("bundles", "strategy", "bundle_label_selector", "fallback_strategy"));
        allow("request_resources", List.of("num_cpus", "bundles", "bundle_label_selectors"));
        allow("serve_deployment", ServeReader.KEYS, "application", "deployment");
        allow("train", TrainReader.KEYS);
        allow(
                "tpu_slice",
                List.of("topology", "accelerator_version", "num_slices", "resources_per_bundle", "strategy"));
        allow(
                "job",
                List.of(
                        "entrypoint",
                        "entrypoint_label_selector",
                        "entrypoint_num_cpus",
                        "entrypoint_num_gpus",
                        "entrypoint_memory",
                        "entrypoint_resources"));
    }

    private WorkloadReader() {}

    private static void allow(String kind, List<String> keys, String... more) {
        KEYS.put(
                kind,
                Stream.of(COMMON_KEYS, keys, List.of(more))
                        .flatMap(List::stream)
                        .toList());
    }

    /** The keys that each kind of workload takes. */
    public static Map<String, List<String>> keysByKind() {
        return Collections.unmodifiableMap(KEYS);
    }

    public static Workload read(Value item) {
        String name = item.require("name").text();
        String kind = item.require("kind").oneOf(List.copyOf(KEYS.keySet()));
        List<Spec> specs = new ArrayList<>();
        Refusals.all(() -> item.allowOnly(requireNonNull(KEYS.get(kind))), () -> specs.add(spec(item, kind, name)));
        return workload(item, name, specs.get(0));
    }

    private static Spec spec(Value item, String kind, String name) {
        return switch (kind) {
            case "placement_group" ->
                new PlacementGroup(RequestReader.withFallbacks(
                        item.require("bundles"),
                        item.get("bundle_label_selector"),
                        RequestReader.strategy(item.get("strategy"), Strategy.PACK),
                        false,
                        item.itemsAt("fallback_strategy")));
            case "request_resources" -> resourceRequest(item);
            case "serve_deployment" ->
                ServeReader.deployment(
                        item, item.textAt("application"), requireNonNullElse(item.textAt("deployment"), name), false);
            case "train" -> TrainReader.read(item);
            case "tpu_slice" -> slice(item);
            case "job" -> job(item);
            default -> remote(item, kind.equals("actor"));
        };
    }

    private static Workload workload(Value item, String name, Spec spec) {
        Demand demand = spec.expand();
        Unknowns code = new Unknowns(spec instanceof Job && !item.has("running_on") ? Set.of(Unknowns.CODE) : Set.of());
        Set<String> ignore =
                item.itemsAt("ignore").stream().map(Value::text).collect(Collectors.toCollection(LinkedHashSet::new));
        return new Workload(
                name,
                spec,
                demand,
                runningOn(item, demand),
                item.has("running_on"),
                null,
                ignore,
                RequestReader.unknowns(item, List.of()).and(code),
                item);
    }

    private static List<@Nullable String> runningOn(Value item, Demand demand) {
        Value list = item.get("running_on");
        List<@Nullable String> nodes = new ArrayList<>();
        if (list == null) {
            return nodes;
        }
        list.items().forEach(node -> nodes.add(node.isNull() ? null : node.text()));
        if (nodes.size() != demand.units()) {
            throw list.refuse("`running_on` has " + nodes.size() + " entries for " + Words.count(demand.units(), "unit")
                    + ". Give each its node, or null.");
        }
        return nodes;
    }

    private static Remote remote(Value item, boolean actor) {
        Value strategy = item.get("scheduling_strategy");
        boolean spread = strategy != null
                && !strategy.isMapping()
                && strategy.oneOf(List.of("DEFAULT", "SPREAD")).equals("SPREAD");
        return new Remote(
                actor,
                item.wholeAt("count", 0, Limits.UNITS, 1),
                RequestReader.actorOptions(item),
                spread,
                strategy != null && strategy.isMapping() ? oldStrategy(strategy) : null);
    }

    private static Remote.OldStrategy oldStrategy(Value strategy) {
        strategy.allowOnly(List.of("node_affinity", "node_label"));
        if (strategy.entries().size() != 1) {
            throw strategy.refuse("`scheduling_strategy` takes one of `node_affinity` and `node_label`.");
        }
        Value given = strategy.entries().get(0);
        if (given.key().equals("node_label")) {
            given.allowOnly(List.of("hard", "soft"));
            Remote.OldStrategy labels = new Remote.OldStrategy(
                    given.key(), LabelReader.selector(given.get("hard")), LabelReader.selector(given.get("soft")));
            if (labels.hard().isEmpty() && labels.soft().isEmpty()) {
                throw given.refuse("Ray refuses `node_label` with neither `hard` nor `soft`.");
            }
            return labels;
        }
        given.allowOnly(List.of("node_id", "soft"));
        Value id = given.require("node_id");
        Selector pinned = new Selector(List.of(new Clause(Labels.NODE_ID, id.text(), id)));
        return given.flagAt("soft")
                ? new Remote.OldStrategy(given.key(), Selector.ANY, pinned)
                : new Remote.OldStrategy(given.key(), pinned, Selector.ANY);
    }

    private static ResourceRequest resourceRequest(Value item) {
        Value bundles = item.get("bundles");
        Value selectors = item.get("bundle_label_selectors");
        if (bundles == null && selectors != null) {
            throw selectors.refuse("Ray refuses `bundle_label_selectors` without `bundles`.");
        }
        item.itemsAt("bundles").forEach(bundle -> bundle.entries().forEach(amount -> amount.whole(0, Long.MAX_VALUE)));
        return new ResourceRequest(
                item.wholeAt("num_cpus", 0, Limits.UNITS, 0),
                bundles == null ? List.of() : RequestReader.bundles(bundles, selectors, false));
    }

    private static SliceReservation slice(Value item) {
        Value version = item.require("accelerator_version");
        Generation generation = Generation.ofVersion(version.text())
                .orElseThrow(() ->
                        version.mustBe("one of " + String.join(", ", Generation.versions()) + " (v5litepod is v5e)"));
        Value perBundle = item.get("resources_per_bundle");
        SliceReservation slice = new SliceReservation(
                RequestReader.reservable(generation, item.require("topology")),
                item.wholeAt("num_slices", 1, Limits.BUNDLES, 1),
                perBundle == null ? null : RequestReader.resources(perBundle),
                RequestReader.strategy(item.get("strategy"), Strategy.SPREAD));
        RequestReader.checkDividesSlice(
                item.nearest("resources_per_bundle", Resources.TPU),
                slice.shape(),
                slice.expand().bundle().get(Resources.TPU));
        if (slice.expand().units() > Limits.BUNDLES) {
            throw item.nearest("num_slices")
                    .refuse("This makes " + slice.expand().units() + " bundles; Berth takes at most " + Limits.BUNDLES
                            + " in a group.");
        }
        return slice;
    }

    private static Job job(Value item) {
        Value custom = item.get("entrypoint_resources");
        RequestReader.refuseBuiltIns(custom, "entrypoint_");
        item.entriesAt("entrypoint_resources")
                .forEach(entry -> RequestReader.checkActorAmount(entry, entry.key(), entry.amount()));
        return new Job(
                requireNonNullElse(item.textAt("entrypoint"), ""),
                new ActorOptions(
                        RequestReader.actorAmount(item, "entrypoint_num_cpus", Resources.CPU),
                        RequestReader.actorAmount(item, "entrypoint_num_gpus", Resources.GPU),
                        RequestReader.actorAmount(item, "entrypoint_memory", Resources.MEMORY),
                        null,
                        custom == null ? null : RequestReader.resources(custom),
                        LabelReader.selector(item.get("entrypoint_label_selector")),
                        List.of()));
    }
}
