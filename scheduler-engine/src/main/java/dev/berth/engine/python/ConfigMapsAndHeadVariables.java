package dev.berth.engine.python;

import static dev.berth.engine.wording.Words.code;
import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;

import dev.berth.engine.collect.Lists;
import dev.berth.engine.format.document.DocumentParser;
import dev.berth.engine.format.document.DocumentValue;
import dev.berth.engine.format.kuberay.KubernetesObjectUnwrapper;
import dev.berth.engine.python.syntax.ManifestArgumentLocation;
import dev.berth.engine.python.value.PyDict;
import dev.berth.engine.python.value.PyUnknown;
import dev.berth.engine.python.value.TracedValue;
import dev.berth.engine.text.Placeholder;
import dev.berth.engine.text.SourceMappedText;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Collects from Kubernetes manifests what a driver program can read: the files in ConfigMaps, and the head container's
 * environment variables.
 */
final class ConfigMapsAndHeadVariables {
    private final Map<String, DocumentValue> configMaps = new LinkedHashMap<>();
    private @Nullable DocumentValue head;

    /** The name of the RayCluster among the documents; empty if there is none. */
    String clusterName = "";

    /** Records the ConfigMaps and the Ray head pod in a parsed input document. Any other kind of document is ignored. */
    void note(DocumentValue document) {
        DocumentValue kind = document.isMapping() ? document.get("kind") : null;
        if (kind == null || !kind.isScalar()) {
            return;
        }
        if (KubernetesObjectUnwrapper.isWrapper(kind.text())) {
            KubernetesObjectUnwrapper.objectsOf(document).forEach(this::note);
        } else if (kind.text().equals("ConfigMap")) {
            document.find("data")
                    .filter(DocumentValue::isMapping)
                    .ifPresent(data -> configMaps.put(String.valueOf(document.textAt("metadata", "name")), data));
        } else if (kind.text().startsWith("Ray")) {
            if (kind.text().equals("RayCluster")) {
                document.peek(List.of("metadata", "name"))
                        .filter(DocumentValue::isScalar)
                        .ifPresent(name -> clusterName = name.text());
            }
            Stream.of("spec", "spec.rayClusterSpec", "spec.rayClusterConfig", "spec.jobTemplate.rayClusterSpec")
                    .flatMap(path -> document.find((path + ".headGroupSpec.template.spec").split("\\.", -1)).stream())
                    .findFirst()
                    .ifPresent(pod -> head = pod);
        }
    }

    /** Returns the ConfigMap entry whose key is this file name, or that a head volume's {@code configMap.items} maps to this path. */
    Optional<SourceMappedText> file(String path) {
        if (configMaps.isEmpty()) {
            return Optional.empty();
        }
        String key = head == null
                ? path
                : knownItems(head, "volumes").stream()
                        .flatMap(volume -> volume.itemsAt("configMap", "items").stream())
                        .filter(item -> path.equals(item.textAt("path")))
                        .findFirst()
                        .map(item -> item.require("key").text())
                        .orElse(withinMount(path));
        return configMaps.values().stream()
                .flatMap(data -> data.find(key).stream())
                .findFirst()
                .map(DocumentParser::excerpt);
    }

    /**
     * Strips the folder from a path if the head mounts a volume at that folder, so that {@code pkg/app.py} finds the
     * ConfigMap key {@code app.py}.
     */
    private String withinMount(String path) {
        String folder = "/" + ProgramSearchPath.folderOf(path);
        boolean isMounted = requireNonNull(head).itemsAt("containers").stream()
                .flatMap(container -> container.itemsAt("volumeMounts").stream())
                .anyMatch(mount ->
                        (String.valueOf(mount.textAt("mountPath")).replaceFirst("/$", "") + "/").endsWith(folder));
        return isMounted ? ProgramSearchPath.nameOf(path) : path;
    }

    /** Returns the image of the head's first container, unless it is one that Ray's makers publish. */
    Optional<DocumentValue> ownImage() {
        return Optional.ofNullable(head)
                .flatMap(pod -> pod.itemsAt("containers").stream().findFirst())
                .flatMap(container -> container.find("image"))
                .filter(image -> image.isScalar() && !image.text().matches("(.*/)?(rayproject|anyscale)/ray.*"));
    }

    /**
     * Returns the environment variables of the head's first container, where job drivers and Serve application builders run.
     *
     * @param ofImage the variables that its image sets, which the container's own override
     */
    PyDict environment(PyDict ofImage) {
        PyDict variables = new PyDict();
        for (DocumentValue container : head == null
                ? List.<DocumentValue>of()
                : head.itemsAt("containers").stream().limit(1).toList()) {
            moreItems(container, "env")
                    .or(() -> moreItems(container, "envFrom"))
                    .ifPresent(more ->
                            variables.open = new PyUnknown(more.describe(), ManifestArgumentLocation.of(container)));
            for (DocumentValue source : knownItems(container, "envFrom")) {
                DocumentValue data = configMaps.get(source.textAt("configMapRef", "name"));
                if (data == null) {
                    variables.open = new PyUnknown(
                            "variables from a Secret or a ConfigMap that Berth was not given",
                            ManifestArgumentLocation.of(source));
                } else {
                    data.entries()
                            .forEach(entry -> variables.put(
                                    requireNonNullElse(source.textAt("prefix"), "") + entry.key(), text(entry)));
                }
            }
            knownItems(container, "env")
                    .forEach(variable -> variables.put(variable.require("name").text(), value(variable)));
        }
        ofImage.entries.forEach((name, entry) ->
                variables.entries.putIfAbsent(name, entry.with(entry.value().or(variables.open))));
        return variables;
    }

    private TracedValue value(DocumentValue variable) {
        DocumentValue from = variable.get("valueFrom");
        if (from == null) {
            return variable.find("value")
                    .map(ConfigMapsAndHeadVariables::text)
                    .orElse(TracedValue.of(
                            "", ManifestArgumentLocation.of(variable).fixed()));
        }
        return Optional.ofNullable(configMaps.get(from.textAt("configMapKeyRef", "name")))
                .flatMap(data -> data.find(String.valueOf(from.textAt("configMapKeyRef", "key"))))
                .map(ConfigMapsAndHeadVariables::text)
                .orElse(TracedValue.unknown(
                        code(variable.require("name").text())
                                + (from.has("secretKeyRef") ? " from a Secret" : " from the pod"),
                        ManifestArgumentLocation.of(from)));
    }

    /**
     * Returns the items of the YAML list under {@code key}, skipping template placeholders that have no value. Returns
     * none if the whole list is such a placeholder.
     */
    private static List<DocumentValue> knownItems(DocumentValue owner, String key) {
        boolean isOpen = owner.find(key)
                .filter(list -> list.isScalar() && list.unfilled() != null)
                .isPresent();
        return isOpen
                ? List.of()
                : Lists.filter(owner.itemsAt(key), item -> item.isMapping() || item.unfilled() == null);
    }

    /**
     * Returns the first template placeholder without a value that replaces the YAML list under {@code key} or one of
     * its items. The list may then have more items than Berth sees.
     */
    private static Optional<Placeholder> moreItems(DocumentValue owner, String key) {
        return Stream.ofNullable(owner.entry(key))
                .flatMap(list -> Stream.concat(
                        Stream.of(list),
                        list.isList() ? list.items().stream().filter(DocumentValue::isScalar) : Stream.empty()))
                .map(DocumentValue::unfilled)
                .filter(Objects::nonNull)
                .findFirst();
    }

    static TracedValue text(DocumentValue scalar) {
        Optional<Placeholder> unfilled = scalar.unknownBecause();
        if (unfilled.isPresent()) {
            return TracedValue.unknown(unfilled.get().describe(), ManifestArgumentLocation.of(scalar));
        }
        return scalar.text().contains("$(")
                ? TracedValue.unknown(
                        "an environment variable that refers to another with `$(NAME)`",
                        ManifestArgumentLocation.of(scalar))
                : TracedValue.of(scalar.text(), ManifestArgumentLocation.of(scalar));
    }
}
