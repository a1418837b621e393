package dev.berth.app.push.draft;

import static dev.berth.engine.wording.Words.code;
import static dev.berth.engine.wording.Words.codes;
import static java.util.Objects.requireNonNullElse;

import com.fasterxml.jackson.databind.JsonNode;
import dev.berth.app.live.http.Json;
import dev.berth.app.push.apply.ServeSelectorApplier;
import dev.berth.app.push.change.JsonPointerFields;
import dev.berth.engine.collect.Lists;
import dev.berth.engine.format.document.DocumentParser;
import dev.berth.engine.format.document.DocumentValue;
import dev.berth.engine.format.document.YamlDialect;
import dev.berth.engine.format.kind.WorkloadToMapConverter;
import dev.berth.engine.format.kuberay.KubernetesObjectUnwrapper;
import dev.berth.engine.format.placeholder.EmbeddedManifestFinder;
import dev.berth.engine.format.placeholder.ManifestTemplate;
import dev.berth.engine.input.FileType;
import dev.berth.engine.text.SourceText;
import dev.berth.engine.workload.ServeDeployment;
import dev.berth.engine.workload.Workload;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/**
 * Finds the Serve settings in the user's files, other than label selectors, that differ from the running ones. A push
 * sends only selectors, so each such difference blocks it unless {@code --force} is given. The messages name keys but
 * never values, which may be secrets.
 */
public final class UnpushableServeSettingsFinder {
    private static final Set<String> SELECTOR_KEYS = Set.of(
            "label_selector",
            "fallback_strategy",
            "placement_group_bundle_label_selector",
            "placement_group_fallback_strategy");

    /**
     * The config keys whose values are mappings that Serve completes with defaults. Inside them, only the keys that the
     * user gave are compared.
     */
    private static final Set<String> KEYS_WITH_DEFAULTS = Set.of(
            ServeSelectorApplier.ACTOR_OPTIONS,
            "autoscaling_config",
            "request_router_config",
            "logging_config",
            "http_options",
            "grpc_options");

    private static final List<String> GLOBAL_KEYS = List.of("proxy_location", "http_options", "grpc_options");

    private UnpushableServeSettingsFinder() {}

    /**
     * Returns a message for each Serve config or application in the files that differs from the running one in more
     * than its selectors. Also checks a RayService's {@code serveConfigV2}.
     */
    public static List<String> ofConfigs(List<SourceText> files, JsonNode serve) {
        return files.stream()
                .filter(file -> !FileType.isProgram(file.name()) && !FileType.PRICE_LIST.matches(file.name()))
                .flatMap(file -> EmbeddedManifestFinder.isHolder(file)
                        ? EmbeddedManifestFinder.objectsIn(file).stream()
                        : Stream.of(file))
                .flatMap(file -> ManifestTemplate.parse(file).stream())
                .flatMap(KubernetesObjectUnwrapper::objectsOf)
                .flatMap(UnpushableServeSettingsFinder::configs)
                .flatMap(config -> ofConfig(config, serve).stream())
                .toList();
    }

    /**
     * Returns a message if a {@code serve_deployment} workload in a scenario file differs from the running deployment
     * in more than its selectors. A key that the file omits does not count as a difference.
     */
    static Optional<String> ofWorkload(Workload workload, ServeDeployment running) {
        if (!(workload.origin() instanceof DocumentValue item) || !item.isMapping() || !item.has("kind")) {
            return Optional.empty();
        }
        JsonNode wanted = Json.tree(WorkloadToMapConverter.of(workload.spec()));
        JsonNode live = Json.tree(WorkloadToMapConverter.of(running));
        List<String> keys = item.entries().stream()
                .flatMap(entry -> KEYS_WITH_DEFAULTS.contains(entry.key()) && entry.isMapping()
                        ? entry.entries().stream().map(inner -> List.of(entry.key(), inner.key()))
                        : Stream.of(List.of(entry.key())))
                // Skip `initial_replicas`: a snapshot uses it for the current replica count, which changes all the
                // time.
                .filter(path ->
                        path.stream().noneMatch(key -> SELECTOR_KEYS.contains(key) || key.equals("initial_replicas")))
                .filter(path -> {
                    String at = JsonPointerFields.pointer(path.toArray(String[]::new));
                    return !Json.same(wanted.at(at), live.at(at));
                })
                .map(path -> String.join(".", path))
                .toList();
        return objection(code(workload.name()), keys);
    }

    private static Stream<DocumentValue> configs(DocumentValue document) {
        if (!document.isMapping()) {
            return Stream.empty();
        }
        String kind = requireNonNullElse(document.textAt("kind"), "");

        if (kind.equals("RayService")) {
            return document.find("spec", "serveConfigV2").stream()
                    .flatMap(text -> DocumentParser.parseEmbedded(text).stream())
                    .map(config -> config.withDialect(YamlDialect.GO));
        }
        return kind.isEmpty() && document.has("applications")
                ? Stream.of(document.withDialect(YamlDialect.PYTHON))
                : Stream.empty();
    }

    private static List<String> ofConfig(DocumentValue config, JsonNode serve) {
        List<String> objections = new ArrayList<>();
        boolean anyRuns = false;
        for (DocumentValue application : config.itemsAt("applications")) {
            String name = requireNonNullElse(application.textAt("name"), "default");
            JsonNode live = serve.path("applications").path(name);
            // Skip an application that is not running. None of it is pushed, and a note already says so.
            if (!live.isMissingNode()) {
                anyRuns = true;
                objection("The application " + code(name), ofApplication(config, application, live))
                        .ifPresent(objections::add);
            }
        }
        List<String> keys = new ArrayList<>();
        GLOBAL_KEYS.forEach(key -> config.find(key).ifPresent(given -> collectDifferences(given, "", keys, serve)));
        Double capacity = config.amountAt("target_capacity");
        if (capacity != null && capacity != serve.path("target_capacity").asDouble(100)) {
            keys.add("target_capacity");
        }
        if (anyRuns) {
            objection("The Serve config", keys).ifPresent(objections::add);
        }
        return objections;
    }

    private static List<String> ofApplication(DocumentValue config, DocumentValue application, JsonNode live) {
        JsonNode deployed = live.path("deployed_app_config");
        List<String> keys = new ArrayList<>();
        for (DocumentValue given : application.entries()) {
            if (!List.of("name", "deployments").contains(given.key())) {
                collectDifferences(given, "", keys, deployed, live);
            }
        }
        // Serve copies the config's logging settings into each application that has none.
        if (!application.has("logging_config")) {
            config.find("logging_config").ifPresent(given -> collectDifferences(given, "", keys, deployed));
        }
        for (DocumentValue deployment : application.itemsAt("deployments")) {
            String name = deployment.require("name").text();
            JsonNode entry = Json.named(deployed.path("deployments"), name).orElse(Json.object());
            JsonNode effective = live.path("deployments").path(name).path("deployment_config");
            Lists.filter(deployment.entries(), given -> !given.key().equals("name"))
                    .forEach(given -> collectDifferences(given, name + ".", keys, entry, effective));
        }
        return keys;
    }

    /**
     * Adds the path of {@code given} to {@code keys} if its value differs from the running one. The running value comes
     * from the first of {@code owners} that has the key.
     */
    private static void collectDifferences(
            DocumentValue given, String pathPrefix, List<String> keys, JsonNode... owners) {
        String key = given.key();
        JsonNode[] values = Stream.of(owners).map(owner -> owner.path(key)).toArray(JsonNode[]::new);
        if (KEYS_WITH_DEFAULTS.contains(key) && given.isMapping()) {
            given.entries().forEach(inner -> collectDifferences(inner, pathPrefix + key + ".", keys, values));
        } else if (!SELECTOR_KEYS.contains(key)) {
            JsonNode live = Stream.of(values)
                    .filter(value -> !value.isMissingNode())
                    .findFirst()
                    .orElse(values[0]);
            if (!hasSameValue(given, live)) {
                keys.add(pathPrefix + key);
            }
        }
    }

    private static boolean hasSameValue(DocumentValue given, JsonNode live) {
        if (given.isNull()) {
            return Json.isAbsent(live);
        }
        if (given.isMapping()) {
            return !(live.isValueNode() && !live.isNull())
                    && given.entries().size() == live.size()
                    && given.entries().stream().allMatch(entry -> hasSameValue(entry, live.path(entry.key())));
        }
        if (given.isList()) {
            List<DocumentValue> items = given.items();
            return !(live.isValueNode() && !live.isNull())
                    && items.size() == live.size()
                    && IntStream.range(0, items.size()).allMatch(at -> hasSameValue(items.get(at), live.path(at)));
        }
        YamlDialect.Reading reading = given.reading();
        if (reading.type() == YamlDialect.Type.NUMBER && live.isNumber()) {
            return Double.parseDouble(reading.text()) == live.asDouble();
        }
        if (reading.type() == YamlDialect.Type.BOOLEAN && live.isBoolean()) {
            return Boolean.parseBoolean(reading.text()) == live.asBoolean();
        }
        return live.isValueNode() && !live.isNull() && given.text().equals(live.asText());
    }

    private static Optional<String> objection(String subject, List<String> keys) {
        return keys.isEmpty()
                ? Optional.empty()
                : Optional.of(
                        subject + " differs from the running version in " + codes(keys, 8)
                                + ", and a push sends only selectors. Deploy that first, with `serve deploy` or kubectl, or leave it out.");
    }
}
