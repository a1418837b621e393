package dev.berth.engine.explain.room;

import static dev.berth.engine.wording.Words.code;
import static java.util.Objects.requireNonNull;

import dev.berth.engine.finding.Finding;
import dev.berth.engine.finding.RuleId;
import dev.berth.engine.finding.Severity;
import dev.berth.engine.input.InputException;
import dev.berth.engine.origin.Field;
import dev.berth.engine.plan.WhatIf;
import dev.berth.engine.plan.WorkloadOutcome;
import dev.berth.engine.wording.Words;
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

    public static boolean applies(WorkloadOutcome outcome) {
        return outcome.workload().spec() instanceof ServeDeployment deployment
                && deployment.autoscaling() != null
                && outcome.status().runs();
    }

    /** Empty if the maximum is past what {@link Headroom} counts. */
    public static Optional<ServeMaximum> of(Scenario scenario, WhatIf options, WorkloadOutcome outcome) {
        ServeDeployment deployment = (ServeDeployment) outcome.workload().spec();
        int max = requireNonNull(deployment.autoscaling()).max();
        int step = deployment.gangSize();
        int asked = Math.min((max - deployment.replicas()) / step, Headroom.most(outcome.workload()));
        try {
            int reachable = deployment.replicas()
                    + (asked <= 0 ? 0 : step * Headroom.more(scenario, options, outcome.workload(), asked));
            return reachable == deployment.replicas() + step * asked && reachable < max
                    ? Optional.empty()
                    : Optional.of(new ServeMaximum(max, reachable));
        } catch (InputException pastALimit) {
            return Optional.empty();
        }
    }

    public static Finding unchecked(Workload workload) {
        return RuleId.SERVE_MAXIMUM.finding(
                Severity.INFO,
                workload.place(),
                "Whether the maximum of " + code(workload.name())
                        + " fits is unknown: Berth's budget for that search is spent. Plan it with that many replicas.");
    }

    public Optional<Finding> finding(Workload workload) {
        String message = code(workload.name()) + " may grow to " + Words.count(replicas, "replica")
                + ", but the cluster has room for " + reachable
                + " at most; the rest would stay pending. Lower `max_replicas`, or let the cluster grow further.";
        return fits()
                ? Optional.empty()
                : Optional.of(RuleId.SERVE_MAXIMUM.warning(
                        workload.origin().place(Field.MAX_REPLICAS, Field.COUNT), message));
    }
}
