package dev.berth.app;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import java.io.File;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** A folder of inputs in which a test runs Berth, Git and the renderers. */
public final class Repository {
    private static final Path RESOURCES = Path.of("src/test/resources");

    public final Path root;
    public final Cli cli;

    public Repository(Path root) {
        this.root = root;
        cli = new Cli(root);
        cli.environment.put("PATH", System.getenv("PATH"));
    }

    /** Skips the test where a program is not installed. CI installs them all, so there a missing one is a failure. */
    public static void needs(String... programs) {
        for (String program : programs) {
            boolean installed = isInstalled(program);
            if (System.getenv("BERTH_CI") != null) {
                assertThat(installed).as("%s is on the PATH", program).isTrue();
            }
            assumeTrue(installed, program + " is not installed");
        }
    }

    private static boolean isInstalled(String program) {
        return Stream.of(System.getenv("PATH").split(File.pathSeparator, -1))
                .anyMatch(folder -> new File(folder, program).canExecute());
    }

    /** Copies a folder of the test resources into this one. */
    public Repository with(String resources) {
        return copy(RESOURCES.resolve(resources), root);
    }

    /** Adds a chart under {@code charts/ray-cluster}: the one that BERTH_KUBERAY_CHART names, or else a small one like it. */
    public Repository withChart() {
        needs("helm");
        String named = System.getenv("BERTH_KUBERAY_CHART");
        return copy(
                named == null ? RESOURCES.resolve("charts/ray-cluster") : Path.of(named),
                root.resolve("charts/ray-cluster"));
    }

    /** Changes the chart as the manual says, so that a group's {@code rayLabels} reach Ray. */
    public Repository withRayLabels() {
        String template = "charts/ray-cluster/templates/raycluster-cluster.yaml";
        return write(
                template,
                text(template)
                        .replaceAll(
                                "groupName: \\{\\{ (\\$groupName|first \\.) }}",
                                "$0\n    labels: {{ toJson (\\$values.rayLabels | default dict) }}")
                        .replaceAll(
                                "groupName: \\{\\{ .Values.worker.groupName }}",
                                "$0\n    labels: {{ toJson (.Values.worker.rayLabels | default dict) }}"));
    }

    private Repository copy(Path from, Path to) {
        try (Stream<Path> files = Files.walk(from)) {
            for (Path file : files.filter(Files::isRegularFile).toList()) {
                Path target = to.resolve(from.relativize(file));
                Files.createDirectories(target.getParent());
                Files.write(target, Files.readAllBytes(file));
            }
            return this;
        } catch (IOException failed) {
            throw new UncheckedIOException(failed);
        }
    }

    public Repository write(String name, String text) {
        cli.file(name, text);
        return this;
    }

    public Repository replace(String name, String old, String text) {
        assertThat(text(name)).contains(old);
        return write(name, text(name).replace(old, text));
    }

    public String text(String name) {
        try {
            return new String(Files.readAllBytes(root.resolve(name)), UTF_8);
        } catch (IOException failed) {
            throw new UncheckedIOException(failed);
        }
    }

    /** By name, the text of every file but Git's. */
    public Map<String, String> texts() {
        try (Stream<Path> files = Files.walk(root)) {
            return files.filter(Files::isRegularFile)
                    .map(file -> root.relativize(file).toString())
                    .filter(name -> !name.startsWith(".git") && !name.equals("stderr.txt"))
                    .collect(Collectors.toMap(name -> name, this::text, (first, second) -> first, TreeMap::new));
        } catch (IOException failed) {
            throw new UncheckedIOException(failed);
        }
    }

    /** Runs a command line whose words are parted by spaces. A word that names a file here stands for its path. */
    public Cli.Run berth(String command) {
        return cli.run(Stream.of(command.split(" ", -1))
                .map(word -> Files.exists(root.resolve(word))
                        ? root.resolve(word).normalize().toString()
                        : word)
                .toArray(String[]::new));
    }

    /** Runs a program here, which must succeed, and returns what it printed. */
    public String run(String... command) {
        needs(command[0]);
        try {
            ProcessBuilder builder =
                    new ProcessBuilder(command).directory(root.toFile()).redirectErrorStream(true);
            builder.environment().put("GIT_CONFIG_GLOBAL", "/dev/null");
            Process process = builder.start();
            String output = new String(process.getInputStream().readAllBytes(), UTF_8);
            assertThat(process.waitFor())
                    .as("%s printed: %s", List.of(command), output)
                    .isZero();
            return output;
        } catch (IOException | InterruptedException failed) {
            throw new AssertionError(failed);
        }
    }

    public Repository commit() {
        run("git", "init", "-q");
        run("git", "add", "-A");
        run("git", "-c", "user.name=Test", "-c", "user.email=test@example.com", "commit", "-qm", "A commit");
        return this;
    }

    public void applyWithGit(String diff) {
        write(".git/berth.patch", diff);
        run("git", "apply", ".git/berth.patch");
    }
}
