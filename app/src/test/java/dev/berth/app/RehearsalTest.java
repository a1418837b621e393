package dev.berth.app;

import static org.assertj.core.api.Assertions.assertThat;

import org.junit.jupiter.api.Test;

class RehearsalTest {
    @Test
    void goesThroughPlacementAndScaleUp() {
        assertThat(Rehearsal.plan().summary()).isEqualTo("2 after scale-up");
    }
}
