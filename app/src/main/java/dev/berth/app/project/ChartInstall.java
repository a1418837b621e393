package dev.berth.app.project;

import dev.berth.engine.format.render.HelmValuesLayer;
import dev.berth.engine.input.InputException;
import dev.berth.engine.text.Location;
import dev.berth.service.project.Project;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * One release, as {@code helm install} would be asked for it, whichever file declares it.
 *
 * @param release null for {@link #DEFAULT_RELEASE}
 * @param namespace null for Helm's own default
 * @param values each listed after those that it overrides
 */
record ChartInstall(
        ChartSource chart,
        @Nullable String release,
        @Nullable String namespace,
        List<Values> values,
        Location written) {
    static final String DEFAULT_RELEASE = "release";

    /** One source of a release's values. */
    sealed interface Values {}

    record ValuesFile(Path path) implements Values {}

    /** Values that are no file of their own, and the places in the user's files that they come from. */
    record ValuesText(String yaml, List<HelmValuesLayer> layers) implements Values {}

    /** What follows {@code --set}, or if the values are to stay {@code strings}, {@code --set-string}. */
    record Setting(String assignments, boolean strings, Location written) implements Values {}

    /** A placeholder among the values. If the chart does not print it as it is, its effect is unknown, and the release is refused. */
    record Unfilled(String placeholder, InputException refusal) implements Values {}

    /** Returns this release with what a project file says laid over it. */
    ChartInstall overriddenBy(Project.Chart given) {
        Project.Install install = given.install();
        List<Values> all = new ArrayList<>(values);
        given.values().forEach(file -> all.add(new ValuesFile(file)));
        install.set().forEach(setting -> all.add(new Setting(setting.assignments(), false, setting.written())));
        return new ChartInstall(chart, release, namespace != null ? namespace : install.namespace(), all, written);
    }

    ChartInstall withChart(ChartSource other) {
        return new ChartInstall(other, release, namespace, values, written);
    }
}
