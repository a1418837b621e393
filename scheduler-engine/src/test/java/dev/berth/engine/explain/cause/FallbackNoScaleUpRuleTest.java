package dev.berth.engine.explain.cause;

import dev.berth.engine.explain.RuleExample;
import dev.berth.engine.finding.RuleId;
import dev.berth.engine.finding.Severity;
import org.junit.jupiter.api.Test;

class FallbackNoScaleUpRuleTest {
    @Test
    void widensTheFirstChoice() {
        RuleExample.of(RuleId.FALLBACK_NO_SCALE_UP, """
                cluster: {node_types: {cpu: {resources: {CPU: 4}, labels: {zone: east}, max_workers: 2}}}
                workloads: [{name: w, kind: task, label_selector: {zone: west}, fallback_strategy: [{label_selector: {zone: east}}]}]
                """)
                .reports(Severity.ERROR, "Fallback 1 matches `cpu`")
                .isCuredBy("Select zone: in(west,east)")
                .isSilentWith("max_workers: 2", "min_workers: 1, max_workers: 2");
    }

    @Test
    void letsTheAutoscalerLaunchForALooserFallbackBeforeItKeepsAHostUp() {
        RuleExample.of(RuleId.FALLBACK_NO_SCALE_UP, """
                cluster: {node_types: {gpu: {resources: {CPU: 4}, labels: {zone: east}, max_workers: 2}}}
                workloads:
                  - name: w
                    kind: task
                    label_selector: {zone: east, market: spot}
                    fallback_strategy: [{label_selector: {zone: east}}]
                """).isCuredBy("Drop market=spot, as the fallback does");
    }

    @Test
    void widensEveryClauseInWhichTheFallbackDiffers() {
        RuleExample.of(RuleId.FALLBACK_NO_SCALE_UP, """
                cluster: {node_types: {gpu: {resources: {CPU: 4}, labels: {zone: east, market: fixed}, max_workers: 2}}}
                workloads:
                  - name: w
                    kind: task
                    label_selector: {zone: west, market: spot}
                    fallback_strategy: [{label_selector: {zone: east, market: fixed}}]
                """)
                .isCuredBy("Select zone: in(west,east); Select market: in(spot,fixed)");
    }
}
