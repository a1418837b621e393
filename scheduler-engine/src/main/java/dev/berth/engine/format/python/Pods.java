package dev.berth.engine.format.python;

import static dev.berth.engine.source.Words.code;
import static java.util.Objects.requireNonNullElse;

import dev.berth.engine.format.python.eval.Dict;
import dev.berth.engine.format.python.eval.Given;
import dev.berth.engine.format.python.eval.Unknown;
import dev.berth.engine.format.python.eval.Val;
import dev.berth.engine.format.tree.Documents;
import dev.berth.engine.format.tree.Value;
import dev.berth.engine.source.Excerpt;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** What Kubernetes objects give a program: the files of ConfigMaps, and the head's environment. */
final class Pods {
    private final Map<String, Value> configMaps = new LinkedHashMap<>();
    private @Nullable Value head;

    /** Takes note of a document, which may be of any format. */
    void note(Value document) {
        Value kind = document.isMapping() ? document.get("kind") : null;
        if (kind == null || !kind.isScalar()) {
            return;
        }
        if (kind.text().endsWith("List")) {
            document.itemsAt("items").forEach(this::note);
        } else if (kind.text().equals("ConfigMap")) {
            document.find("data")
                    .filter(Value::isMapping)
                    .ifPresent(data -> configMaps.put(String.valueOf(document.textAt("metadata", "name")), data));
        } else if (kind.text().startsWith("Ray")) {
            Stream.of("spec", "spec.rayClusterSpec", "spec.rayClusterConfig", "spec.jobTemplate.rayClusterSpec")
                    .flatMap(path -> document.find((path + ".headGroupSpec.template.spec").split("\\.", -1)).stream())
                    .findFirst()
                    .ifPresent(pod -> head = pod);
        }
    }

    /** A ConfigMap's entry with a file's name, or the one that a volume mounts under it. */
    Optional<Excerpt> file(String path) {
        String key = head == null
                ? path
                : head.itemsAt("volumes").stream()
                        .flatMap(volume -> volume.itemsAt("configMap", "items").stream())
                        .filter(item -> path.equals(item.textAt("path")))
                        .findFirst()
                        .map(item -> item.require("key").text())
                        .orElse(path);
        return configMaps.values().stream()
                .flatMap(data -> data.find(key).stream())
                .findFirst()
                .map(Documents::excerpt);
    }

    /** The variables of the head's container, where drivers and builders run. */
    Dict environment() {
        Dict variables = new Dict();
        for (Value container : head == null
                ? List.<Value>of()
                : head.itemsAt("containers").stream().limit(1).toList()) {
            for (Value source : container.itemsAt("envFrom")) {
                Value data = configMaps.get(source.textAt("configMapRef", "name"));
                if (data == null) {
                    variables.open = new Unknown(
                            "variables from a Secret or a ConfigMap that Berth was not given", Given.of(source));
                } else {
                    data.entries()
                            .forEach(entry -> variables.put(
                                    requireNonNullElse(source.textAt("prefix"), "") + entry.key(), text(entry)));
                }
            }
            container
                    .itemsAt("env")
                    .forEach(variable -> variables.put(variable.require("name").text(), value(variable)));
        }
        return variables;
    }

    private Val value(Value variable) {
        Value from = variable.get("valueFrom");
        if (from == null) {
            return variable.find("value")
                    .map(Pods::text)
                    .orElse(new Val("", Given.of(variable).fixed()));
        }
        return Optional.ofNullable(configMaps.get(from.textAt("configMapKeyRef", "name")))
                .flatMap(data -> data.find(String.valueOf(from.textAt("configMapKeyRef", "key"))))
                .map(Pods::text)
                .orElse(Val.unknown(
                        code(variable.require("name").text())
                                + (from.has("secretKeyRef") ? " from a Secret" : " from the pod"),
                        Given.of(from)));
    }

    static Val text(Value scalar) {
        return scalar.text().contains("$(")
                ? Val.unknown("a variable that refers to another", Given.of(scalar))
                : new Val(scalar.text(), Given.of(scalar));
    }
}
