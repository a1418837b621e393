package dev.berth.engine.explain.intent;

import dev.berth.engine.explain.RuleExample;
import dev.berth.engine.finding.RuleId;
import dev.berth.engine.finding.Severity;
import org.junit.jupiter.api.Test;

class ServeSelectorNotOnBundlesRuleTest {
    @Test
    void movesTheSelectorToTheBundles() {
        RuleExample.of(RuleId.ACTOR_SELECTOR_IGNORED, """
                workloads: [{name: w, kind: serve_deployment, placement_group_bundles: [{CPU: 1}], ray_actor_options: {label_selector: {zone: west}}}]
                """)
                .reports(Severity.ERROR, "stays in STARTING")
                .isCuredBy("Select on the bundles too")
                .isSilentWith("placement_group_bundles: [{CPU: 1}], ", "");
    }
}
