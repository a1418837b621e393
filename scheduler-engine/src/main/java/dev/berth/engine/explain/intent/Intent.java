package dev.berth.engine.explain.intent;

import dev.berth.engine.explain.evidence.NodeCatalog;
import dev.berth.engine.explain.evidence.PlanEvidence;
import dev.berth.engine.finding.Finding;
import dev.berth.engine.plan.WorkloadOutcome;
import dev.berth.engine.workload.Scenario;
import dev.berth.engine.workload.Workload;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;

/** Runs the rules for work that does something other than its author meant. */
public final class Intent {
    private final PlanEvidence evidence;
    private final AcceleratorWaste waste;

    public Intent(PlanEvidence evidence) {
        this.evidence = evidence;
        waste = new AcceleratorWaste(evidence);
    }

    /** Those that need no placement. */
    public static List<Finding> asWritten(NodeCatalog catalog, Workload workload, boolean stranded) {
        Scenario scenario = catalog.scenario();
        List<Finding> findings = new ArrayList<>(SelectorSpace.find(workload).toList());
        findings.addAll(workload.remarks());
        if (!scenario.cluster().isEmpty()) {
            NegationUnknownKey.find(catalog, workload).forEach(findings::add);
        }
        ActorSelectorIgnored.find(workload, stranded).ifPresent(findings::add);
        NotInRay.find(workload, scenario.rules()).ifPresent(findings::add);
        OptionsInCode.find(workload).ifPresent(findings::add);
        DeprecatedStrategy.find(workload).ifPresent(findings::add);
        findings.addAll(RayVersion.find(scenario, workload));
        return findings;
    }

    public List<Finding> asPlaced(WorkloadOutcome outcome) {
        return Stream.of(
                        SliceSplit.find(evidence, outcome),
                        RolloutOutage.find(outcome),
                        waste.find(outcome),
                        HoldsNoCpu.find(evidence, outcome),
                        StandingRequest.find(evidence, outcome),
                        FallbackUsed.find(evidence, outcome))
                .flatMap(Optional::stream)
                .toList();
    }
}
