package dev.berth.app.live;

import static dev.berth.engine.wording.Words.quote;
import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNullElse;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.berth.service.live.ClusterException;
import java.io.File;
import java.io.IOException;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.FutureTask;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.TimeoutException;

/** Runs a kubeconfig's credential plugin as kubectl does when it has no terminal. */
final class ExecPlugin {
    private static final int MAX_OUTPUT_BYTES = 1 << 20;

    private ExecPlugin() {}

    /** The {@code status} of the ExecCredential that it prints. */
    static KubeConfig.Section run(KubeConfig config, Map<String, String> environment, Duration timeout) {
        KubeConfig.Section user = config.user();
        JsonNode exec = user.fields().path("exec");
        if (Json.has(exec, "interactiveMode", "Always")) {
            throw user.unsupported("an `exec` plugin with `interactiveMode: Always`");
        }
        String name = exec.path("command").asText();
        List<String> command = new ArrayList<>(List.of(
                name.contains(File.separator) ? user.file().resolveSibling(name).toString() : name));
        exec.path("args").forEach(argument -> command.add(argument.asText()));
        // What it says to the user, such as where to sign in, comes on standard error.
        ProcessBuilder builder = new ProcessBuilder(command).redirectError(ProcessBuilder.Redirect.INHERIT);
        builder.environment().putAll(environment);
        for (JsonNode each : exec.path("env")) {
            builder.environment()
                    .put(each.path("name").asText(), each.path("value").asText(""));
        }
        builder.environment()
                .put("KUBERNETES_EXEC_INFO", info(exec, config.cluster()).toString());
        String plugin = "The kubeconfig's `exec` plugin " + quote(name);
        Process process;
        try {
            process = builder.start();
        } catch (IOException absent) {
            throw user.refuse(
                    (plugin + " cannot be started. " + exec.path("installHint").asText("")).strip());
        }
        return new KubeConfig.Section(
                Json.parse(output(process, plugin, timeout))
                        .filter(credential -> credential.path("apiVersion").equals(exec.path("apiVersion")))
                        .map(credential -> credential.path("status"))
                        .filter(status -> status.hasNonNull("token") || status.hasNonNull("clientCertificateData"))
                        .orElseThrow(() ->
                                new ClusterException(plugin + " printed no ExecCredential of its `apiVersion`.", 401)),
                user.file());
    }

    private static JsonNode info(JsonNode exec, KubeConfig.Section cluster) {
        ObjectNode info = Json.object()
                .put("kind", "ExecCredential")
                .put("apiVersion", exec.path("apiVersion").asText());
        info.putObject("spec").put("interactive", false);
        if (exec.path("provideClusterInfo").asBoolean()) {
            ObjectNode shared = cluster.fields().deepCopy();
            shared.retain("server", "tls-server-name", "insecure-skip-tls-verify", "proxy-url", "disable-compression");
            ObjectNode about = info.withObject("/spec/cluster").setAll(shared);
            cluster.pem("certificate-authority")
                    .ifPresent(pem -> about.put("certificate-authority-data", pem.getBytes(UTF_8)));
            cluster.fields()
                    .path("extensions")
                    .valueStream()
                    .filter(extension -> Json.has(extension, "name", "client.authentication.k8s.io/exec"))
                    .forEach(extension -> about.set("config", extension.get("extension")));
        }
        return info;
    }

    /** A failure has status 401, since nothing was sent. */
    private static String output(Process process, String plugin, Duration timeout) {
        FutureTask<String> reading = new FutureTask<>(() -> {
            process.getOutputStream().close();
            byte[] bytes = process.getInputStream().readNBytes(MAX_OUTPUT_BYTES + 1);
            if (bytes.length > MAX_OUTPUT_BYTES) {
                throw new IOException("it printed more than " + (MAX_OUTPUT_BYTES >> 20) + " MiB");
            }
            if (process.waitFor() != 0) {
                throw new IOException("its exit status is " + process.exitValue());
            }
            return new String(bytes, UTF_8);
        });
        Thread reader = new Thread(reading, "berth-exec-plugin");
        reader.setDaemon(true);
        reader.start();
        try {
            return reading.get(timeout.toMillis(), TimeUnit.MILLISECONDS);
        } catch (ExecutionException failed) {
            throw new ClusterException(
                    plugin + " failed: "
                            + requireNonNullElse(failed.getCause(), failed).getMessage() + ".",
                    401);
        } catch (TimeoutException | InterruptedException late) {
            throw new ClusterException(plugin + " did not finish within " + timeout.toSeconds() + " s.", 401);
        } finally {
            process.destroy();
        }
    }
}
