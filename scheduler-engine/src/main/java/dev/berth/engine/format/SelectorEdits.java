package dev.berth.engine.format;

import dev.berth.engine.cluster.Unknowns;
import dev.berth.engine.label.Clause;
import dev.berth.engine.source.Edits;
import dev.berth.engine.source.TextEdit;
import dev.berth.engine.source.Value;
import dev.berth.engine.workload.Bundle;
import dev.berth.engine.workload.Demand;
import dev.berth.engine.workload.Job;
import dev.berth.engine.workload.ResourceRequest;
import dev.berth.engine.workload.ServeDeployment;
import dev.berth.engine.workload.Spec;
import dev.berth.engine.workload.Train;
import dev.berth.engine.workload.Workload;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.function.IntFunction;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/** Edits to a workload's primary selector, wherever its kind keeps it. */
public final class SelectorEdits {
    private SelectorEdits() {}

    /** Adds the same clauses for every unit. */
    public static List<TextEdit> add(Workload workload, Map<String, String> clauses) {
        return add(workload, bundle -> clauses);
    }

    /** Adds clauses by the position of the bundle; a workload without bundles takes those of position 0. */
    public static List<TextEdit> add(Workload workload, IntFunction<Map<String, String>> clauses) {
        return Edits.confinedTo(workload.origin(), edits(workload, clauses));
    }

    private static List<TextEdit> edits(Workload workload, IntFunction<Map<String, String>> clauses) {
        Value origin = workload.origin();
        Spec spec = workload.spec();
        if (!origin.isMapping() || workload.unknown().has(Unknowns.DEPLOYMENTS)) {
            throw origin.refuse("This workload has no selector in this file.");
        }
        if (spec instanceof ResourceRequest request) {
            return inList(origin, "bundle_label_selectors", request.bundles(), clauses);
        }
        if (workload.demand() instanceof Demand.Gangs gangs) {
            String key = spec instanceof ServeDeployment
                    ? ServeReader.SELECTORS
                    : spec instanceof Train && !origin.has("bundle_label_selector")
                            ? "label_selector"
                            : "bundle_label_selector";
            return inList(origin, key, gangs.primary().bundles(), clauses);
        }
        if (spec instanceof ServeDeployment) {
            if (workload.unknown().has(Unknowns.ACTOR_OPTIONS)) {
                throw origin.refuse("`ray_actor_options` here would replace the options in the code.");
            }
            Value options = origin.get("ray_actor_options");
            return options == null
                    ? List.of(Edits.put(origin, List.of("ray_actor_options", "label_selector"), clauses.apply(0)))
                    : Edits.putAllUnder(options, "label_selector", clauses.apply(0));
        }
        return Edits.putAllUnder(
                origin, spec instanceof Job ? "entrypoint_label_selector" : "label_selector", clauses.apply(0));
    }

    private static List<TextEdit> inList(
            Value owner, String key, List<Bundle> bundles, IntFunction<Map<String, String>> clauses) {
        List<Map<String, String>> added =
                IntStream.range(0, bundles.size()).mapToObj(clauses).toList();
        boolean alike = added.stream().distinct().count() == 1;
        Value given = owner.get(key);
        if (alike && (given == null ? key.equals("label_selector") : given.isMapping())) {
            return Edits.putAllUnder(owner, key, added.get(0));
        }
        if (given != null
                && given.isList()
                && (alike
                        || (given.items().size() == bundles.size()
                                && given.items().stream().noneMatch(Value::isAlias)))) {
            return IntStream.range(0, given.items().size())
                    .boxed()
                    .flatMap(at -> Edits.putAll(given.items().get(at), added.get(at)).stream())
                    .toList();
        }
        List<Map<String, String>> whole = new ArrayList<>();
        for (int at = 0; at < (alike && key.equals(ServeReader.SELECTORS) ? 1 : bundles.size()); at++) {
            whole.add(new LinkedHashMap<>(bundles.get(at).selector().toMap()));
            whole.get(at).putAll(added.get(at));
        }
        return List.of(Edits.put(owner, key, whole));
    }

    /** Gives a clause another text, at every place where the workload has it. */
    public static List<TextEdit> rewrite(Workload workload, Clause clause, String text) {
        return typed(workload, clause).map(entry -> Edits.set(entry, text)).toList();
    }

    public static List<TextEdit> rename(Workload workload, Clause clause, String key) {
        return typed(workload, clause).map(entry -> Edits.rename(entry, key)).toList();
    }

    public static List<TextEdit> drop(Workload workload, Clause clause) {
        return typed(workload, clause).map(Edits::remove).toList();
    }

    private static Stream<Value> typed(Workload workload, Clause clause) {
        return workload.clauses().stream()
                .filter(clause::equals)
                .flatMap(each -> Stream.ofNullable(each.origin()))
                .distinct();
    }
}
