package dev.berth.app;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.contentOf;

import java.io.IOException;
import java.nio.file.Path;
import java.util.stream.Stream;

/** A Git repository in a test's folder. */
public final class GitRepository {
    public final Path root;
    private final Cli cli;
    private final String name;

    public GitRepository(Cli cli, String name) {
        this.cli = cli;
        this.name = name;
        root = cli.folder.resolve(name);
        cli.environment.put("PATH", System.getenv("PATH"));
        write(".gitignore", "ignored*\n");
        git("init", "-q");
    }

    public void write(String file, String text) {
        cli.file(name + "/" + file, text);
    }

    public void replace(String file, String old, String replacement) {
        String text = contentOf(root.resolve(file).toFile(), UTF_8);
        assertThat(text).contains(old);
        write(file, text.replace(old, replacement));
    }

    public void commit() {
        git("add", "-A");
        git(
                "-c",
                "user.name=Test",
                "-c",
                "user.email=test@example.com",
                "-c",
                "commit.gpgsign=false",
                "-c",
                "gc.auto=0",
                "commit",
                "-qm",
                "Change");
    }

    public void git(String... arguments) {
        try {
            Process git = new ProcessBuilder(Stream.concat(Stream.of("git"), Stream.of(arguments))
                            .toList())
                    .directory(root.toFile())
                    .redirectErrorStream(true)
                    .start();
            String printed = new String(git.getInputStream().readAllBytes(), UTF_8);
            assertThat(git.waitFor()).as(printed).isZero();
        } catch (IOException | InterruptedException failed) {
            throw new AssertionError(failed);
        }
    }
}
