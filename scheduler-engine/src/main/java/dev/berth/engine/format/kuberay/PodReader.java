package dev.berth.engine.format.kuberay;

import dev.berth.engine.cluster.Pod;
import dev.berth.engine.format.tree.Value;
import dev.berth.engine.label.Labels;
import dev.berth.engine.source.Lists;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/** Holds a group's Ray labels against its {@code nodeSelector} and its required node affinity. */
final class PodReader {
    private record Constraint(String key, String operator, List<String> values) {
        List<String> meanings(String rayKey) {
            return values.stream()
                    .flatMap(value -> NodeKeys.meaning(rayKey, key, value).stream())
                    .toList();
        }

        /** True only if no node that passes this can be what the label says. */
        boolean rulesOut(String rayKey, String value) {
            List<Optional<Boolean>> same =
                    Lists.map(meanings(rayKey), meaning -> NodeKeys.same(rayKey, value, meaning));
            boolean marker = rayKey.equals(Labels.MARKET_TYPE) && NodeKeys.marksSpot(key);
            return switch (operator) {
                case "In" ->
                    !same.isEmpty()
                            && same.size() == values.size()
                            && same.stream().allMatch(Optional.of(false)::equals);
                case "NotIn" -> NodeKeys.isOneToOne(rayKey, key) && same.contains(Optional.of(true));
                case "Exists", "DoesNotExist" ->
                    marker && NodeKeys.same(rayKey, value, "spot").equals(Optional.of(!operator.equals("Exists")));
                default -> false;
            };
        }

        @Override
        public String toString() {
            return operator.equals("In") && values.size() == 1
                    ? key + ": " + values.get(0)
                    : (key + " " + operator + " " + String.join(",", values)).strip();
        }
    }

    private PodReader() {}

    /** @param rayLabels where each of the Ray labels of its started nodes is written */
    static Pod read(KubeGroup group, Map<String, Value> rayLabels) {
        Map<String, String> nodeSelector = texts(group.spec().entriesAt("template", "spec", "nodeSelector"));
        List<List<Constraint>> terms = terms(group, nodeSelector);
        List<Pod.FalseLabel> falseLabels = new ArrayList<>();
        rayLabels.forEach((key, at) -> {
            List<Constraint> against = terms.stream()
                    .flatMap(term -> term.stream()
                            .filter(each -> each.rulesOut(key, at.text()))
                            .limit(1))
                    .toList();
            if (against.size() == terms.size()) {
                List<String> truths = against.stream()
                        .flatMap(each -> each.meanings(key).stream())
                        .distinct()
                        .toList();
                boolean one = truths.size() == 1 && against.stream().allMatch(each -> each.operator.equals("In"));
                falseLabels.add(
                        new Pod.FalseLabel(key, at.text(), at, against.get(0).toString(), one ? truths.get(0) : null));
            }
        });
        return new Pod(nodeSelector, texts(group.spec().entriesAt("template", "metadata", "labels")), falseLabels);
    }

    /** A node must pass all the constraints of any one term. */
    private static List<List<Constraint>> terms(KubeGroup group, Map<String, String> nodeSelector) {
        List<Constraint> always = Lists.map(
                List.copyOf(nodeSelector.entrySet()),
                entry -> new Constraint(entry.getKey(), "In", List.of(entry.getValue())));
        List<List<Constraint>> terms = new ArrayList<>();
        for (Value term : group.spec()
                .itemsAt(
                        "template",
                        "spec",
                        "affinity",
                        "nodeAffinity",
                        "requiredDuringSchedulingIgnoredDuringExecution",
                        "nodeSelectorTerms")) {
            List<Constraint> all = new ArrayList<>(always);
            term.itemsAt("matchExpressions")
                    .forEach(each -> all.add(new Constraint(
                            each.require("key").text(),
                            each.require("operator").text(),
                            Lists.map(each.itemsAt("values"), Value::text))));
            terms.add(all);
        }
        return terms.isEmpty() ? List.of(always) : terms;
    }

    static Map<String, String> texts(List<Value> entries) {
        Map<String, String> texts = new LinkedHashMap<>();
        entries.forEach(entry -> texts.put(entry.key(), entry.text()));
        return texts;
    }
}
