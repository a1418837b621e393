package dev.berth.app;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.IOException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;

/** A run of this Java in a process of its own, with both of its streams as one text. */
public record ChildJava(String output, int status) {
    public static final String CLASS_PATH = System.getProperty("java.class.path");

    public static final String JAVA =
            Path.of(System.getProperty("java.home"), "bin", "java").toString();

    static ChildJava run(String... arguments) throws IOException, InterruptedException {
        List<String> command = new ArrayList<>(List.of(arguments));
        command.add(0, JAVA);
        Process process = new ProcessBuilder(command).redirectErrorStream(true).start();
        return new ChildJava(new String(process.getInputStream().readAllBytes(), UTF_8), process.waitFor());
    }
}
