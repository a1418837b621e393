package dev.berth.engine.explain.cause;

import static dev.berth.engine.wording.Words.code;

import dev.berth.engine.compatibility.DemandByRelease;
import dev.berth.engine.finding.Finding;
import dev.berth.engine.finding.FindingSummary;
import dev.berth.engine.finding.RuleId;
import dev.berth.engine.finding.Severity;
import dev.berth.engine.workload.Demand;
import dev.berth.engine.workload.Scenario;
import dev.berth.engine.workload.Workload;
import java.util.Optional;

/** A cluster holds one {@code request_resources}, so each call undoes the one before. */
final class RequestReplaced {
    private RequestReplaced() {}

    static Optional<Finding> find(Scenario scenario, Workload workload, boolean met) {
        if (!(workload.demand() instanceof Demand.ClusterResourceConstraint)) {
            return Optional.empty();
        }
        return scenario.workloads().stream()
                .filter(other ->
                        DemandByRelease.request(scenario.rules(), other).isPresent())
                .reduce((first, last) -> last)
                .filter(last -> !last.name().equals(workload.name()))
                .map(last -> RuleId.REQUEST_REPLACED
                        .finding(
                                met ? Severity.WARNING : Severity.ERROR,
                                workload.place(),
                                code(workload.name()) + " has no effect: a cluster holds one `request_resources`, and "
                                        + code(last.name()) + " replaces it.")
                        .summarisedAs(FindingSummary.of("A later request replaces this one")
                                .fact("Replaced by", code(last.name()))
                                .advising("A cluster holds one `request_resources`."))
                        .adding("Merge their bundles into one call."));
    }
}
