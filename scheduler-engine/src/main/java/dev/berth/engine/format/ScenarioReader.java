package dev.berth.engine.format;

import static java.util.Objects.requireNonNullElse;

import dev.berth.engine.source.Dialect;
import dev.berth.engine.source.Documents;
import dev.berth.engine.source.InputException;
import dev.berth.engine.source.Location;
import dev.berth.engine.source.Refusals;
import dev.berth.engine.source.SourceText;
import dev.berth.engine.source.Spelling;
import dev.berth.engine.source.Value;
import dev.berth.engine.workload.Scenario;
import dev.berth.engine.workload.Workload;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.function.Function;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Reads any number of inputs, of any kind that Berth takes, as one scenario. The kind is told from the content. */
public final class ScenarioReader {
    public static final List<String> KEYS = List.of("version", "settings", "cluster", "workloads");
    public static final List<String> SETTINGS = List.of("serve_pack_scheduling", "autoscaler_sees_fallbacks");
    public static final int VERSION = 1;
    private static final List<String> KUBERAY_KINDS = List.of("RayCluster", "RayService", "RayJob", "RayCronJob");

    private final FileResolver files;
    private final ClusterMerger cluster;
    private final List<Workload> workloads = new ArrayList<>();
    private boolean packsServe;
    private boolean seesFallbacks;
    private boolean readAnything;

    private ScenarioReader(FileResolver files) {
        this.files = files;
        cluster = new ClusterMerger(files);
    }

    public static Scenario read(List<SourceText> sources, FileResolver files) {
        return read(sources, files, Optional::of);
    }

    /** Whether the inputs say what may be launched, as a manifest does. */
    public static boolean declaresNodeTypes(List<SourceText> sources, FileResolver files) {
        ScenarioReader reader = new ScenarioReader(files);
        reader.readAll(sources);
        return reader.cluster.hasConfiguration();
    }

    /** Reads with each workload changed, or left out, before drafts take the place of running work. */
    public static Scenario read(
            List<SourceText> sources, FileResolver files, Function<Workload, Optional<Workload>> adjust) {
        ScenarioReader reader = new ScenarioReader(files);
        try {
            reader.readAll(sources);
        } catch (InputException refused) {
            Refusals.all(
                    () -> {
                        throw refused;
                    },
                    reader.cluster::checkNodes);
        }
        if (!reader.readAnything) {
            throw new InputException(
                    Location.startOf(sources.isEmpty() ? "" : sources.get(0).name()),
                    "There is nothing to plan here: no scenario, RayCluster, RayService, RayJob, launcher file or Serve config.");
        }
        return WorkloadMerger.merge(
                new Scenario.Settings(reader.packsServe, reader.seesFallbacks),
                reader.cluster.merged(),
                reader.workloads.stream()
                        .flatMap(workload -> adjust.apply(workload).stream())
                        .toList());
    }

    private void readAll(List<SourceText> sources) {
        Refusals.each(sources, source -> Refusals.each(Documents.parse(source), this::document));
    }

    private void document(Value document) {
        if (!document.isMapping()) {
            throw document.refuse(
                    "Expected a scenario, a KubeRay manifest, a launcher file or a Serve config, each of which is a mapping."
                            + (document.isList() ? " A list of workloads goes under `workloads:`." : ""));
        }
        if (document.has("apiVersion") || (document.has("kind") && document.has("spec"))) {
            kubernetes(document.readBy(Dialect.GO));
            return;
        }
        readAnything = true;
        if (LauncherReader.reads(document)) {
            cluster.addConfiguration(LauncherReader.read(document.readBy(Dialect.PYTHON)));
        } else if (document.has("applications")) {
            workloads.addAll(ServeConfigReader.read(document.readBy(Dialect.PYTHON), files));
        } else {
            scenario(document);
        }
    }

    private void kubernetes(Value object) {
        String kind = object.require("kind").text();
        switch (kind) {
            case "RayCluster" -> clusterSpec(object.require("spec"), null);
            case "RayService" ->
                Refusals.all(
                        () -> clusterSpec(
                                object.require("spec").require("rayClusterConfig"),
                                suspension(object, object.require("spec"))),
                        () -> object.find("spec", "serveConfigV2")
                                .ifPresent(text -> Documents.parseEmbedded(text)
                                        .forEach(config -> workloads.addAll(
                                                ServeConfigReader.read(config.readBy(Dialect.GO), files)))));
            case "RayJob" -> job(object, object.require("spec"));
            case "RayCronJob" -> job(object, object.require("spec").require("jobTemplate"));
            default -> {
                if (kind.endsWith("List")) {
                    Refusals.each(object.itemsAt("items"), this::document);
                } else if (requireNonNullElse(object.textAt("apiVersion"), "").startsWith("ray.io/")
                        && Spelling.nearest(kind, KUBERAY_KINDS).isPresent()) {
                    object.require("kind").oneOf(KUBERAY_KINDS);
                }
            }
        }
    }

    private void job(Value object, Value spec) {
        readAnything = true;
        Refusals.all(
                () -> spec.find("rayClusterSpec").ifPresent(own -> clusterSpec(own, suspension(object, spec))),
                () -> KubeRayReader.job(object, spec).ifPresent(workloads::add));
    }

    /** The switch that keeps an owner from making its cluster. Kueue turns it off for the work of its queues. */
    private static @Nullable Value suspension(Value object, Value spec) {
        return object.has("metadata", "labels", "kueue.x-k8s.io/queue-name")
                ? null
                : Stream.of(object.require("spec"), spec)
                        .filter(each -> each.flagAt("suspend"))
                        .findFirst()
                        .map(each -> each.require("suspend"))
                        .orElse(null);
    }

    private void clusterSpec(Value spec, @Nullable Value suspendedBy) {
        readAnything = true;
        cluster.addConfiguration(KubeRayReader.read(spec, suspendedBy));
        packsServe |= KubeRayReader.packsServe(spec);
    }

    private void scenario(Value document) {
        Value version = document.get("version");
        if (version != null && version.number() != VERSION) {
            throw version.refuse(
                    "This scenario has version " + version.text() + "; this Berth reads version " + VERSION + ".");
        }
        Refusals.all(
                () -> document.allowOnly(KEYS),
                () -> document.find("settings").ifPresent(settings -> {
                    settings.allowOnly(SETTINGS);
                    packsServe |= settings.flagAt("serve_pack_scheduling");
                    seesFallbacks |= settings.flagAt("autoscaler_sees_fallbacks");
                }),
                () -> document.find("cluster").ifPresent(cluster::addScenarioCluster),
                () -> workloads.addAll(Refusals.map(document.itemsAt("workloads"), WorkloadReader::read)));
    }
}
