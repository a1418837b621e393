package dev.berth.engine.explain.setup;

import static dev.berth.engine.wording.Words.code;

import dev.berth.engine.finding.Finding;
import dev.berth.engine.finding.RuleId;
import dev.berth.engine.release.RayFeature;
import dev.berth.engine.release.RayRelease;
import dev.berth.engine.workload.Scenario;
import java.util.Optional;

/** Node types with a priority, on a release that has none or whose rule was only read. */
final class Priorities {
    private Priorities() {}

    static Optional<Finding> find(Scenario scenario) {
        RayRelease rules = scenario.rules();
        return scenario.cluster().types().stream()
                .filter(type -> type.priority() != 0)
                .findFirst()
                .map(type -> rules.has(RayFeature.PRIORITY)
                        ? RuleId.RAY_VERSION.warning(
                                type.origin().place(),
                                "On " + rules
                                        + ", `priority` decides between node types that score alike, and loses to a better fit. That comes from Ray's documentation, not from a recording.")
                        : RuleId.RAY_VERSION.error(
                                type.origin().place(),
                                rules + " refuses the `priority` of " + code(type.name())
                                        + ", so this plan is without it. Upgrade to " + RayFeature.PRIORITY.first()
                                        + " or later, or remove it."))
                .map(finding -> finding.about(RayFeature.PRIORITY.name()));
    }
}
