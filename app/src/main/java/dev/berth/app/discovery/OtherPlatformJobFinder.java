package dev.berth.app.discovery;

import static dev.berth.app.discovery.RepositoryIndex.inOrder;

import dev.berth.engine.command.RelativePathStrings;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.regex.Pattern;

/** Finds the scripts that a job of Azure ML, SkyPilot or Slurm runs. Such a job brings its own machines. */
final class OtherPlatformJobFinder {
    private static final Pattern JOB =
            Pattern.compile("(?m)^\\$schema:.*azuremlschemas|^#SBATCH |" + inOrder("^(num_nodes|resources):", "^run:"));
    private static final Pattern SCRIPT = Pattern.compile("(?m)^[^#\\n]*\\bpython[\\d.]* +(?:-u +)?([\\w./-]+\\.py)");

    private final Map<String, String> jobsByScript = new HashMap<>();

    OtherPlatformJobFinder(RepositoryIndex index) {
        for (String job : index.where(path -> path.matches(".*\\.(ya?ml|sh|sbatch|slurm)") && index.holds(path, JOB))) {
            SCRIPT.matcher(index.textOf(job)).results().forEach(found -> {
                List<String> nearest = NearestClusterFinder.best(
                        index.endingWith(RelativePathStrings.join("", found.group(1))),
                        script -> RelativePathStrings.sharedDepth(script, job));
                if (nearest.size() == 1) {
                    jobsByScript.putIfAbsent(nearest.get(0), job);
                }
            });
        }
    }

    Optional<String> jobThatRuns(String script) {
        return Optional.ofNullable(jobsByScript.get(script));
    }
}
