package dev.berth.engine.format;

import static java.util.Objects.requireNonNullElse;

import dev.berth.engine.source.Documents;
import dev.berth.engine.source.InputException;
import dev.berth.engine.source.Location;
import dev.berth.engine.source.SourceText;
import dev.berth.engine.source.Spelling;
import dev.berth.engine.source.Value;
import dev.berth.engine.workload.Scenario;
import dev.berth.engine.workload.Workload;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.function.Function;

/** Reads any number of inputs, of any kind that Berth takes, as one scenario. The kind is told from the content. */
public final class ScenarioReader {
    public static final List<String> KEYS = List.of("version", "settings", "cluster", "workloads");
    public static final List<String> SETTINGS = List.of("serve_pack_scheduling", "autoscaler_sees_fallbacks");
    public static final int VERSION = 1;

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
        sources.forEach(source -> Documents.parse(source).forEach(reader::document));
        return reader.cluster.hasConfiguration();
    }

    /** Reads with each workload changed, or left out, before drafts take the place of running work. */
    public static Scenario read(
            List<SourceText> sources, FileResolver files, Function<Workload, Optional<Workload>> adjust) {
        ScenarioReader reader = new ScenarioReader(files);
        sources.forEach(source -> Documents.parse(source).forEach(reader::document));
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

    private void document(Value document) {
        if (!document.isMapping()) {
            throw document.refuse(
                    "Expected a scenario, a KubeRay manifest, a launcher file or a Serve config, each of which is a mapping."
                            + (document.isList() ? " A list of workloads goes under `workloads:`." : ""));
        }
        if (document.has("apiVersion") || (document.has("kind") && document.has("spec"))) {
            kubernetes(document);
            return;
        }
        readAnything = true;
        if (document.has("available_node_types")) {
            cluster.addConfiguration(LauncherReader.read(document));
        } else if (document.has("applications")) {
            workloads.addAll(ServeConfigReader.read(document, files));
        } else {
            scenario(document);
        }
    }

    private void kubernetes(Value object) {
        String kind = object.require("kind").text();
        switch (kind) {
            case "RayCluster" -> clusterSpec(object.require("spec"));
            case "RayService" -> {
                clusterSpec(object.require("spec").require("rayClusterConfig"));
                object.find("spec", "serveConfigV2")
                        .ifPresent(text -> Documents.parseEmbedded(text)
                                .forEach(config -> workloads.addAll(ServeConfigReader.read(config, files))));
            }
            case "RayJob" -> {
                readAnything = true;
                object.find("spec", "rayClusterSpec").ifPresent(this::clusterSpec);
                KubeRayReader.job(object).ifPresent(workloads::add);
            }
            default -> {
                if (kind.endsWith("List")) {
                    object.itemsAt("items").forEach(this::document);
                } else if (requireNonNullElse(object.textAt("apiVersion"), "").startsWith("ray.io/")
                        && Spelling.nearest(kind, List.of("RayCluster", "RayService", "RayJob"))
                                .isPresent()) {
                    object.require("kind").oneOf(List.of("RayCluster", "RayService", "RayJob"));
                }
            }
        }
    }

    private void clusterSpec(Value spec) {
        readAnything = true;
        cluster.addConfiguration(KubeRayReader.read(spec));
        packsServe |= KubeRayReader.packsServe(spec);
    }

    private void scenario(Value document) {
        Value version = document.get("version");
        if (version != null && version.number() != VERSION) {
            throw version.refuse(
                    "This scenario has version " + version.text() + "; this Berth reads version " + VERSION + ".");
        }
        document.allowOnly(KEYS);
        document.find("settings").ifPresent(settings -> {
            settings.allowOnly(SETTINGS);
            packsServe |= settings.flagAt("serve_pack_scheduling");
            seesFallbacks |= settings.flagAt("autoscaler_sees_fallbacks");
        });
        document.find("cluster").ifPresent(cluster::addScenarioCluster);
        document.itemsAt("workloads").forEach(item -> workloads.add(WorkloadReader.read(item)));
    }
}
