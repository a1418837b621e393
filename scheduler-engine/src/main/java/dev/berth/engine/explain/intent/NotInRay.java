package dev.berth.engine.explain.intent;

import static dev.berth.engine.wording.Words.code;

import dev.berth.engine.finding.Finding;
import dev.berth.engine.finding.RuleId;
import dev.berth.engine.origin.Field;
import dev.berth.engine.origin.Origin;
import dev.berth.engine.release.RayRelease;
import dev.berth.engine.workload.Demand;
import dev.berth.engine.workload.Workload;
import java.util.Optional;

/** Arguments that Berth plans as they were designed, and Ray refuses. */
final class NotInRay {
    private NotInRay() {}

    static Optional<Finding> find(Workload workload, RayRelease rules) {
        if (!(workload.demand() instanceof Demand.Gangs gangs)
                || gangs.choices().size() < 2) {
            return Optional.empty();
        }
        Origin at = workload.origin().place(Field.GROUP_FALLBACKS);
        return Optional.of(
                RuleId.NOT_IN_RAY.error(
                        at,
                        rules + " has no fallbacks for placement groups: it refuses " + code(at.key())
                                + ", or drops it from a config file. Berth plans " + code(workload.name())
                                + " as designed, and a push sends the alternative that the plan chose. In your own code, pass that one alone."));
    }
}
