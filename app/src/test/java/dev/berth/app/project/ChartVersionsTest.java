package dev.berth.app.project;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class ChartVersionsTest {
    @ParameterizedTest
    @CsvSource(
            delimiter = ';',
            value = {
                "1.2.3;1.2.3;1.2.4",
                "v1.2.3;1.2.3;1.2.3-rc.0",
                "^1.2.0;1.10.0;2.0.0",
                "^0.6.0;0.6.9;0.7.0",
                "~1.2.1;1.2.9;1.3.0",
                "1.x;1.9.0;2.0.0",
                "1.2.*;1.2.7;1.3.0",
                ">= 1.0.0, <1.5;1.4.9;1.5.0",
                "1.0 - 1.2;1.2.5;1.3.0",
                "^1 || ^3;3.1.0;2.0.0",
                "*;9.9.9;1.0.0-rc.1"
            })
    void aRangeTakesOneVersionAndNotAnother(String range, String inside, String outside) {
        assertThat(ChartVersions.matches(range, inside)).isTrue();
        assertThat(ChartVersions.matches(range, outside)).isFalse();
        assertThat(ChartVersions.matches(range, ChartVersions.oneIn(range))).isTrue();
    }

    @Test
    void versionsAreOrderedByTheirNumbers() {
        assertThat(Stream.of("1.10.0", "1.9.0", "1.10.0-rc.1").sorted(ChartVersions.ORDER))
                .containsExactly("1.9.0", "1.10.0-rc.1", "1.10.0");
    }
}
