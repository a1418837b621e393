package dev.berth.views.whatif;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.berth.views.Bench;
import org.junit.jupiter.api.Test;

class WhatIfEditorTest {
    @Test
    void addedReplicasLaunchNodesAndCanBeTakenBack() {
        Bench bench = Bench.example("tour");
        WhatIfEditor experiments = new WhatIfEditor(bench.workbench.planContext());
        experiments.grow("chat", 5);
        assertThat(bench.result().diff().describe())
                .contains("chat grows: from 3 to 8", "h100 launches 4 hosts, against 2");
        experiments.active().get(0).undo().run();
        assertThat(bench.result().diff()).isNull();
    }

    @Test
    void takingASliceAwayLeavesItsTypeInStock() {
        Bench bench = Bench.example("tour");
        WhatIfEditor experiments = new WhatIfEditor(bench.workbench.planContext());
        experiments.takeAway("ray.io/tpu-slice-name=tpu-v6e-0", true);
        assertThat(experiments.active()).hasSize(1);
        assertThat(bench.result().diff().describe()).anyMatch(line -> line.startsWith("pretrain moves"));
    }

    @Test
    void aSelectorThatMatchesNothingIsRefused() {
        Bench bench = Bench.example("spot-first");
        WhatIfEditor experiments = new WhatIfEditor(bench.workbench.planContext());
        assertThatThrownBy(() -> experiments.takeAway("ray.io/market-type=sopt", true))
                .hasMessageContaining("matches no node")
                .hasMessageContaining("`spot`");
        assertThat(experiments.active()).isEmpty();
    }
}
