package dev.berth.engine.explain;

import static dev.berth.engine.source.Words.code;

import dev.berth.engine.plan.Outcome;
import dev.berth.engine.plan.PlanOptions;
import dev.berth.engine.source.Words;
import dev.berth.engine.workload.Scenario;
import dev.berth.engine.workload.ServeDeployment;
import dev.berth.engine.workload.Workload;
import java.util.Optional;

/**
 * Whether an autoscaling deployment could reach its {@code max_replicas}, beside everything else at its planned size.
 *
 * @param reachable the replicas that would have a place, with scale-up
 */
public record ServeMaximum(int replicas, int reachable) {
    public boolean fits() {
        return reachable >= replicas;
    }

    public String describe() {
        return fits()
                ? "its maximum of " + replicas + " fits"
                : "only " + reachable + " of its maximum of " + replicas + " fit";
    }

    /** Empty unless the deployment autoscales and runs, or if its maximum is past what {@link Headroom} counts. */
    static Optional<ServeMaximum> of(Scenario scenario, PlanOptions options, Outcome outcome) {
        if (!(outcome.workload().spec() instanceof ServeDeployment deployment)
                || deployment.autoscaling() == null
                || !outcome.status().runs()) {
            return Optional.empty();
        }
        int max = deployment.autoscaling().max();
        int asked = Math.min(max - deployment.replicas(), Headroom.most(outcome.workload()));
        int reachable =
                deployment.replicas() + (asked <= 0 ? 0 : Headroom.more(scenario, options, outcome.workload(), asked));
        return reachable == deployment.replicas() + asked && reachable < max
                ? Optional.empty()
                : Optional.of(new ServeMaximum(max, reachable));
    }

    Optional<Finding> finding(Workload workload) {
        return fits()
                ? Optional.empty()
                : Optional.of(
                        Rule.SERVE_MAXIMUM.warning(
                                workload.origin()
                                        .nearest(
                                                workload.origin().has("autoscaling_config")
                                                        ? "autoscaling_config"
                                                        : "num_replicas",
                                                "max_replicas"),
                                code(workload.name()) + " may grow to " + Words.count(replicas, "replica")
                                        + ", but the cluster has room for " + reachable
                                        + " at most; the rest would stay pending. Lower `max_replicas`, or let the cluster grow further."));
    }
}
