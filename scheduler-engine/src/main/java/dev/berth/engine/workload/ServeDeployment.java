package dev.berth.engine.workload;

import dev.berth.engine.cluster.Resources;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * A Serve deployment.
 *
 * @param replicas the count that it starts with
 * @param groups each replica's placement group, then its fallbacks; empty if replicas are plain actors
 */
public record ServeDeployment(
        @Nullable String application,
        String deployment,
        int replicas,
        @Nullable Range autoscaling,
        ActorOptions options,
        @Nullable Integer maxPerNode,
        List<Gang> groups)
        implements Spec {
    /** The bounds of {@code autoscaling_config}. */
    public record Range(int min, int max) {}

    @Override
    public String kind() {
        return "serve_deployment";
    }

    @Override
    public String unit() {
        return groups.isEmpty() ? "replica" : "bundle";
    }

    @Override
    public Demand expand() {
        Resources resources = options.asked(1);
        if (maxPerNode != null) {
            resources = resources.with(Resources.HIDDEN_PREFIX + application + ":" + deployment, 1.0 / maxPerNode);
        }
        Demand.Singles actors =
                new Demand.Singles(resources, options.selectors(), replicas, Demand.Policy.SPREAD, false, false, false);
        return groups.isEmpty() ? actors : new Demand.Gangs(groups, replicas, actors, false);
    }

    /** With all of Serve's defaults. */
    public static ServeDeployment plain(String application, String name) {
        return new ServeDeployment(application, name, 1, null, ActorOptions.NONE, null, List.of());
    }

    /** One such deployment turns pack scheduling off for all. */
    public boolean forbidsPacking() {
        return !groups.isEmpty() && groups.get(0).strategy() != Strategy.STRICT_PACK;
    }

    public ServeDeployment withReplicas(int count, @Nullable Range range) {
        return new ServeDeployment(application, deployment, count, range, options, maxPerNode, groups);
    }
}
