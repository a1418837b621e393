package dev.berth.app.project;

import static org.assertj.core.api.Assertions.assertThat;

import org.junit.jupiter.api.Test;

class ValuesOptionTest {
    @Test
    void aPathIsQuotedOnlyWhereHelmWouldSplitIt() {
        assertThat(ChartInstallRenderer.valuesOption("C:\\My Files\\prod.yaml"))
                .isEqualTo("--values=C:\\My Files\\prod.yaml");
        assertThat(ChartInstallRenderer.valuesOption("a,b.yaml")).isEqualTo("--values=\"a,b.yaml\"");
        assertThat(ChartInstallRenderer.valuesOption("a\"b.yaml")).isEqualTo("--values=\"a\"\"b.yaml\"");
    }
}
