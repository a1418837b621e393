package dev.berth.app.process;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class InstalledProgramsTest {
    @TempDir
    Path folder;

    private Path program(String name) throws IOException {
        Path file = Files.createFile(folder.resolve(name));
        assertThat(file.toFile().setExecutable(true)).isTrue();
        return file;
    }

    @Test
    void windowsGetsTheShimAndOthersTheScriptBesideIt() throws IOException {
        Path script = program("helm");
        Path shim = program("helm.cmd");
        Map<String, String> environment = Map.of("Path", folder.toString());
        assertThat(InstalledPrograms.onPath("helm", environment, true)).contains(shim);
        assertThat(InstalledPrograms.onPath("helm.cmd", environment, true)).contains(shim);
        assertThat(InstalledPrograms.onPath("helm", environment, false)).contains(script);
        Path binary = program("helm.exe");
        assertThat(InstalledPrograms.onPath("helm", environment, true)).contains(binary);
    }

    @Test
    void skipsRelativeFolders() throws IOException {
        program("helm");
        String relative = Path.of("").toAbsolutePath().relativize(folder).toString();
        assertThat(InstalledPrograms.onPath("helm", Map.of("PATH", relative), false))
                .isEmpty();
    }

    @Test
    void aShimGetsNothingThatItsShellWouldInterpret() throws IOException {
        Path shim = folder.resolve("helm.CMD");
        assertThat(InstalledPrograms.command(shim, List.of("--values=my values.yaml"))
                        .command())
                .containsExactly(shim.toString(), "--values=my values.yaml");
        for (String argument : List.of("a=%PATH%", "a=\" & calc", "a=!b!", "a\nb")) {
            assertThatThrownBy(() -> InstalledPrograms.command(shim, List.of(argument)))
                    .hasMessageContaining("batch file");
            assertThat(InstalledPrograms.command(folder.resolve("helm.exe"), List.of(argument))
                            .command())
                    .endsWith(argument);
        }
    }
}
