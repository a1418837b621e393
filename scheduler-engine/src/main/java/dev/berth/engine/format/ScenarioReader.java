package dev.berth.engine.format;

import dev.berth.engine.cluster.Cluster;
import dev.berth.engine.format.kind.ProgramReader;
import dev.berth.engine.format.kuberay.KubernetesReader;
import dev.berth.engine.format.launcher.LauncherReader;
import dev.berth.engine.format.python.ProgramOptions;
import dev.berth.engine.format.python.PythonProgramReader;
import dev.berth.engine.format.scenario.ScenarioBuilder;
import dev.berth.engine.format.scenario.LiveScenario;
import dev.berth.engine.format.scenario.PriceListReader;
import dev.berth.engine.format.scenario.RayReleaseDetector;
import dev.berth.engine.format.serve.ServeConfigReader;
import dev.berth.engine.format.tree.YamlDialect;
import dev.berth.engine.format.tree.DocumentParser;
import dev.berth.engine.format.tree.FileResolver;
import dev.berth.engine.format.tree.DocumentValue;
import dev.berth.engine.source.InputException;
import dev.berth.engine.source.Lists;
import dev.berth.engine.source.InputErrorCollector;
import dev.berth.engine.source.SourceText;
import dev.berth.engine.tpu.RayRelease;
import dev.berth.engine.workload.Scenario;
import dev.berth.engine.workload.Workload;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.function.Function;
import java.util.function.Supplier;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Reads any number of inputs, of any format that Berth takes, as one scenario. The format is told from the content. */
public final class ScenarioReader {
    private ScenarioReader() {}

    public static Scenario read(List<SourceText> sources, FileResolver files) {
        return read(null, sources, files, null, ProgramOptions.NONE, Optional::of);
    }

    /** Whether the inputs say what may be launched, as a manifest does. */
    public static boolean declaresNodeTypes(List<SourceText> sources, FileResolver files) {
        // The latest release refuses the least.
        ScenarioBuilder intake = new ScenarioBuilder(files, RayRelease.KNOWN.get(RayRelease.KNOWN.size() - 1), ProgramReader.UNREAD);
        InputErrorCollector.each(sources, source -> InputErrorCollector.each(documents(source), document -> read(document, intake)));
        return intake.cluster.hasConfiguration();
    }

    /** Reads with each workload changed, or left out, before drafts take the place of running work. Without {@code code}, no program is read. */
    public static Scenario read(
            @Nullable LiveScenario live,
            List<SourceText> sources,
            FileResolver files,
            @Nullable RayRelease release,
            @Nullable ProgramOptions code,
            Function<Workload, Optional<Workload>> adjust) {
        // A program may be named before the ConfigMap that holds it, so all is parsed first.
        List<Supplier<List<DocumentValue>>> parsed = new ArrayList<>();
        List<DocumentValue> documents = new ArrayList<>();
        for (SourceText source : sources) {
            try {
                List<DocumentValue> own = documents(source);
                documents.addAll(own);
                parsed.add(() -> own);
            } catch (InputException broken) {
                parsed.add(() -> {
                    throw broken;
                });
            }
        }
        RayRelease rules = release != null ? release : RayReleaseDetector.of(live, documents);
        List<SourceText> scripts = Lists.filter(sources, source -> PythonProgramReader.isPython(source.name()));
        PythonProgramReader programs = code == null ? null : new PythonProgramReader(scripts, documents, files, rules, code);
        ScenarioBuilder intake = new ScenarioBuilder(files, rules, programs == null ? ProgramReader.UNREAD : programs);
        if (live != null) {
            intake.cluster.addLive(live.scenario().cluster());
            intake.workloads.addAll(live.scenario().workloads());
            intake.foundAnything = true;
        }
        try {
            InputErrorCollector.each(parsed, source -> InputErrorCollector.each(source.get(), document -> read(document, intake)));
            InputErrorCollector.each(
                    Lists.filter(sources, source -> PriceListReader.isCsv(source.name())),
                    csv -> intake.prices = intake.prices.and(PriceListReader.read(csv)));
            if (programs != null) {
                List<Workload> rest =
                        programs.rest(sources.isEmpty() ? "_" : sources.get(0).name());
                intake.workloads.addAll(rest);
                intake.foundAnything |= !rest.isEmpty();
            }
        } catch (InputException refused) {
            InputErrorCollector.all(
                    () -> {
                        throw refused;
                    },
                    intake.cluster::checkNodes);
        }
        if (!intake.foundAnything) {
            throw new InputException(
                    sources.isEmpty() ? "" : sources.get(0).name(),
                    "There is nothing to plan here: no scenario, RayCluster, RayService, RayJob, launcher file, Serve config or Python program.");
        }
        List<Workload> workloads = intake.workloads.stream()
                .flatMap(each -> adjust.apply(each).stream())
                .toList();
        Cluster cluster = intake.cluster.merged();
        return WorkloadMerger.merge(intake.settings(cluster), cluster, workloads);
    }

    private static List<DocumentValue> documents(SourceText source) {
        return PythonProgramReader.isPython(source.name()) || PriceListReader.isCsv(source.name())
                ? List.of()
                : DocumentParser.parse(source);
    }

    private static void read(DocumentValue document, ScenarioBuilder intake) {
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
            intake.cluster.addConfiguration(LauncherReader.read(document.readBy(YamlDialect.PYTHON), intake.rules));
        } else if (document.has("applications")) {
            ServeConfigReader.read(document.readBy(YamlDialect.PYTHON), intake);
        } else if (Stream.of("head", "worker", "additionalWorkerGroups").anyMatch(document::has)
                && Stream.of("cluster", "workloads").noneMatch(document::has)) {
            throw document.refuse(
                    "These look like Helm values. Give the chart's folder too, or let `berth init` pair them.");
        } else {
            intake.scenario(document);
        }
    }
}
