package dev.berth.engine.dryrun;

import dev.berth.engine.format.ScenarioReader;
import dev.berth.engine.format.document.FileResolver;
import dev.berth.engine.format.render.Renderer;
import dev.berth.engine.format.scenario.LiveScenario;
import dev.berth.engine.input.FileType;
import dev.berth.engine.python.ModulePreparser;
import dev.berth.engine.python.ProgramOptions;
import dev.berth.engine.release.RayRelease;
import dev.berth.engine.text.SourceText;
import dev.berth.engine.workload.Workload;
import java.util.List;
import java.util.concurrent.Executor;
import java.util.function.UnaryOperator;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * What a dry run reads.
 *
 * @param live a live cluster's running nodes and work, which no fix changes
 * @param manifest that cluster's RayCluster; a manifest among the files is a draft of it, and takes its place
 * @param programs null to read no program, as a push does: it changes none
 * @param release null for the one that the inputs name
 * @param otherEnvironments the other environments of the project that the files belong to, which an edit may reach
 */
public record DryRunInputs(
        List<SourceText> files,
        FileResolver resolver,
        @Nullable LiveScenario live,
        @Nullable SourceText manifest,
        @Nullable ProgramOptions programs,
        List<Renderer> renderers,
        @Nullable RayRelease release,
        OtherEnvironments otherEnvironments) {
    public DryRunInputs(List<SourceText> files, FileResolver resolver) {
        this(files, resolver, null, null);
    }

    public DryRunInputs(
            List<SourceText> files, FileResolver resolver, @Nullable LiveScenario live, @Nullable SourceText manifest) {
        this(files, resolver, live, manifest, ProgramOptions.NONE, List.of(), null, OtherEnvironments.NONE);
    }

    public DryRunInputs withPrograms(@Nullable ProgramOptions other) {
        return new DryRunInputs(files, resolver, live, manifest, other, renderers, release, otherEnvironments);
    }

    /** With charts or overlays, whose output is read before the files. */
    public DryRunInputs withRenderers(List<Renderer> others) {
        return new DryRunInputs(files, resolver, live, manifest, programs, others, release, otherEnvironments);
    }

    public DryRunInputs with(List<SourceText> others) {
        return new DryRunInputs(others, resolver, live, manifest, programs, renderers, release, otherEnvironments);
    }

    /** Has spare threads begin on the modules that programs import. The resolver must serve several threads at once. */
    public DryRunInputs parsedAheadBy(Executor spare) {
        ModulePreparser ahead = new ModulePreparser(resolver, spare);
        files.forEach(file -> ahead.follow(file, file.name()));
        return new DryRunInputs(files, ahead, live, manifest, programs, renderers, release, otherEnvironments);
    }

    /** The same files, on a live cluster. */
    public DryRunInputs on(@Nullable LiveScenario running, @Nullable SourceText rayCluster) {
        return new DryRunInputs(files, resolver, running, rayCluster, programs, renderers, release, otherEnvironments);
    }

    /** These inputs as another release of Ray would take them. */
    public DryRunInputs withRelease(@Nullable RayRelease other) {
        return new DryRunInputs(files, resolver, live, manifest, programs, renderers, other, otherEnvironments);
    }

    public DryRunInputs withOtherEnvironments(OtherEnvironments others) {
        return new DryRunInputs(files, resolver, live, manifest, programs, renderers, release, others);
    }

    /** Whether a file, by its {@link FileResolver#identity}, may be read with these inputs. Only reading tells which modules a program imports. */
    boolean mayUse(String file) {
        return FileType.PYTHON.matches(file)
                || files.stream()
                        .anyMatch(each -> resolver.identity(each.name()).equals(file))
                || renderers.stream().anyMatch(renderer -> renderer.mayUse(file));
    }

    public List<Workload> liveWork() {
        return live == null ? List.of() : live.scenario().workloads();
    }

    /** What the renderers print, then the files. */
    public List<SourceText> rendered() {
        return Stream.concat(
                        renderers.stream()
                                .map(each ->
                                        each.render(UnaryOperator.identity()).text()),
                        files.stream())
                .toList();
    }

    /** Whether the files say what may be launched, as a manifest does. */
    public boolean declareNodeTypes() {
        return ScenarioReader.declaresNodeTypes(files, resolver);
    }

    /** Every text that is read, in order. */
    public List<SourceText> sources() {
        boolean drafted = manifest != null && live != null && declareNodeTypes();
        return Stream.concat(Stream.ofNullable(drafted ? null : manifest), files.stream())
                .toList();
    }
}
