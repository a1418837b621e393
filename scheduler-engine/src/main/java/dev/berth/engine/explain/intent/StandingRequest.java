package dev.berth.engine.explain.intent;

import static dev.berth.engine.wording.Words.code;
import static dev.berth.engine.wording.Words.codes;

import dev.berth.engine.collect.Lists;
import dev.berth.engine.explain.evidence.PlanEvidence;
import dev.berth.engine.finding.Finding;
import dev.berth.engine.finding.FindingSummary;
import dev.berth.engine.finding.RuleId;
import dev.berth.engine.finding.Severity;
import dev.berth.engine.planner.Planner;
import dev.berth.engine.plan.WorkloadOutcome;
import dev.berth.engine.workload.Demand;
import dev.berth.engine.workload.ResourceRequest;
import dev.berth.engine.workload.Scenario;
import dev.berth.engine.workload.Workload;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;

/** Idle nodes that would end but for a {@code request_resources}. */
final class StandingRequest {
    private StandingRequest() {}

    static Optional<Finding> find(PlanEvidence evidence, WorkloadOutcome outcome) {
        if (!(outcome.workload().demand() instanceof Demand.ClusterResourceConstraint)
                || !evidence.scales()
                || evidence.cluster.nodes().stream().noneMatch(node -> node.idleSeconds() > 0)) {
            return Optional.empty();
        }
        Scenario scenario = evidence.plan.scenario();
        List<Workload> requests =
                Lists.filter(scenario.workloads(), each -> each.demand() instanceof Demand.ClusterResourceConstraint);
        if (!requests.get(requests.size() - 1).name().equals(outcome.name())) {
            return Optional.empty();
        }
        // Emptied, not dropped: other work may last until one of them.
        Scenario cleared = scenario.with(Lists.map(
                scenario.workloads(),
                each -> each.demand() instanceof Demand.ClusterResourceConstraint
                        ? each.with(new ResourceRequest(0, List.of()))
                        : each));
        Set<String> kept = new LinkedHashSet<>(
                Planner.plan(cleared, evidence.plan.options()).terminated());
        evidence.plan.terminated().forEach(kept::remove);
        return kept.isEmpty()
                ? Optional.empty()
                : Optional.of(RuleId.STANDING_REQUEST
                        .finding(
                                Severity.INFO,
                                outcome.workload().place(),
                                code(outcome.name()) + " keeps " + codes(kept, 4)
                                        + " past the idle timeout: a request stands until the next call.")
                        .summarisedAs(FindingSummary.of("It keeps nodes past their idle timeout")
                                .codes("Keeps", kept)
                                .advising("A request stands until the next call."))
                        .adding("An empty `request_resources()` clears it."));
    }
}
