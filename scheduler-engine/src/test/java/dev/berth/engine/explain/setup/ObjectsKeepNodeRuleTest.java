package dev.berth.engine.explain.setup;

import static dev.berth.engine.kubernetes.OnKubernetes.plan;
import static dev.berth.engine.kubernetes.OnKubernetes.said;
import static org.assertj.core.api.Assertions.assertThat;

import dev.berth.engine.finding.RuleId;
import org.junit.jupiter.api.Test;

class ObjectsKeepNodeRuleTest {
    private static String about(String available) {
        return said(plan("""
                cluster:
                  node_types: {cpu: {resources: {CPU: 4}, max_workers: 2}}
                  nodes: [{id: a, type: cpu, resources: {CPU: 4, object_store_memory: 8Gi}, available: {%s}}]
                """.formatted(available)), RuleId.OBJECTS_KEEP_NODE);
    }

    @Test
    void namesOnlyANodeThatHoldsObjectsAndRunsNothing() {
        assertThat(about("object_store_memory: 6Gi")).contains("Nothing runs on `a`", "2Gi");
        assertThat(about("CPU: 3, object_store_memory: 6Gi")).isEmpty();
        assertThat(about("object_store_memory: 8Gi")).isEmpty();
    }
}
