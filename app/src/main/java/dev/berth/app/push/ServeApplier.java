package dev.berth.app.push;

import static dev.berth.engine.source.Words.quote;

import com.fasterxml.jackson.core.JsonPointer;
import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ArrayNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import com.fasterxml.jackson.databind.node.TextNode;
import dev.berth.app.live.Json;
import dev.berth.app.live.Kubernetes;
import dev.berth.app.live.LiveWork;
import dev.berth.app.live.Peers;
import dev.berth.engine.format.tree.Documents;
import dev.berth.engine.format.tree.Morph;
import dev.berth.engine.source.SourceText;
import dev.berth.engine.workload.Scenario;
import dev.berth.engine.workload.ServeDeployment;
import dev.berth.port.ClusterException;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.function.Supplier;

/** One deployment's selectors, inside a config of which everything else is sent back as it was read. */
record ServeApplier(Peers peers) implements Applier {
    static final String OPTIONS = "ray_actor_options";
    /** In a change's target: the keys that the config left to the code, with their effective values. */
    static final String FROM_CODE = "from_code";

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
                        "The Serve config no longer has the application " + quote(name) + ".", 412));
    }

    /** The entry's fields; for a key that it lacks, what the code gave when the change was made. */
    static ObjectNode fields(JsonNode config, Change change) {
        ObjectNode entry = fromCode(change)
                .setAll(named(application(config, change).path("deployments"), change.name())
                        .orElse(Json.object())
                        .deepCopy()
                        .removeNulls());
        return FieldPaths.pick(entry, change.after());
    }

    private static ObjectNode fromCode(Change change) {
        return change.target().get(FROM_CODE) instanceof ObjectNode keys ? keys.deepCopy() : Json.object();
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
    public Change write(Change change, JsonNode from, JsonNode to) {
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
                put(config);
                // Serve keeps an override that a config drops, so undo first sends the code's values, and only then the
                // config without them.
                if (Json.same(to, change.before()) && dropAdded(application(config, change), change)) {
                    put(config);
                }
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
        return change;
    }

    @Override
    public Reversal reversal(Change change) {
        List<String> consequences = new ArrayList<>(List.of("Its replicas restart; each old one stops first."));
        ExternalScale.of(
                        peers.dashboard().serve(),
                        change.target().path("application").asText(),
                        change.name())
                .ifPresent(scale -> consequences.add(scale.consequence()));
        if (change.target().has("rayservice") && !fromCode(change).isEmpty()) {
            consequences.add(
                    "The values that came from its code stay written in `serveConfigV2`: Serve keeps an override that a config merely drops.");
        }
        return new Reversal(consequences, Reversal.AS_BEFORE);
    }

    private void put(JsonNode config) {
        peers.dashboard().send("PUT", peers.dashboard().route("api", "serve", "applications", ""), config);
    }

    private static void edit(ObjectNode application, Change change, JsonNode to, JsonNode serve) {
        ArrayNode entries =
                application.withArray(JsonPointer.compile("/deployments"), JsonNode.OverwriteMode.NULLS, true);
        ObjectNode entry = named(entries, change.name())
                .orElseGet(() -> entries.addObject().put("name", change.name()));
        ObjectNode inCode = fromCode(change);
        // Options in a config replace the code's whole map, so they start from the effective ones, the deployment's own
        // environment included.
        JsonNode environment = serve.path("applications")
                .path(change.target().path("application").asText())
                .path("deployments")
                .path(change.name())
                .path("deployment_config")
                .path(OPTIONS)
                .path("runtime_env");
        if (inCode.get(OPTIONS) instanceof ObjectNode options
                && !environment.isEmpty()
                && !environment.equals(application.path("runtime_env"))) {
            options.set("runtime_env", environment);
        }
        inCode.propertyStream()
                .filter(key -> !entry.hasNonNull(key.getKey()))
                .forEach(key -> entry.set(key.getKey(), key.getValue()));
        FieldPaths.put(entry, to);
    }

    /** Takes out what the push added to the config, where nobody has changed it since; false if there is nothing of the kind. */
    private static boolean dropAdded(ObjectNode application, Change change) {
        ObjectNode before = application.deepCopy();
        ArrayNode entries = (ArrayNode) application.path("deployments");
        ObjectNode entry = named(entries, change.name()).orElseThrow();
        fromCode(change)
                .propertyStream()
                .filter(key -> Json.same(
                        key.getKey().equals(OPTIONS)
                                ? LiveWork.placementOptions(entry.path(OPTIONS))
                                : entry.path(key.getKey()),
                        key.getValue()))
                .forEach(key -> entry.remove(key.getKey()));
        if (change.target().path("new_entry").asBoolean() && entry.size() == 1) {
            entries.removeIf(entry::equals);
        }
        if (entries.isEmpty()) {
            application.remove("deployments");
        }
        return !application.equals(before);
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
        JsonNode effective = application.path("deployments").path(change.name()).path("deployment_config");
        boolean optionsHold = written.propertyStream()
                .filter(field -> field.getKey().startsWith("/" + OPTIONS))
                .allMatch(field -> Json.same(effective.at(field.getKey()), field.getValue()));
        if (!optionsHold
                || !status.equals("RUNNING")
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
