package dev.berth.engine.python;

import static org.assertj.core.api.Assertions.assertThat;

import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class LargeProgramTest {
    private static final String ACTOR = "\n@ray.remote(num_cpus=1)\nclass A: pass\n";

    @ParameterizedTest
    @ValueSource(strings = {"[%s]", "(%s)", "{'rows': [%s], 'n': 1}", "[[%s], os.name]"})
    void readsTheCodeAroundALargeTableAndCallsTheTableUnknown(String shape) {
        String table =
                "TABLE = " + shape.formatted("('f(x) ] \\'', -1.5e3, None),  # a ) comment\n".repeat(60_000)) + ACTOR;
        assertThat(ProgramFiles.needs(ProgramFiles.program(table + "a = A.remote()")))
                .isEqualTo("A 1x{CPU=1}");
        assertThat(ProgramFiles.needs(ProgramFiles.program(table + "a = [A.remote() for _ in TABLE[0]]")))
                .contains("?[count");
    }

    @Test
    void keepsTheArgumentsOfALargeCall() {
        String call = "n = max(" + "1,    ".repeat(20_000) + "3)";
        assertThat(ProgramFiles.needs(ProgramFiles.program(call + ACTOR + "a = [A.remote() for _ in range(n)]")))
                .isEqualTo("A 3x{CPU=1}");
    }

    @Test
    void callsAFileWithTooMuchCodeUnknown() {
        assertThat(ProgramFiles.needs(ProgramFiles.program("x=1\n".repeat(110_000) + ACTOR + "a = A.remote()")))
                .isEqualTo("app.py ?[code]");
    }
}
