package dev.berth.app.live;

import static java.util.Objects.requireNonNullElse;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ArrayNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.berth.app.store.Home;
import dev.berth.engine.source.InputException;
import dev.berth.engine.source.Location;
import dev.berth.engine.source.SourceText;
import dev.berth.engine.source.Value;
import dev.berth.engine.source.YamlText;
import dev.berth.views.port.ClusterException;
import dev.berth.views.port.Connection;
import io.fabric8.kubernetes.client.Config;
import io.fabric8.kubernetes.client.KubernetesClientException;
import io.fabric8.kubernetes.client.http.HttpClient;
import io.fabric8.kubernetes.client.http.HttpRequest;
import io.fabric8.kubernetes.client.http.HttpResponse;
import io.fabric8.kubernetes.client.internal.KubeConfigUtils;
import io.fabric8.kubernetes.client.okhttp.OkHttpClientFactory;
import java.io.File;
import java.time.Duration;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.TimeoutException;
import okhttp3.HttpUrl;

/** KubeRay's objects in one namespace, through the user's kubeconfig. */
public final class Kubernetes implements AutoCloseable {
    public static final String CLUSTERS = "rayclusters";
    public static final String SERVICES = "rayservices";
    private static final int LONGEST_EXCERPT = 200;

    private final HttpUrl server;
    private final String namespace;
    private final HttpClient client;
    private final Duration timeout;

    public Kubernetes(Connection connection, Map<String, String> environment, Duration timeout) {
        this.timeout = timeout;
        String paths = environment.getOrDefault(
                "KUBECONFIG", Home.user(environment).resolve(".kube/config").toString());
        List<File> files = Arrays.stream(paths.split(File.pathSeparator))
                .map(File::new)
                .filter(file -> file.length() > 0)
                .toList();
        try {
            // Not autoConfigure: with a wrong context that falls back to some other cluster.
            Config config = Config.empty();
            KubeConfigUtils.merge(
                    config,
                    connection.context(),
                    files.stream()
                            .map(KubeConfigUtils::parseConfig)
                            .toArray(io.fabric8.kubernetes.api.model.Config[]::new));
            if (config.getCurrentContext() == null
                    || config.getCurrentContext().getContext() == null
                    || (connection.context() != null
                            && !connection
                                    .context()
                                    .equals(config.getCurrentContext().getName()))) {
                throw new InputException(
                        Location.startOf(paths),
                        files.isEmpty()
                                ? "There is no kubeconfig here. Set KUBECONFIG."
                                : connection.context() == null
                                        ? "This kubeconfig has no current context. Name one."
                                        : "This kubeconfig has no context " + Value.quote(connection.context()) + ".");
            }
            config.setRequestRetryBackoffLimit(0);
            server = HttpUrl.get(config.getMasterUrl());
            namespace =
                    requireNonNullElse(connection.namespace(), requireNonNullElse(config.getNamespace(), "default"));
            HttpClient.Factory factory = new OkHttpClientFactory();
            client = factory.newBuilder(config).build();
        } catch (InputException refused) {
            throw refused;
        } catch (RuntimeException unreadable) {
            // The parser's message may quote a line of the file, and so a token.
            throw new InputException(
                    Location.startOf(paths),
                    "This kubeconfig, or a certificate that it names, cannot be read. Does kubectl work with it?");
        }
    }

    public ObjectNode get(String plural, String name) {
        return send(client.newHttpRequestBuilder().uri(url(plural, name).toString()), name);
    }

    /** Applies a JSON patch if the object is still as it was read, after a dry run of the same. A conflict has status 409. */
    public void patch(String plural, JsonNode object, ArrayNode operations) {
        String name = object.at("/metadata/name").asText();
        ArrayNode guarded = Json.array()
                .add(operation("replace", "/metadata/resourceVersion", object.at("/metadata/resourceVersion")))
                .addAll(operations);
        for (boolean dry : List.of(true, false)) {
            HttpUrl.Builder url = url(plural, name)
                    .addQueryParameter("fieldValidation", "Strict")
                    .addQueryParameter("fieldManager", "berth");
            send(
                    client.newHttpRequestBuilder()
                            .uri((dry ? url.addQueryParameter("dryRun", "All") : url).toString())
                            .patch("application/json-patch+json", guarded.toString()),
                    name);
        }
    }

    public static ObjectNode operation(String op, String path, JsonNode value) {
        ObjectNode operation = Json.object().put("op", op).put("path", path);
        return op.equals("remove") ? operation : operation.set("value", value);
    }

    /** A RayCluster as an input, without its metadata and status, which change all the time. */
    public static SourceText asInput(ObjectNode cluster) {
        return new SourceText(
                "raycluster/" + cluster.at("/metadata/name").asText(),
                YamlText.document(Json.map(cluster.deepCopy().retain("apiVersion", "kind", "spec"))));
    }

    private HttpUrl.Builder url(String plural, String name) {
        for (String part : List.of(namespace, name)) {
            if (!part.matches("[a-z0-9]([a-z0-9.-]*[a-z0-9])?")) {
                throw new InputException(
                        Location.startOf("raycluster"),
                        Value.quote(part)
                                + " is no Kubernetes name: those have lower-case letters, digits, `-` and `.`.");
            }
        }
        return server.newBuilder()
                .addPathSegments("apis/ray.io/v1/namespaces")
                .addPathSegment(namespace)
                .addPathSegment(plural)
                .addPathSegment(name);
    }

    private ObjectNode send(HttpRequest.Builder request, String name) {
        String where = "Kubernetes at " + server.host() + ":" + server.port();
        HttpResponse<String> response;
        try {
            response = client.sendAsync(
                            request.timeout(timeout.toMillis(), TimeUnit.MILLISECONDS)
                                    .build(),
                            String.class)
                    .get(timeout.toMillis(), TimeUnit.MILLISECONDS);
        } catch (InterruptedException stopped) {
            Thread.currentThread().interrupt();
            throw new ClusterException("Stopped while waiting for " + where + ".");
        } catch (TimeoutException late) {
            throw new ClusterException(where + " did not answer within " + timeout.toSeconds() + " s.");
        } catch (ExecutionException | KubernetesClientException lost) {
            throw new ClusterException("Cannot reach " + where + ". Does kubectl work with this context?");
        }
        Optional<JsonNode> body =
                Json.parse(requireNonNullElse(response.body(), "")).filter(JsonNode::isObject);
        if (response.isSuccessful() && body.isPresent()) {
            return (ObjectNode) body.get();
        }
        // A strict refusal quotes the whole object, environment and all; the reason is at its end.
        String message = body.map(status -> status.path("message").asText())
                .orElse("something other than JSON")
                .replaceFirst("(?s)^.*(strict decoding error)", "$1");
        String why = switch (response.code()) {
            case 401 -> "refused the kubeconfig's credentials.";
            case 404 -> "has no " + Value.quote(name) + " in the namespace " + namespace + ".";
            case 409 -> "says that " + Value.quote(name) + " was changed meanwhile (409).";
            default ->
                "answered " + response.code() + ": "
                        + message.substring(Math.max(0, message.length() - LONGEST_EXCERPT));
        };
        throw new ClusterException(where + " " + why, response.code());
    }

    @Override
    public void close() {
        client.close();
    }
}
