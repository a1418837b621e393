package dev.berth.engine.explain.setup;

import static dev.berth.engine.wording.Words.codes;

import dev.berth.engine.cluster.Cluster;
import dev.berth.engine.finding.Finding;
import dev.berth.engine.finding.RuleId;
import dev.berth.engine.origin.Field;
import dev.berth.engine.origin.Origin;
import dev.berth.engine.origin.SourceChange;
import dev.berth.engine.workload.Scenario;
import dev.berth.engine.workload.Workload;
import java.util.List;
import java.util.Optional;

/** An autoscaler that is blind to the labels that work selects. */
final class AutoscalerConfig {
    private AutoscalerConfig() {}

    static Optional<Finding> find(Scenario scenario) {
        Origin origin = scenario.cluster().written().scaling();
        if (origin == null || scenario.cluster().scaling() != Cluster.Scaling.V1) {
            return Optional.empty();
        }
        List<String> selecting = scenario.workloads().stream()
                .filter(workload -> !workload.clauses().isEmpty())
                .map(Workload::name)
                .toList();
        Finding finding = RuleId.AUTOSCALER_CONFIG.warning(
                origin.place(Field.AUTOSCALER),
                "Autoscaler v1 ignores labels, so it may launch the wrong type, or nothing, for " + codes(selecting, 3)
                        + "; this plan is approximate. Use autoscaler v2.");
        Optional<Finding> cured = origin.field(Field.AUTOSCALER)
                .map(at -> finding.curedBy("Use autoscaler v2", new SourceChange.Replace(at, "v2")));
        return selecting.isEmpty() ? Optional.empty() : Optional.of(cured.orElse(finding));
    }
}
