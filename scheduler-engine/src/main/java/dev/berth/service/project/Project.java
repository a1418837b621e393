package dev.berth.service.project;

import static dev.berth.engine.wording.Words.codes;
import static dev.berth.engine.wording.Words.quote;

import dev.berth.engine.collect.Lists;
import dev.berth.engine.format.ManifestOptions;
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
     * @param name that under {@code environments}; for one of its alternatives, followed by a slash and the alternative's
     * @param writtenName that under {@code environments}
     * @param variablesFrom the files in which the repository sets the values of placeholders
     * @param live where it runs; nothing connects there until the user asks
     * @param allowsUnknown whether work that is unknown leaves the exit status at 0
     */
    public record Environment(
            String name,
            String writtenName,
            @Nullable Chart helm,
            @Nullable Path kustomize,
            List<Path> files,
            List<Path> code,
            List<Entrypoint> entrypoints,
            ManifestOptions manifestOptions,
            List<Path> variablesFrom,
            @Nullable ConnectionSettings live,
            boolean allowsUnknown) {
        /** Returns an environment of nothing but a chart or an overlay, or of neither. */
        public static Environment of(String name, @Nullable Chart helm, @Nullable Path kustomize) {
            return new Environment(
                    name,
                    name,
                    helm,
                    kustomize,
                    List.of(),
                    List.of(),
                    List.of(),
                    ManifestOptions.NONE,
                    List.of(),
                    null,
                    false);
        }
    }

    /** A command to plan. */
    public sealed interface Entrypoint {
        /** One that {@code berth.yaml} spells out. */
        record Written(String command) implements Entrypoint {}

        /**
         * One that a Makefile, script or workflow runs, and that is read from there for each plan.
         *
         * @param from that file's path from the project's folder
         */
        record Kept(Path folder, String from, String name, Location written) implements Entrypoint {}
    }

    /**
     * A chart with its values files.
     *
     * @param folder where the chart is, unless {@code reference} is one for Helm to resolve
     */
    public record Chart(String reference, Path folder, List<Path> values, Location written, Install install) {
        public Chart(String reference, Path folder, List<Path> values, Location written) {
            this(reference, folder, values, written, Install.PLAIN);
        }
    }

    /**
     * How a chart is installed, in the words of {@code helm install}.
     *
     * @param from the file that declares the release. The chart's {@code reference} is then empty, unless it overrides that file's
     */
    public record Install(
            @Nullable String release,
            @Nullable String namespace,
            @Nullable String version,
            @Nullable String repository,
            List<Setting> set,
            @Nullable Path from) {
        public static final Install PLAIN = new Install(null, null, null, null, List.of(), null);
    }

    /** What follows one {@code --set}. */
    public record Setting(String assignments, Location written) {}

    /** Returns the environment of that name, or else the first; of one with alternatives, the first of those. */
    public Environment environment(@Nullable String name) {
        return withAlternatives(name).get(0);
    }

    /** Returns the environment of that name, or else the first; if it has alternatives, one environment for each. */
    public List<Environment> withAlternatives(@Nullable String name) {
        String wanted = name == null ? environments.get(0).writtenName : name;
        List<Environment> found =
                Lists.filter(environments, each -> each.name.equals(wanted) || each.writtenName.equals(wanted));
        if (found.isEmpty()) {
            throw new InputException(
                    file.toString(),
                    "There is no environment " + quote(wanted) + ". The environments are "
                            + codes(Lists.map(environments, Environment::name), 12) + ".");
        }
        return found;
    }
}
