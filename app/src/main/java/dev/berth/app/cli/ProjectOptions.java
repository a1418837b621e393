package dev.berth.app.cli;

import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Option;

/** Which project, and which of its environments. */
final class ProjectOptions {
    @Option(names = "--env", paramLabel = "NAME", description = "An environment of berth.yaml; by default its first.")
    @Nullable
    String environment;

    @Option(names = "--all-envs", description = "Every environment of berth.yaml in turn.")
    boolean all;

    @Option(names = "--live", description = "Take running nodes and work from the environment's `live` address.")
    boolean live;
}
