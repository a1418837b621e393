package dev.berth.app.discovery;

import dev.berth.engine.dryrun.DryRunInputs;
import dev.berth.engine.input.InputException;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** Reads parts of a repository as a project would, without fetching anything. */
public interface ProjectProbe {
    /**
     * A Helm release of a chart that may describe a Ray cluster.
     *
     * @param chartFolder the chart's path in the repository, if it is there
     */
    record Release(String name, @Nullable String chartFolder) {}

    /** Returns the inputs that an environment's keys stand for. Throws {@link InputException} if it cannot. */
    DryRunInputs inputsOf(Map<String, Object> environment);

    /** Returns the paths of the templates that the module of a Terraform file fills. */
    List<String> templatesFilledBy(String terraformFile);

    /** Returns the releases that a file of Flux, Argo CD or Terraform declares. */
    List<Release> releasesIn(String path);
}
