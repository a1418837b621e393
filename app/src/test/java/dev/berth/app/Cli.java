package dev.berth.app;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.fasterxml.jackson.databind.JsonNode;
import dev.berth.app.cli.BerthCommand;
import dev.berth.app.cli.terminal.Terminal;
import dev.berth.app.live.http.Json;
import dev.berth.resources.EmbeddedResources;
import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.io.PrintWriter;
import java.io.StringWriter;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;

/** Runs the command line with a folder of its own: in this process, or through the jar or the package's launcher that {@code -Dberth.jar} names. */
public final class Cli {
    public record Run(int status, String out, String err) {
        public JsonNode json() {
            return Json.parse(out).orElseThrow(() -> new AssertionError("Not JSON: " + this));
        }

        public String all() {
            return out + err;
        }
    }

    public final Map<String, String> environment = new HashMap<>();
    public final Path folder;
    public InputStream input = InputStream.nullInputStream();
    public boolean interactive;

    public Cli(Path folder) {
        this.folder = folder;
        environment.put("HOME", folder.toString());
        environment.put("BERTH_HOME", folder.resolve("home").toString());
    }

    public Run run(String... arguments) {
        String jar = System.getProperty("berth.jar");
        try {
            return jar == null ? runHere(arguments) : runJar(jar, arguments);
        } catch (IOException | InterruptedException failed) {
            throw new AssertionError(failed);
        }
    }

    private Run runJar(String jar, String... arguments) throws IOException, InterruptedException {
        List<String> command = new ArrayList<>(
                jar.endsWith(".jar")
                        ? List.of(ChildJava.JAVA, "-XX:TieredStopAtLevel=1", "-XX:+UseSerialGC", "-jar", jar)
                        : List.of(jar));
        command.addAll(List.of(arguments));
        Path err = folder.resolve("stderr.txt");
        ProcessBuilder builder = new ProcessBuilder(command).redirectError(err.toFile());
        builder.environment().keySet().retainAll(Set.of("PATH", "LANG", "SystemRoot"));
        builder.environment().putAll(environment);
        Process process = builder.start();
        process.getOutputStream().close();
        String out = new String(process.getInputStream().readAllBytes(), UTF_8);
        return new Run(process.waitFor(), out, Files.readString(err));
    }

    private Run runHere(String... arguments) {
        StringWriter out = new StringWriter();
        StringWriter err = new StringWriter();
        int status = BerthCommand.run(
                new Terminal(input, new PrintWriter(out), new PrintWriter(err), environment, interactive),
                files -> ConsolePrerequisites.missing(Map.of()),
                arguments);
        return new Run(status, out.toString(), err.toString());
    }

    /** Answers "y" at the prompt, after doing something to the cluster while the user thinks. */
    public void meanwhile(Runnable change) {
        interactive = true;
        input = new ByteArrayInputStream("y\n".getBytes(UTF_8)) {
            @Override
            public synchronized int read(byte[] into, int offset, int length) {
                change.run();
                return super.read(into, offset, length);
            }
        };
    }

    public String file(String name, String text) {
        try {
            Files.createDirectories(folder.resolve(name).getParent());
            return Files.writeString(folder.resolve(name), text).toString();
        } catch (IOException failed) {
            throw new UncheckedIOException(failed);
        }
    }

    /** A folder with the files of an embedded example. */
    public String example(String id) {
        EmbeddedResources.Example example = EmbeddedResources.example(id);
        example.files().forEach(name -> file(id + "/" + name, example.text(name)));
        return folder.resolve(id).toString();
    }

    public static String resource(String path) {
        try (InputStream in = Cli.class.getResourceAsStream("/" + path)) {
            return new String(in.readAllBytes(), UTF_8);
        } catch (IOException failed) {
            throw new UncheckedIOException(failed);
        }
    }
}
