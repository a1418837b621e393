package dev.berth.app;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.condition.EnabledOnOs;
import org.junit.jupiter.api.condition.OS;

class ConsolePrerequisitesTest {
    private static final Map<String, String> WITH_DISPLAY = Map.of("DISPLAY", ":1");

    @Test
    void findsThisPlatformsJavaFx() {
        assertThat(ConsolePrerequisites.missing(WITH_DISPLAY)).isEmpty();
    }

    @Test
    void aJarFromAnotherPlatformIsNotBlamedOnTheDisplay() {
        for (Map<String, String> environment : List.of(WITH_DISPLAY, Map.<String, String>of())) {
            assertThat(ConsolePrerequisites.missing(environment, name -> name.endsWith(".class"))
                            .orElseThrow())
                    .contains("no JavaFX for")
                    .doesNotContain("display");
        }
    }

    @Test
    @EnabledOnOs(OS.LINUX)
    void saysWhenThereIsNoDisplay() {
        assertThat(ConsolePrerequisites.missing(Map.of()).orElseThrow()).contains("no display");
    }
}
