package dev.berth.engine.explain;

import static dev.berth.engine.source.Words.code;

import dev.berth.engine.cluster.Cluster;
import dev.berth.engine.cluster.KubeGroup;
import dev.berth.engine.cluster.NodeType;
import dev.berth.engine.label.Clause;
import dev.berth.engine.source.Dialect;
import dev.berth.engine.source.Edits;
import dev.berth.engine.source.Value;
import dev.berth.engine.workload.Workload;
import java.util.List;
import java.util.Objects;
import java.util.Set;
import java.util.stream.Stream;

/** Unquoted values that Ray or Kubernetes refuses, or reads as something else. */
final class YamlTyping {
    private YamlTyping() {}

    /** Serve turns a selector's numbers and booleans into text, though not a fallback's. */
    static boolean isMistyped(Clause clause) {
        Value at = clause.origin();
        return at != null
                && at.reading().type() != Dialect.Type.TEXT
                && (isRefused(at) || !clause.text().equals(at.text()));
    }

    private static boolean isRefused(Value at) {
        return !Set.of(Dialect.Type.BOOLEAN, Dialect.Type.NUMBER)
                        .contains(at.reading().type())
                || Stream.iterate(at, Objects::nonNull, Value::parent)
                        .anyMatch(each -> each.key().equals("fallback_strategy"));
    }

    static Stream<Finding> find(Workload workload) {
        return workload.clauses().stream()
                .filter(YamlTyping::isMistyped)
                .map(workload::placeOf)
                .distinct()
                .map(at -> finding(
                                at,
                                "Ray",
                                isRefused(at)
                                        ? "and the deployment fails"
                                        : "and selects " + code(at.reading().text()))
                        .about(at.key() + "=" + at.text()));
    }

    static Stream<Finding> find(Cluster cluster) {
        Stream<Finding> version = Stream.ofNullable(cluster.origin())
                .flatMap(spec -> spec.find("rayVersion").stream())
                .flatMap(at -> wantsText("", at));
        return Stream.concat(
                version,
                cluster.types().stream().flatMap(type -> texts(type).flatMap(at -> wantsText(type.name(), at))));
    }

    /** The values that bear on a plan, and that the schema of their file wants as text. */
    private static Stream<Value> texts(NodeType type) {
        Value group = type.origin();
        if (!type.isKubeGroup()) {
            return group.find("labels").filter(Value::isMapping).stream().flatMap(labels -> labels.entries().stream());
        }
        return Stream.of(
                        group.find("groupName").stream().toList(),
                        group.entriesAt("labels"),
                        group.entriesAt("resources"),
                        group.entriesAt("rayStartParams"),
                        group.entriesAt("template", "spec", "nodeSelector"),
                        new KubeGroup(group)
                                .container().itemsAt("env").stream()
                                        .flatMap(variable -> variable.find("value").stream())
                                        .toList())
                .flatMap(List::stream);
    }

    private static Stream<Finding> wantsText(String owner, Value at) {
        return !at.isScalar() || at.reading().type() == Dialect.Type.TEXT
                ? Stream.empty()
                : Stream.of(finding(
                                at,
                                at.dialect() == Dialect.GO ? "Kubernetes" : "The launcher",
                                "and refuses the file, since it wants text there")
                        .about(owner + "/" + at.key() + "=" + at.text()));
    }

    private static Finding finding(Value at, String reader, String effect) {
        return Rule.YAML_TYPING
                .error(
                        at,
                        reader + " reads the unquoted " + code(at.text()) + " of " + code(at.key()) + " as "
                                + at.reading().type().phrase + ", " + effect + ". Quote it.")
                .curedBy(Remedy.of("Quote " + at.text(), () -> Edits.quote(at)));
    }
}
