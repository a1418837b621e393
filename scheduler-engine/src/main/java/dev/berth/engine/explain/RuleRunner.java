package dev.berth.engine.explain;

import dev.berth.engine.cluster.RayNode;
import dev.berth.engine.cluster.TpuSlice;
import dev.berth.engine.collect.Lists;
import dev.berth.engine.compatibility.DemandByRelease;
import dev.berth.engine.explain.cause.Causes;
import dev.berth.engine.explain.evidence.NodeCatalog;
import dev.berth.engine.explain.evidence.PlanEvidence;
import dev.berth.engine.explain.intent.Intent;
import dev.berth.engine.explain.setup.Setup;
import dev.berth.engine.finding.Finding;
import dev.berth.engine.plan.Plan;
import dev.berth.engine.plan.PossibleUnseenRoom;
import dev.berth.engine.plan.WorkloadOutcome;
import dev.berth.engine.workload.Demand;
import dev.berth.engine.workload.KnownNeeds;
import dev.berth.engine.workload.Scenario;
import dev.berth.engine.workload.Workload;
import java.util.Comparator;
import java.util.List;
import java.util.Optional;
import java.util.function.Function;

/** Asks each question of a scenario or a plan. */
public final class RuleRunner {
    private RuleRunner() {}

    /** The findings that need no placement. */
    public static List<Finding> check(Scenario written) {
        Scenario scenario = DemandByRelease.of(written);
        NodeCatalog catalog = NodeCatalog.of(scenario);
        List<Finding> findings =
                Setup.of(scenario, TpuSlice.among(scenario.cluster().nodes()), List.of());
        Function<Demand, Optional<PossibleUnseenRoom>> unseen = PossibleUnseenRoom.in(scenario.cluster());
        for (Workload workload : scenario.workloads()) {
            add(findings, workload, Intent.asWritten(catalog, workload, false));
            List<Finding> causes = Causes.evident(catalog, workload, () -> unseen.apply(workload.demand()));
            boolean ruledOut = !KnownNeeds.hasGuesses(workload)
                    || KnownNeeds.least(workload)
                            .filter(least -> !Causes.evident(
                                            catalog, workload.withDemand(least), () -> unseen.apply(least))
                                    .isEmpty())
                            .isPresent();
            add(findings, workload, ruledOut ? causes : Lists.map(causes, UnknownReasons::ofAGuess));
        }
        return sorted(findings);
    }

    /** The findings of one plan, without those that take further plans. */
    public static List<Finding> of(Plan plan) {
        return UnknownReasons.softened(of(new PlanEvidence(plan.asGuessed())), plan);
    }

    static List<Finding> of(PlanEvidence evidence) {
        Plan plan = evidence.plan;
        List<RayNode> ended = plan.terminated().stream()
                .map(plan.fleet()::number)
                .map(plan.fleet()::node)
                .toList();
        List<Finding> findings = Setup.of(plan.scenario(), evidence.slices().values(), ended);
        Intent intent = new Intent(evidence);
        for (WorkloadOutcome outcome : plan.outcomes()) {
            plan.options().checkCancelled();
            add(
                    findings,
                    outcome.workload(),
                    Intent.asWritten(evidence.catalog, outcome.workload(), outcome.strandsActor()));
            add(findings, outcome.workload(), Causes.of(evidence, outcome));
            add(findings, outcome.workload(), intent.asPlaced(outcome));
        }
        return findings;
    }

    static void add(List<Finding> findings, Workload workload, List<Finding> own) {
        for (Finding finding : own) {
            if (!workload.ignore().contains(finding.rule().id())) {
                findings.add(finding.of(workload.name()));
            }
        }
    }

    static List<Finding> sorted(List<Finding> findings) {
        return findings.stream().sorted(Comparator.comparing(Finding::severity)).toList();
    }
}
