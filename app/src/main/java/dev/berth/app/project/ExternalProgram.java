package dev.berth.app.project;

import static dev.berth.engine.wording.Words.code;
import static java.nio.charset.StandardCharsets.UTF_8;

import dev.berth.engine.input.InputException;
import dev.berth.engine.input.InputLimits;
import dev.berth.engine.text.Location;
import java.io.File;
import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.Future;
import java.util.concurrent.FutureTask;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.TimeoutException;
import java.util.stream.Stream;

/** Runs one of the user's programs, with no shell, no input and a time limit. */
record ExternalProgram(Path file, Map<String, String> environment) {
    private static final int SECONDS = 60;
    private static final int MOST_COMPLAINT = 4000;

    /** How a run ended. */
    @SuppressWarnings("ArrayRecordComponent") // It is never compared.
    record Ended(int status, byte[] out, String complaint) {
        String text() {
            return new String(out, UTF_8);
        }
    }

    /** A relative entry of the PATH is passed over: it could name a folder of the repository. */
    static Optional<ExternalProgram> find(String name, Map<String, String> environment) {
        String folders = environment.getOrDefault("PATH", environment.getOrDefault("Path", ""));
        return Stream.of(folders.split(File.pathSeparator, -1))
                .flatMap(folder -> Stream.of(new File(folder, name), new File(folder, name + ".exe"))
                        .filter(file -> new File(folder).isAbsolute()))
                .filter(file -> file.isFile() && file.canExecute())
                .findFirst()
                .map(file -> new ExternalProgram(file.toPath(), environment));
    }

    ExternalProgram with(String variable, String value) {
        Map<String, String> all = new HashMap<>(environment);
        all.put(variable, value);
        return new ExternalProgram(file, all);
    }

    Ended run(Path folder, List<String> arguments, Location blamed) {
        ProcessBuilder builder = new ProcessBuilder(Stream.concat(Stream.of(file.toString()), arguments.stream())
                        .toList())
                .directory(folder.toAbsolutePath().toFile());
        builder.environment().clear();
        builder.environment().putAll(environment);
        String name = code(FileTree.name(file));
        Process process = null;
        try {
            process = builder.start();
            process.getOutputStream().close();
            long deadline = System.nanoTime() + TimeUnit.SECONDS.toNanos(SECONDS);
            Future<byte[]> complaint = drain(process.getErrorStream());
            byte[] out = drain(process.getInputStream()).get(SECONDS, TimeUnit.SECONDS);
            if (out.length > InputLimits.FILE_CHARACTERS) {
                throw new InputException(
                        blamed, name + " printed more than " + (InputLimits.FILE_CHARACTERS >> 20) + " MiB.");
            }
            int status = process.onExit()
                    .get(deadline - System.nanoTime(), TimeUnit.NANOSECONDS)
                    .exitValue();
            byte[] said = complaint.get(deadline - System.nanoTime(), TimeUnit.NANOSECONDS);
            return new Ended(status, out, new String(said, 0, Math.min(said.length, MOST_COMPLAINT), UTF_8).strip());
        } catch (TimeoutException slow) {
            throw new InputException(blamed, name + " had not finished after " + SECONDS + " s, and was ended.");
        } catch (IOException | ExecutionException failed) {
            throw new InputException(blamed, "Cannot run " + name + ": " + failed.getMessage());
        } catch (InterruptedException interrupted) {
            Thread.currentThread().interrupt();
            throw new InputException(blamed, name + " was interrupted.");
        } finally {
            if (process != null && process.isAlive()) {
                process.descendants().forEach(ProcessHandle::destroyForcibly);
                process.destroyForcibly();
            }
        }
    }

    private static Future<byte[]> drain(InputStream stream) {
        FutureTask<byte[]> task = new FutureTask<>(() -> stream.readNBytes(InputLimits.FILE_CHARACTERS + 1));
        Thread reader = new Thread(task, "berth-pipe");
        reader.setDaemon(true);
        reader.start();
        return task;
    }
}
