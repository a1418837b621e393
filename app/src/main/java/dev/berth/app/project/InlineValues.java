package dev.berth.app.project;

import static java.util.stream.Collectors.joining;

import dev.berth.engine.collect.Lists;
import dev.berth.engine.format.document.DocumentParser;
import dev.berth.engine.format.document.DocumentValue;
import dev.berth.engine.format.document.YamlWriter;
import dev.berth.engine.format.render.HelmValuesLayer;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.List;
import java.util.Optional;
import java.util.regex.Pattern;

/** Turns values that are written inside another document into a values file for Helm. */
final class InlineValues {
    private static final Pattern DECIDES = Pattern.compile(
            "(?i)replicas|resources|rayStartParams|nodeSelector|rayLabels|numOfHosts|disabled|enable|autoscal|serveConfig|entrypoint|[cg]pu[^.]*$|memory[^.]*$"
                    + "|^(head|worker|additionalWorkerGroups(\\.[^.]*)?|)$");

    private InlineValues() {}

    /** Returns whether a value may change the nodes or the work, by its key as {@code --set} writes it. */
    static boolean mayAffectThePlan(String key) {
        return DECIDES.matcher(key).find();
    }

    /** Returns the values of a mapping, or of a string that holds YAML. */
    static ChartInstall.ValuesText of(DocumentValue values) {
        return new ChartInstall.ValuesText(yamlOfValues(values), List.of(layerOf(values)));
    }

    static String yamlOfValues(DocumentValue values) {
        if (values.isList()) {
            throw values.mustBe("a mapping");
        }
        if (values.isScalar()) {
            // Berth's error for bad YAML points at the user's line, which Helm's cannot.
            DocumentParser.parseEmbedded(values);
        }
        return values.isScalar() ? values.text() : yaml(values);
    }

    /** Returns a layer that finds these values again after an edit, which may move them but not their path in the file. */
    static HelmValuesLayer layerOf(DocumentValue values) {
        Deque<String> steps = new ArrayDeque<>();
        DocumentValue root = values;
        for (DocumentValue parent = root.parent(); parent != null; parent = root.parent()) {
            steps.push(parent.isList() ? String.valueOf(parent.items().indexOf(root)) : root.key());
            root = parent;
        }
        String identity = identityOf(root);
        return HelmValuesLayer.inside(values.location().file(), documents -> {
            Optional<DocumentValue> found =
                    Lists.first(documents, document -> identityOf(document).equals(identity));
            for (String step : steps) {
                found = found.flatMap(parent -> child(parent, step));
            }
            return found.flatMap(value -> value.isScalar()
                    ? DocumentParser.parseEmbedded(value).stream().findFirst()
                    : Optional.of(value));
        });
    }

    private static Optional<DocumentValue> child(DocumentValue parent, String step) {
        if (parent.isList()) {
            return step.matches("\\d+")
                    ? parent.items().stream().skip(Long.parseLong(step)).findFirst()
                    : Optional.empty();
        }
        return parent.isMapping() ? parent.find(step) : Optional.empty();
    }

    private static String identityOf(DocumentValue document) {
        return DeclaredReleases.text(document, "kind") + "/" + DeclaredReleases.text(document, "metadata", "namespace")
                + "/" + DeclaredReleases.text(document, "metadata", "name");
    }

    /** Writes a value on one line. What was a number, a flag or a null without quotes stays one. */
    static String yaml(DocumentValue value) {
        if (value.isMapping()) {
            return value.entries().stream().map(InlineValues::entry).collect(joining(", ", "{", "}"));
        }
        if (value.isList()) {
            return value.items().stream().map(InlineValues::yaml).collect(joining(", ", "[", "]"));
        }
        if (!value.isQuoted() && value.text().matches("~?")) {
            return "null";
        }
        return !value.isQuoted() && value.text().matches("[-+]?[\\w.][\\w.+-]*")
                ? value.text()
                : YamlWriter.quoted(value.text());
    }

    static String entry(DocumentValue entry) {
        return YamlWriter.quoted(entry.key()) + ": " + yaml(entry);
    }
}
