package dev.berth.app.live;

import static dev.berth.engine.wording.Words.quote;
import static java.util.Objects.requireNonNullElse;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ArrayNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.berth.engine.format.document.YamlWriter;
import dev.berth.engine.input.InputException;
import dev.berth.engine.text.SourceText;
import dev.berth.service.live.ClusterException;
import dev.berth.service.live.Connection;
import java.io.IOException;
import java.io.InterruptedIOException;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import javax.net.ssl.SSLException;
import okhttp3.HttpUrl;
import okhttp3.OkHttpClient;
import okhttp3.Request;
import okhttp3.Response;
import org.jspecify.annotations.Nullable;

/** KubeRay's objects in one namespace, through the user's kubeconfig. */
public final class KubeRayClient implements AutoCloseable {
    public static final String CLUSTERS = "rayclusters";
    public static final String SERVICES = "rayservices";
    private static final int LONGEST_EXCERPT = 200;

    private record Session(KubeLogin login, OkHttpClient client) {}

    private final KubeConfig config;
    private final HttpUrl server;
    private final String namespace;
    private final Map<String, String> environment;
    private final Duration timeout;
    private volatile @Nullable Session session;

    public KubeRayClient(Connection connection, Map<String, String> environment, Duration timeout) {
        this.environment = environment;
        this.timeout = timeout;
        config = KubeConfig.load(environment, connection.context());
        server = config.server();
        namespace = requireNonNullElse(connection.namespace(), config.namespace());
    }

    /** Logs in again once the credentials have run out, since the console stays connected for days. */
    private synchronized Session session() {
        Session open = session;
        if (open == null || open.login.expires().isBefore(Instant.now())) {
            KubeLogin login = KubeLogin.of(config, environment, timeout);
            open = new Session(login, KubeTransport.client(config, login, timeout));
            session = open;
        }
        return open;
    }

    public ObjectNode get(String plural, String name) {
        return send(new Request.Builder().url(url(plural, name).build()), name);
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
            HttpUrl target = (dry ? url.addQueryParameter("dryRun", "All") : url).build();
            send(new Request.Builder().url(target).patch(HttpCalls.oneShotBody(guarded, "application/json-patch+json")), name);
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
                YamlWriter.document(Json.map(cluster.deepCopy().retain("apiVersion", "kind", "spec"))));
    }

    private HttpUrl.Builder url(String plural, String name) {
        for (String part : List.of(namespace, name)) {
            if (!part.matches("[a-z0-9]([a-z0-9.-]*[a-z0-9])?")) {
                throw new InputException(
                        "raycluster",
                        quote(part) + " is no Kubernetes name: those have lower-case letters, digits, `-` and `.`.");
            }
        }
        return server.newBuilder()
                .addPathSegments("apis/ray.io/v1/namespaces")
                .addPathSegment(namespace)
                .addPathSegment(plural)
                .addPathSegment(name);
    }

    private ObjectNode send(Request.Builder request, String name) {
        String where = "Kubernetes at " + server.host() + ":" + server.port();
        Session open = session();
        request.headers(open.login.headers()).header("Accept", "application/json");
        int code;
        Optional<JsonNode> body;
        try (Response response = open.client.newCall(request.build()).execute()) {
            code = response.code();
            body = Json.parse(HttpCalls.readBody(response, where)).filter(JsonNode::isObject);
        } catch (InterruptedIOException late) {
            throw new ClusterException(where + " did not answer within " + timeout.toSeconds() + " s.");
        } catch (SSLException untrusted) {
            throw new ClusterException(
                    "No secure connection to " + where + ": a certificate is not trusted, or is for another name.");
        } catch (IOException lost) {
            throw new ClusterException("Cannot reach " + where + ". Does kubectl work with this context?");
        }
        if (code / 100 == 2 && body.isPresent()) {
            return (ObjectNode) body.get();
        }
        if (!server.isHttps() && (code == 401 || code == 403)) {
            throw new ClusterException(
                    where + " answered " + code
                            + ". No credentials are sent to an http:// server: use its https:// address, or `kubectl proxy`.",
                    code);
        }
        if (code == 401) {
            session = null;
        }
        // A strict refusal quotes the whole object, environment and all; the reason is at its end.
        String message = body.map(status -> status.path("message").asText())
                .orElse("something other than JSON")
                .replaceFirst("(?s)^.*(strict decoding error)", "$1");
        String why = switch (code) {
            case 401 -> "refused the kubeconfig's credentials.";
            case 404 -> "has no " + quote(name) + " in the namespace " + namespace + ".";
            case 409 -> "says that " + quote(name) + " was changed meanwhile (409).";
            default -> "answered " + code + ": " + message.substring(Math.max(0, message.length() - LONGEST_EXCERPT));
        };
        throw new ClusterException(where + " " + why, code);
    }

    @Override
    public void close() {
        Optional.ofNullable(session).ifPresent(open -> HttpCalls.close(open.client));
    }
}
