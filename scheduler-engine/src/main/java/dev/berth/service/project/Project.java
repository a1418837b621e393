package dev.berth.service.project;

import static dev.berth.engine.wording.Words.codes;
import static dev.berth.engine.wording.Words.quote;

import dev.berth.engine.collect.Lists;
import dev.berth.engine.input.InputException;
import dev.berth.engine.text.Location;
import dev.berth.service.live.ConnectionSettings;
import java.nio.file.Path;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * A {@code berth.yaml}, or a chart or an overlay by itself. It has at least one environment.
 *
 * @param file the file that makes its folder a project
 */
public record Project(Path file, List<Environment> environments) {
    public static final String FILE = "berth.yaml";

    /**
     * One cluster, with its work.
     *
     * @param live where it runs; nothing connects there until the user asks
     * @param allowsUnknown whether work that is unknown leaves the exit status at 0
     */
    public record Environment(
            String name,
            @Nullable Chart helm,
            @Nullable Path kustomize,
            List<Path> files,
            List<Path> code,
            List<String> entrypoints,
            @Nullable ConnectionSettings live,
            boolean allowsUnknown) {}

    /**
     * A chart with its values files.
     *
     * @param folder where the chart is, unless {@code reference} is one for Helm to resolve
     */
    public record Chart(String reference, Path folder, List<Path> values, Location written) {}

    /** The one of that name, or else the first. */
    public Environment environment(@Nullable String name) {
        return Lists.first(environments, each -> name == null || each.name.equals(name))
                .orElseThrow(() -> new InputException(
                        file.toString(),
                        "There is no environment " + quote(String.valueOf(name)) + ". The environments are "
                                + codes(Lists.map(environments, Environment::name), 12) + "."));
    }
}
