package dev.berth.app;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ArrayNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.berth.app.live.http.Json;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.net.InetAddress;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.UUID;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.function.Function;
import java.util.stream.Collectors;
import mockwebserver3.Dispatcher;
import mockwebserver3.MockResponse;
import mockwebserver3.MockWebServer;
import mockwebserver3.RecordedRequest;

/** A dashboard that answers with responses captured from Ray 2.54.0, and takes Serve configs and Berth's jobs. */
public final class FakeRay extends Dispatcher implements AutoCloseable {
    public static final String SPOT = "3850d47fe57603fc167879d129be3c1d5bea524891e471759180d42f";
    public static final String GPU = "b0e9954db33cd2cf5b87494edd1be7ce8d91aa018df2d7a80264e66d";
    public static final String SECRET = "/srv/app";

    public final MockWebServer server = new MockWebServer();
    public final Map<String, JsonNode> routes = new ConcurrentHashMap<>();
    /** By the start of "METHOD /path"; each is asked first. */
    public final Map<String, Function<RecordedRequest, MockResponse>> faults = new ConcurrentHashMap<>();

    public final List<RecordedRequest> requests = new CopyOnWriteArrayList<>();
    public final List<JsonNode> changes = new CopyOnWriteArrayList<>();
    public volatile String landsOn = GPU;
    public volatile JsonNode request = Json.array();
    public volatile boolean statusLags;

    public FakeRay() {
        Map.of(
                        "/api/version",
                        "version",
                        "/api/v0/nodes",
                        "v1-nodes",
                        "/nodes",
                        "v1-summary",
                        "/api/cluster_status",
                        "v2-cluster-status",
                        "/status-text",
                        "v1-status-text",
                        "/api/v0/placement_groups",
                        "placement-groups",
                        "/api/v0/actors",
                        "actors",
                        "/api/v0/tasks",
                        "tasks")
                .forEach((route, name) -> routes.put(route, captured(name)));
        // Serve was captured on another run of the cluster.
        ObjectNode serve =
                (ObjectNode) Json.parse(Cli.resource("ray/serve.json").replaceAll("(?<=\"node_id\": ?\")\\w+", SPOT))
                        .orElseThrow();
        serve.withObject("/applications").remove("sharded");
        ObjectNode other = serve.at("/applications/llm").deepCopy();
        other.withObject("/deployed_app_config").put("name", "other").remove("deployments");
        serve.withObject("/applications").set("other", other);
        routes.put("/api/serve/applications/", serve);
        server.setDispatcher(this);
        server.setServerSocketFactory(new PromptSockets());
    }

    public FakeRay start() {
        try {
            server.start(InetAddress.getLoopbackAddress(), 0);
        } catch (IOException failed) {
            throw new UncheckedIOException(failed);
        }
        return this;
    }

    public static JsonNode captured(String name) {
        return Json.parse(Cli.resource("ray/" + name + ".json")).orElseThrow();
    }

    public static MockResponse answer(int status, String type, Object body) {
        return new MockResponse.Builder()
                .code(status)
                .addHeader("Content-Type", type)
                .body(body.toString())
                .build();
    }

    public static MockResponse json(Object body) {
        return answer(200, "application/json", body);
    }

    public String address() {
        return server.url("/").toString().replaceFirst("/$", "");
    }

    public JsonNode serve() {
        return routes.get("/api/serve/applications/");
    }

    public ArrayNode groups() {
        return (ArrayNode) routes.get("/api/v0/placement_groups").at("/data/result/result");
    }

    public List<RecordedRequest> writes() {
        return requests.stream().filter(each -> !each.getMethod().equals("GET")).toList();
    }

    @Override
    public synchronized MockResponse dispatch(RecordedRequest asked) {
        requests.add(asked);
        String path = asked.getUrl().encodedPath().replaceFirst("^/proxy/ray", "");
        Optional<String> fault = faults.keySet().stream()
                .filter((asked.getMethod() + " " + path)::startsWith)
                .findFirst();
        if (fault.isPresent()) {
            return faults.get(fault.get()).apply(asked);
        }
        return serve(asked);
    }

    /** What Ray would answer, faults aside. */
    public MockResponse serve(RecordedRequest asked) {
        String path = asked.getUrl().encodedPath().replaceFirst("^/proxy/ray", "");
        if (asked.getMethod().equals("PUT")) {
            return deploy(Json.parse(asked.getBody().utf8()).orElseThrow());
        }
        if (asked.getMethod().equals("POST")) {
            return submit(path, Json.parse(asked.getBody().utf8()).orElseThrow());
        }
        JsonNode body = routes.get(asked.getUrl().queryParameter("format") != null ? "/status-text" : path);
        return body == null ? answer(404, "text/plain", "404: Not Found") : json(body);
    }

    private MockResponse deploy(JsonNode config) {
        for (JsonNode application : config.path("applications")) {
            ObjectNode live = (ObjectNode)
                    serve().path("applications").path(application.path("name").asText());
            JsonNode options = application.at("/deployments/0/ray_actor_options");
            if (options.isObject() && !application.equals(live.path("deployed_app_config"))) {
                live.withObject("/deployments/Model/deployment_config").set("ray_actor_options", options);
                live.withObject("/deployments/Model/replicas/0").put("node_id", landsOn);
            }
            live.set("deployed_app_config", application);
        }
        return new MockResponse.Builder().build();
    }

    private MockResponse submit(String path, JsonNode job) {
        if (path.endsWith("/stop")) {
            ((ObjectNode) routes.get(path.replace("/stop", ""))).put("status", "STOPPED");
            return json("{}");
        }
        String route = "/api/jobs/" + job.path("submission_id").asText();
        JsonNode change = Json.parse(
                        job.at("/runtime_env/env_vars/BERTH_CHANGE").asText())
                .orElse(Json.object());
        JsonNode arguments = change.path("args");
        changes.add(change);
        routes.put(
                route,
                Json.object()
                        .put("status", change.isEmpty() ? "RUNNING" : "SUCCEEDED")
                        .put("start_time", 1)
                        .put("driver_node_id", landsOn));
        List<String> made = new ArrayList<>();
        JsonNode result = request;
        switch (change.path("op").asText()) {
            case "create_group" ->
                made.add(makeGroup(
                        arguments.path("name").asText(),
                        arguments.path("bundles"),
                        arguments.at("/bundle_label_selector/0")));
            case "reserve_slices" ->
                arguments
                        .findValuesAsText("name")
                        .forEach(name ->
                                made.add(makeGroup(name, Json.array().add(arguments.path("bundle")), Json.object())));
            case "read_groups" -> result = Json.array().addAll(groupsIn(arguments));
            case "remove_groups" -> groupsIn(arguments).forEach(group -> ((ObjectNode) group).put("state", "REMOVED"));
            case "request_resources" -> {
                request = arguments.has("bundles") ? arguments.path("bundles") : Json.array();
                if (!statusLags) {
                    showRequest();
                }
            }
            default -> {}
        }
        routes.put(
                route + "/logs",
                Json.object()
                        .put(
                                "logs",
                                made.stream()
                                                .map(id -> "BERTH_GROUP " + id + "\n")
                                                .collect(Collectors.joining("", "INFO starting\n", "BERTH_RESULT "))
                                        + (made.isEmpty() ? result : Json.tree(made)) + "\n"));
        return json("{}");
    }

    public String makeGroup(String name, JsonNode amounts, JsonNode selector) {
        String id = UUID.randomUUID().toString().replace("-", "");
        ArrayNode bundles = groups().addObject()
                .put("placement_group_id", id)
                .put("name", name)
                .put("state", "CREATED")
                .put("is_detached", true)
                .putArray("bundles");
        amounts.forEach(bundle -> bundles.addObject()
                .put("node_id", landsOn)
                .<ObjectNode>set("unit_resources", bundle)
                .set("label_selector", selector.isObject() ? selector : Json.object()));
        return id;
    }

    private List<JsonNode> groupsIn(JsonNode arguments) {
        return groups().valueStream()
                .filter(group -> arguments.path("ids").valueStream().anyMatch(group.path("placement_group_id")::equals))
                .toList();
    }

    /** The names of the groups that are not removed. */
    public List<String> groupNames() {
        return groups().valueStream()
                .filter(group -> !group.path("state").asText().equals("REMOVED"))
                .map(group -> group.path("name").asText())
                .toList();
    }

    public ObjectNode list(String name) {
        return (ObjectNode) routes.get("/api/v0/" + name).at("/data/result");
    }

    private void showRequest() {
        ObjectNode data = routes.get("/status-text").withObject("/data");
        String lines = request.valueStream()
                .map(entry -> " "
                        + entry.path("resources").toString().replace('"', '\'').replace(":", ": ") + ": "
                        + entry.path("count") + " from request_resources()\n")
                .collect(Collectors.joining());
        data.put(
                "clusterStatus",
                data.path("clusterStatus").asText().replaceFirst("(?<=From request_resources:\n)( .*\n)*", lines));
    }

    @Override
    public void close() {
        server.close();
    }
}
