package dev.berth.app.cli.terminal;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.io.PrintWriter;
import java.io.StringWriter;
import java.time.Duration;
import java.util.Map;
import java.util.regex.Pattern;
import org.junit.jupiter.api.Test;

class ProgressLineTest {
    private static final String ERASE = "\r\033[K";

    private final StringWriter screen = new StringWriter();
    private final ProgressLine progress = new ProgressLine(new PrintWriter(screen), new PrintWriter(screen));
    private final Terminal terminal = progress.terminal(new ByteArrayInputStream(new byte[] {'\n'}), Map.of());

    @Test
    void appearsLateAndIsErasedBeforeOutputAndAtTheEnd() {
        progress.describe("prod");
        progress.tick(Duration.ofSeconds(1));
        assertThat(screen.toString()).isEmpty();
        progress.tick(Duration.ofSeconds(2));
        terminal.line("result");
        progress.tick(Duration.ofSeconds(3));
        progress.close();
        assertThat(progress.tick(Duration.ofSeconds(4))).isFalse();
        assertThat(screen.toString().split(Pattern.quote(ERASE), -1))
                .containsExactly(
                        "", "| Working on prod, 2 s", "result" + System.lineSeparator(), "/ Working on prod, 3 s", "");
    }

    @Test
    void leavesAPromptAloneUntilItIsAnswered() throws IOException {
        terminal.err().print("Apply? ");
        progress.tick(Duration.ofSeconds(5));
        assertThat(screen.toString()).isEqualTo("Apply? ");
        assertThat(terminal.in().read()).isEqualTo('\n');
        progress.tick(Duration.ofSeconds(6));
        assertThat(screen.toString()).endsWith("Working, 6 s");
    }
}
