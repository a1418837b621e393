package dev.berth.engine.dryrun;

import dev.berth.engine.format.ScenarioReader;
import dev.berth.engine.format.python.CodeOptions;
import dev.berth.engine.format.python.ParsingAhead;
import dev.berth.engine.format.python.Programs;
import dev.berth.engine.format.render.Renderer;
import dev.berth.engine.format.scenario.LiveScenario;
import dev.berth.engine.format.tree.FileResolver;
import dev.berth.engine.source.SourceText;
import dev.berth.engine.tpu.RayRules;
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
 * @param code null to read no program, as a push does: it changes none
 * @param release null for the one that the inputs name
 * @param neighbours the other environments of the project that the files belong to, which an edit may reach
 */
public record Inputs(
        List<SourceText> files,
        FileResolver resolver,
        @Nullable LiveScenario live,
        @Nullable SourceText manifest,
        @Nullable CodeOptions code,
        List<Renderer> renderers,
        @Nullable RayRules release,
        OtherEnvironments neighbours) {
    public Inputs(List<SourceText> files, FileResolver resolver) {
        this(files, resolver, null, null);
    }

    public Inputs(
            List<SourceText> files, FileResolver resolver, @Nullable LiveScenario live, @Nullable SourceText manifest) {
        this(files, resolver, live, manifest, CodeOptions.NONE, List.of(), null, OtherEnvironments.NONE);
    }

    public Inputs reading(@Nullable CodeOptions other) {
        return new Inputs(files, resolver, live, manifest, other, renderers, release, neighbours);
    }

    /** With charts or overlays, whose output is read before the files. */
    public Inputs rendering(List<Renderer> others) {
        return new Inputs(files, resolver, live, manifest, code, others, release, neighbours);
    }

    public Inputs with(List<SourceText> others) {
        return new Inputs(others, resolver, live, manifest, code, renderers, release, neighbours);
    }

    /** Has spare threads begin on the modules that programs import. The resolver must serve several threads at once. */
    public Inputs parsedAheadBy(Executor spare) {
        ParsingAhead ahead = new ParsingAhead(resolver, spare);
        files.forEach(file -> ahead.follow(file, file.name()));
        return new Inputs(files, ahead, live, manifest, code, renderers, release, neighbours);
    }

    /** The same files, on a live cluster. */
    public Inputs on(@Nullable LiveScenario running, @Nullable SourceText rayCluster) {
        return new Inputs(files, resolver, running, rayCluster, code, renderers, release, neighbours);
    }

    /** These inputs as another release of Ray would take them. */
    public Inputs on(@Nullable RayRules other) {
        return new Inputs(files, resolver, live, manifest, code, renderers, other, neighbours);
    }

    public Inputs beside(OtherEnvironments others) {
        return new Inputs(files, resolver, live, manifest, code, renderers, release, others);
    }

    /** Whether a file, by its {@link FileResolver#identity}, may be read with these inputs. Only reading tells which modules a program imports. */
    boolean mayUse(String file) {
        return Programs.isPython(file)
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
