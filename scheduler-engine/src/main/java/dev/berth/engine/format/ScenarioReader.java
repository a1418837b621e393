package dev.berth.engine.format;

import dev.berth.engine.format.kuberay.KubernetesReader;
import dev.berth.engine.format.launcher.LauncherReader;
import dev.berth.engine.format.scenario.Intake;
import dev.berth.engine.format.scenario.LiveScenario;
import dev.berth.engine.format.serve.ServeConfigReader;
import dev.berth.engine.format.tree.Dialect;
import dev.berth.engine.format.tree.Documents;
import dev.berth.engine.format.tree.FileResolver;
import dev.berth.engine.format.tree.Value;
import dev.berth.engine.source.InputException;
import dev.berth.engine.source.Location;
import dev.berth.engine.source.Refusals;
import dev.berth.engine.source.SourceText;
import dev.berth.engine.tpu.RayRules;
import dev.berth.engine.workload.Scenario;
import dev.berth.engine.workload.Workload;
import java.util.List;
import java.util.Optional;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/** Reads any number of inputs, of any format that Berth takes, as one scenario. The format is told from the content. */
public final class ScenarioReader {
    private ScenarioReader() {}

    public static Scenario read(List<SourceText> sources, FileResolver files) {
        return read(null, sources, files, RayRules.RECORDED, Optional::of);
    }

    /** Whether the inputs say what may be launched, as a manifest does. */
    public static boolean declaresNodeTypes(List<SourceText> sources, FileResolver files) {
        Intake intake = new Intake(files, RayRules.RECORDED);
        readAll(sources, intake);
        return intake.cluster.hasConfiguration();
    }

    /** Reads with each workload changed, or left out, before drafts take the place of running work. */
    public static Scenario read(
            @Nullable LiveScenario live,
            List<SourceText> sources,
            FileResolver files,
            RayRules rules,
            Function<Workload, Optional<Workload>> adjust) {
        Intake intake = new Intake(files, rules);
        if (live != null) {
            intake.cluster.addLive(live.scenario().cluster());
            intake.workloads.addAll(live.scenario().workloads());
            intake.foundAnything = true;
        }
        try {
            readAll(sources, intake);
        } catch (InputException refused) {
            Refusals.all(
                    () -> {
                        throw refused;
                    },
                    intake.cluster::checkNodes);
        }
        if (!intake.foundAnything) {
            throw new InputException(
                    Location.startOf(sources.isEmpty() ? "" : sources.get(0).name()),
                    "There is nothing to plan here: no scenario, RayCluster, RayService, RayJob, launcher file or Serve config.");
        }
        List<Workload> workloads = intake.workloads.stream()
                .flatMap(each -> adjust.apply(each).stream())
                .toList();
        return WorkloadMerger.merge(
                new Scenario.Settings(rules, intake.packsServe, intake.seesFallbacks),
                intake.cluster.merged(),
                workloads);
    }

    private static void readAll(List<SourceText> sources, Intake intake) {
        Refusals.each(sources, source -> Refusals.each(Documents.parse(source), document -> read(document, intake)));
    }

    private static void read(Value document, Intake intake) {
        if (!document.isMapping()) {
            throw document.refuse(
                    "Expected a scenario, a KubeRay manifest, a launcher file or a Serve config, each of which is a mapping."
                            + (document.isList() ? " A list of workloads goes under `workloads:`." : ""));
        }
        if (KubernetesReader.reads(document)) {
            KubernetesReader.read(document, intake);
            return;
        }
        intake.foundAnything = true;
        if (LauncherReader.reads(document)) {
            intake.cluster.addConfiguration(LauncherReader.read(document.readBy(Dialect.PYTHON)));
        } else if (document.has("applications")) {
            ServeConfigReader.read(document.readBy(Dialect.PYTHON), intake);
        } else {
            intake.scenario(document);
        }
    }
}
