package dev.berth.app.push;

import java.io.IOException;
import java.time.Duration;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** A head in zone a and a worker in zone b, started from the lab's Ray, so that a test can end them and start again. */
final class OwnRay implements AutoCloseable {
    static final String ADDRESS = "http://127.0.0.1:8265";

    /** Only a fault or a very busy machine uses this up: every wait ends as soon as the cluster's state allows. */
    static final Duration PATIENCE = Duration.ofMinutes(Long.getLong("berth.live.minutes", 4));

    private static final String NODE = "src/test/resources/live/node.py";

    private final Map<String, String> environment = new HashMap<>();
    private final List<Process> processes = new ArrayList<>();

    /** Starts the head, with authentication off if there is no token. */
    OwnRay(@Nullable String token) throws IOException {
        environment.put("RAY_AUTH_MODE", token == null ? "disabled" : "token");
        if (token != null) {
            environment.put("RAY_AUTH_TOKEN", token);
        }
        // Ray's own limits would end a start that is only slow.
        for (String seconds : List.of(
                "RAY_raylet_start_wait_time_s",
                "RAY_DASHBOARD_STARTUP_TIMEOUT_S",
                "RAY_DASHBOARD_SUBPROCESS_MODULE_WAIT_READY_TIMEOUT",
                "RAY_worker_register_timeout_seconds",
                "RAY_gcs_server_request_timeout_seconds")) {
            environment.put(seconds, String.valueOf(PATIENCE.toSeconds()));
        }
        environment.putAll(Map.of(
                "RAY_agent_register_timeout_ms",
                String.valueOf(PATIENCE.toMillis()),
                "RAY_health_check_failure_threshold",
                "100",
                "RAY_worker_niceness",
                "0",
                "RAY_enable_worker_prestart",
                "0",
                "RAY_prestart_worker_first_driver",
                "0"));
        python(NODE, "head");
    }

    void addWorker() throws IOException {
        python(NODE, "worker");
    }

    /** Starts a Python process that can reach this cluster, and ends with it. */
    Process python(String... arguments) throws IOException {
        ProcessBuilder builder = new ProcessBuilder(
                        Stream.concat(Stream.of("python"), Stream.of(arguments)).toList())
                .redirectOutput(ProcessBuilder.Redirect.DISCARD)
                .redirectError(ProcessBuilder.Redirect.INHERIT);
        builder.environment().putAll(environment);
        processes.add(builder.start());
        return processes.get(processes.size() - 1);
    }

    /** Kills every process, as the loss of the machines would. */
    @Override
    public void close() {
        List<ProcessHandle> all = processes.stream()
                .flatMap(process -> Stream.concat(Stream.of(process.toHandle()), process.descendants()))
                .toList();
        all.forEach(ProcessHandle::destroyForcibly);
        all.forEach(process -> process.onExit().join());
    }
}
