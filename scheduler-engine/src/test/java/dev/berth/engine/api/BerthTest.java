package dev.berth.engine.api;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.util.Map;
import org.junit.jupiter.api.Test;

class BerthTest {
    private static final Input CLUSTER = new Input(
            "cluster.yaml",
            "cluster: {node_types: {gpu: {resources: {GPU: 1}, labels: {zone: a}, max_workers: 2}}, nodes: [{id: n, type: gpu}]}");

    private static Berth with(String zone) {
        return Berth.read(
                CLUSTER,
                new Input(
                        "work.yaml",
                        "workloads:\n- {name: w, kind: actor, count: 2, resources: {GPU: 1}, label_selector: {zone: "
                                + zone + "}}"));
    }

    @Test
    void plans() {
        Report report = with("a").plan();
        assertThat(report.passes()).isTrue();
        assertThat(report.launch()).isEqualTo(Map.of("gpu", 1));
        assertThat(report.workloads().get(0).placements())
                .extracting(Report.Placement::node)
                .containsExactly("n", "gpu-0-0");
    }

    @Test
    void takesTheWhatIfSwitches() {
        assertThat(with("a").withoutAutoscaling().plan().passes()).isFalse();
        assertThat(with("a").withUnavailable("gpu").plan().findings().get(0).message())
                .contains("out of stock");
        assertThat(with("a").withoutNodes("zone=a").plan().launch()).isEqualTo(Map.of("gpu", 2));
    }

    @Test
    void checksAndFixes() {
        assertThat(with("b").check())
                .singleElement()
                .satisfies(finding -> assertThat(finding.rule() + " " + finding.file() + ":" + finding.line())
                        .isEqualTo("no-match work.yaml:2"));
        assertThat(Berth.read(with("b").fix().toArray(Input[]::new)).plan().passes())
                .isTrue();
    }

    @Test
    void refusesWithItsOwnException() {
        assertThatThrownBy(() -> with("'a b'"))
                .isInstanceOfSatisfying(
                        InvalidInputException.class,
                        refused -> assertThat(refused.file() + ":" + refused.line())
                                .isEqualTo("work.yaml:2"));
    }

    @Test
    void refusesATypeThatDoesNotExist() {
        assertThatThrownBy(() -> with("a").withUnavailable("gpus"))
                .isInstanceOf(InvalidInputException.class)
                .hasMessageContaining("The types are `gpu`");
    }
}
