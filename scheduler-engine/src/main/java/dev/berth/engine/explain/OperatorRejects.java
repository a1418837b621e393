package dev.berth.engine.explain;

import static dev.berth.engine.source.Words.code;

import dev.berth.engine.cluster.KubeGroup;
import dev.berth.engine.cluster.NodeType;
import dev.berth.engine.format.LabelReader;
import dev.berth.engine.label.Labels;
import dev.berth.engine.source.Edits;
import dev.berth.engine.source.Quantity;
import dev.berth.engine.source.Value;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Stream;

/** What the API server stores and the KubeRay operator then refuses, leaving only an event. */
final class OperatorRejects {
    private static final List<String> RESOURCE_PARAMS = List.of("num-cpus", "num-gpus", "memory", "resources");

    private OperatorRejects() {}

    static Stream<Finding> find(NodeType type) {
        if (!type.isKubeGroup()) {
            return Stream.empty();
        }
        Value spec = type.origin();
        KubeGroup group = new KubeGroup(spec);
        List<Finding> findings = new ArrayList<>();
        group.startParam("labels")
                .ifPresent(param -> findings.add(rejects(
                                type, param, "it has `rayStartParams.labels`. Move them to the group's `labels`.")
                        .curedBy(new Remedy(
                                "Move them to labels",
                                () -> Stream.concat(
                                                Edits.putAllUnder(spec, "labels", LabelReader.pairs(param)).stream(),
                                                Stream.of(Edits.remove(param)))
                                        .toList()))));
        for (Value label : spec.entriesAt("labels")) {
            Labels.keyProblem(label.key())
                    .or(() -> Labels.valueProblem(label.text()))
                    .ifPresent(problem -> findings.add(rejects(type, label, "a label is invalid. " + problem)));
        }
        for (String name : spec.entriesAt("resources").isEmpty() ? List.<String>of() : RESOURCE_PARAMS) {
            group.startParam(name)
                    .ifPresent(param -> findings.add(rejects(
                            type,
                            param,
                            "it has both `resources` and " + code("rayStartParams." + name)
                                    + ". Keep the figure in `resources` alone.")));
        }
        Stream.of("minReplicas", "maxReplicas")
                .flatMap(key -> spec.find(key).stream())
                .filter(bound -> bound.number() < 0)
                .forEach(bound -> findings.add(
                        rejects(type, bound, code(bound.key()) + " is " + bound.text() + ". Make it 0 or more.")));
        Value min = spec.get("minReplicas");
        Value max = spec.get("maxReplicas");
        if (min != null && max != null && max.number() >= 0 && min.number() > max.number()) {
            findings.add(rejects(
                            type,
                            min,
                            "`minReplicas` is " + min.text() + ", above `maxReplicas`, " + max.text()
                                    + ". Raise the maximum.")
                    .curedBy(Remedy.of(
                            "Set maxReplicas to " + min.text(), () -> Edits.set(max, Quantity.plain(min.number())))));
        }
        return findings.stream();
    }

    private static Finding rejects(NodeType type, Value at, String why) {
        return Rule.OPERATOR_REJECTS
                .error(at, "KubeRay stops reconciling the whole cluster over " + code(type.name()) + ": " + why)
                .about(type.name() + "/" + at.key());
    }
}
