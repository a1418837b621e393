package dev.berth.app.push;

import com.fasterxml.jackson.core.JsonPointer;
import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ArrayNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import com.fasterxml.jackson.databind.node.TextNode;
import dev.berth.app.live.Json;
import dev.berth.app.live.Kubernetes;
import dev.berth.app.live.LiveWork;
import dev.berth.app.live.Peers;
import dev.berth.engine.source.Documents;
import dev.berth.engine.source.Morph;
import dev.berth.engine.source.SourceText;
import dev.berth.engine.source.Value;
import dev.berth.engine.workload.Scenario;
import dev.berth.engine.workload.ServeDeployment;
import dev.berth.views.port.ClusterException;
import java.util.Optional;
import java.util.function.Supplier;

/** One deployment's selectors, inside a config of which everything else is sent back as it was read. */
record ServeApplier(Peers peers) implements Applier {
    static final String OPTIONS = "ray_actor_options";

    /** What a PUT must hold to change nothing: an application that is left out is deleted. */
    static ObjectNode deployedConfig(JsonNode serve) {
        ObjectNode config = ((ObjectNode) serve)
                .deepCopy()
                .retain("target_capacity", "proxy_location", "http_options", "grpc_options", "logging_config")
                .removeNulls();
        return config.set(
                "applications",
                Json.array()
                        .addAll(serve.path("applications")
                                .valueStream()
                                .filter(application ->
                                        application.path("source").asText().equals("declarative")
                                                && application.hasNonNull("deployed_app_config"))
                                .<JsonNode>map(application ->
                                        application.path("deployed_app_config").deepCopy())
                                .toList()));
    }

    static JsonNode configOf(JsonNode rayService) {
        return Documents.parse(configText(rayService)).stream()
                .findFirst()
                .map(document -> Json.tree(Morph.plain(document)))
                .orElse(Json.object());
    }

    private static SourceText configText(JsonNode rayService) {
        return new SourceText(
                "rayservice/" + rayService.at("/metadata/name").asText(),
                rayService.at("/spec/serveConfigV2").asText(""));
    }

    static Optional<ObjectNode> named(JsonNode list, String name) {
        return list.valueStream()
                .filter(item -> item.path("name").asText("default").equals(name))
                .map(ObjectNode.class::cast)
                .findFirst();
    }

    private static ObjectNode application(JsonNode config, Change change) {
        String name = change.target().path("application").asText();
        return named(config.path("applications"), name)
                .orElseThrow(() -> new ClusterException(
                        "The Serve config no longer has the application " + Value.quote(name) + ".", 412));
    }

    /** The entry's fields; where it has no options, those of the code stand. */
    static ObjectNode fields(JsonNode config, Change change) {
        ObjectNode entry = named(application(config, change).path("deployments"), change.name())
                .orElse(Json.object())
                .deepCopy();
        if (!entry.hasNonNull(OPTIONS)) {
            entry.set(OPTIONS, change.target().path("code_options"));
        }
        return FieldPaths.pick(entry, change.after());
    }

    private Optional<ObjectNode> rayService(Change change) {
        return Optional.ofNullable(change.target().path("rayservice").textValue())
                .map(name -> peers.kubernetes().get(Kubernetes.SERVICES, name));
    }

    @Override
    public JsonNode current(Change change) {
        return fields(
                rayService(change)
                        .map(ServeApplier::configOf)
                        .orElseGet(() -> deployedConfig(peers.dashboard().serve())),
                change);
    }

    @Override
    public void write(Change change, JsonNode from, JsonNode to) {
        Applier.retryingConflicts(() -> {
            Optional<ObjectNode> service = rayService(change);
            // Serve has no version check, so the config is read once more just before it is sent.
            JsonNode serve = peers.dashboard().serve();
            JsonNode config = service.map(ServeApplier::configOf).orElseGet(() -> deployedConfig(serve));
            if (!Json.same(fields(config, change), from)) {
                throw Applier.changedMeanwhile(change);
            }
            edit(application(config, change), change, to, serve);
            if (service.isEmpty()) {
                peers.dashboard().send("PUT", peers.dashboard().route("api", "serve", "applications", ""), config);
                return;
            }
            String text = Morph.into(
                            configText(service.get()),
                            source -> Documents.parse(source).get(0),
                            Json.map(config))
                    .text();
            peers.kubernetes()
                    .patch(
                            Kubernetes.SERVICES,
                            service.get(),
                            Json.array()
                                    .add(Kubernetes.operation(
                                            "replace", "/spec/serveConfigV2", TextNode.valueOf(text))));
        });
    }

    private static void edit(ObjectNode application, Change change, JsonNode to, JsonNode serve) {
        ArrayNode entries =
                application.withArray(JsonPointer.compile("/deployments"), JsonNode.OverwriteMode.NULLS, true);
        ObjectNode entry = named(entries, change.name())
                .orElseGet(() -> entries.addObject().put("name", change.name()));
        JsonNode inCode = change.target().path("code_options");
        if (inCode.isObject() && !entry.hasNonNull(OPTIONS)) {
            // Options in a config replace the code's whole map, so they start from the effective ones.
            JsonNode effective = serve.path("applications")
                    .path(change.target().path("application").asText())
                    .path("deployments")
                    .path(change.name())
                    .path("deployment_config")
                    .path(OPTIONS);
            ObjectNode options = inCode.deepCopy();
            JsonNode environment = effective.path("runtime_env");
            entry.set(
                    OPTIONS,
                    environment.isEmpty() || environment.equals(application.path("runtime_env"))
                            ? options
                            : options.set("runtime_env", environment));
        }
        FieldPaths.put(entry, to);
        if (inCode.isObject() && Json.same(LiveWork.placementOptions(entry.path(OPTIONS)), inCode)) {
            entry.remove(OPTIONS);
        }
        if (change.target().path("new_entry").asBoolean()) {
            entries.removeIf(
                    each -> each.size() == 1 && each.path("name").asText().equals(change.name()));
            if (entries.isEmpty()) {
                application.remove("deployments");
            }
        }
    }

    @Override
    public Effect effect(Change change, JsonNode written, Supplier<Scenario> live) {
        JsonNode serve = peers.dashboard().serve();
        String name = change.target().path("application").asText();
        JsonNode application = serve.path("applications").path(name);
        String status = application.path("status").asText("absent");
        if (!application.hasNonNull("deployed_app_config")
                || !Json.same(fields(deployedConfig(serve), change), written)) {
            return change.target().has("rayservice")
                    ? Effect.pending("stored in the RayService; its operator has not submitted it yet")
                    : Effect.failed("Serve reads back other selectors: this Ray may not know them");
        }
        if (status.equals("DEPLOY_FAILED")) {
            return Effect.failed("the application is DEPLOY_FAILED; `serve status` says why");
        }
        if (!status.equals("RUNNING")
                || application
                        .path("deployments")
                        .path(change.name())
                        .path("replicas")
                        .valueStream()
                        .anyMatch(replica -> !replica.path("state").asText().equals("RUNNING"))) {
            return Effect.pending("the application is still " + status);
        }
        return Effect.of(live.get().workloads().stream()
                .filter(workload -> workload.spec() instanceof ServeDeployment deployment
                        && name.equals(deployment.application())
                        && deployment.deployment().equals(change.name()))
                .findFirst());
    }
}
