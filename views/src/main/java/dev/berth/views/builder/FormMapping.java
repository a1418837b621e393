package dev.berth.views.builder;

import dev.berth.engine.cluster.Resources;
import dev.berth.engine.label.Clause;
import dev.berth.views.builder.Form.ClauseRow;
import dev.berth.views.builder.Form.Part;
import java.util.ArrayList;
import java.util.Collections;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;
import org.jspecify.annotations.Nullable;

/** Between a form and the keys of its kind. A value goes back under the key that it came from. */
final class FormMapping {
    private static final Map<String, String> OWN_OPTIONS =
            new TreeMap<>(Map.of(Resources.CPU, "num_cpus", Resources.GPU, "num_gpus", Resources.MEMORY, "memory"));

    private FormMapping() {}

    static Form read(String kind, Map<String, Object> workload) {
        Form form = new Form(kind, workload);
        form.scalarKeys().stream()
                .filter(key -> workload.get(key) != null)
                .forEach(key -> form.scalars.put(key, String.valueOf(workload.get(key))));
        Map<String, Object> options =
                kind.equals("serve_deployment") ? map(workload.get("ray_actor_options")) : workload;
        if (form.hasBundles()) {
            readBundles(form, workload);
            return form;
        }
        Map<String, Object> amounts = new LinkedHashMap<>();
        OWN_OPTIONS.forEach((name, key) ->
                Optional.ofNullable(options.get(prefix(form) + key)).ifPresent(amount -> amounts.put(name, amount)));
        amounts.putAll(map(options.get(resourcesKey(form))));
        form.parts.add(part(amounts, options.get(prefix(form) + "label_selector")));
        list(options.get("fallback_strategy"))
                .forEach(fallback -> form.fallbacks.add(rows(map(fallback).get("label_selector"))));
        return form;
    }

    private static void readBundles(Form form, Map<String, Object> workload) {
        List<Object> selectors = list(workload.get(selectorsKey(form)));
        List<Object> bundles = form.kind.equals("train")
                ? Collections.nCopies(selectors.size(), map(workload.get("resources_per_worker")))
                : list(workload.get(bundlesKey(form)));
        List<Object> last = List.of();
        for (int at = 0; at < bundles.size(); at++) {
            List<Object> bundle = List.of(
                    bundles.get(at), selectors.isEmpty() ? Map.of() : map(selectors.get(at % selectors.size())));
            if (bundle.equals(last)) {
                form.parts.get(form.parts.size() - 1).copies++;
            } else {
                form.parts.add(part(map(bundle.get(0)), bundle.get(1)));
            }
            last = bundle;
        }
    }

    static Map<String, Object> write(Form form) {
        Map<String, Object> workload = new LinkedHashMap<>(form.base);
        for (String key : form.scalarKeys()) {
            String typed = form.scalars.getOrDefault(key, "").strip();
            set(
                    workload,
                    key,
                    typed.isEmpty()
                            ? null
                            : key.equals("count") || key.startsWith("num_") ? Form.number(typed) : typed);
        }
        if (form.hasBundles()) {
            writeBundles(form, workload);
            return workload;
        }
        boolean serves = form.kind.equals("serve_deployment");
        Map<String, Object> options = serves ? map(workload.get("ray_actor_options")) : workload;
        Map<String, Object> amounts = form.parts.get(0).amounts();
        if (form.kind.equals("train")) {
            writeSwitches(workload, amounts);
        }
        boolean usesOwn = serves
                || form.kind.equals("job")
                || (!options.containsKey("resources")
                        && OWN_OPTIONS.values().stream().anyMatch(options::containsKey));
        OWN_OPTIONS.forEach((name, key) -> {
            if (usesOwn || options.containsKey(key)) {
                set(options, prefix(form) + key, amounts.remove(name));
            }
        });
        set(options, resourcesKey(form), amounts);
        if (form.hasSelector()) {
            set(options, prefix(form) + "label_selector", Form.selector(form.parts.get(0).clauses));
        }
        if (form.hasFallbacks()) {
            set(
                    options,
                    "fallback_strategy",
                    form.fallbacks.stream()
                            .map(rows -> Map.of("label_selector", Form.selector(rows)))
                            .toList());
        }
        if (serves) {
            set(workload, "ray_actor_options", options);
        }
        return workload;
    }

    /** Train refuses GPUs or TPUs among a worker's resources without the switch. */
    private static void writeSwitches(Map<String, Object> workload, Map<String, Object> amounts) {
        Map<String, Object> before = map(workload.get("resources_per_worker"));
        Map.of(Resources.GPU, "use_gpu", Resources.TPU, "use_tpu").forEach((name, key) -> {
            if (amounts.containsKey(name) != before.containsKey(name)) {
                set(workload, key, amounts.containsKey(name) ? true : null);
            }
        });
    }

    private static void writeBundles(Form form, Map<String, Object> workload) {
        List<Part> each = form.parts.stream()
                .flatMap(part -> Collections.nCopies(part.copies, part).stream())
                .toList();
        List<Map<String, Object>> selectors =
                each.stream().map(part -> Form.selector(part.clauses)).toList();
        if (form.kind.equals("train")) {
            set(
                    workload,
                    "resources_per_worker",
                    each.isEmpty() ? null : each.get(0).amounts());
            set(workload, "num_workers", each.size());
        } else {
            set(workload, bundlesKey(form), each.stream().map(Part::amounts).toList());
        }
        boolean oneForAll = form.kind.equals("serve_deployment")
                && selectors.stream().distinct().count() == 1;
        set(
                workload,
                selectorsKey(form),
                selectors.stream().allMatch(Map::isEmpty) ? null : oneForAll ? selectors.subList(0, 1) : selectors);
    }

    private static String prefix(Form form) {
        return form.kind.equals("job") ? "entrypoint_" : "";
    }

    private static String resourcesKey(Form form) {
        return form.kind.equals("train")
                ? "resources_per_worker"
                : form.kind.equals("tpu_slice") ? "resources_per_bundle" : prefix(form) + "resources";
    }

    private static String bundlesKey(Form form) {
        return form.kind.equals("serve_deployment") ? "placement_group_bundles" : "bundles";
    }

    private static String selectorsKey(Form form) {
        return switch (form.kind) {
            case "serve_deployment" -> "placement_group_bundle_label_selector";
            case "request_resources" -> "bundle_label_selectors";
            case "train" -> "label_selector";
            default -> "bundle_label_selector";
        };
    }

    /** What is empty is left out, unless it was typed so: an empty {@code resources} means something. */
    private static void set(Map<String, Object> owner, String key, @Nullable Object value) {
        if (value == null || (!value.equals(owner.get(key)) && (value.equals(Map.of()) || value.equals(List.of())))) {
            owner.remove(key);
        } else {
            owner.put(key, value);
        }
    }

    private static Part part(Map<String, Object> amounts, @Nullable Object selector) {
        Part part = new Part();
        amounts.forEach((name, amount) -> part.resources.add(new Form.ResourceRow(name, String.valueOf(amount))));
        part.clauses.addAll(rows(selector));
        return part;
    }

    private static List<ClauseRow> rows(@Nullable Object selector) {
        List<ClauseRow> rows = new ArrayList<>();
        map(selector).forEach((key, text) -> {
            Clause clause = new Clause(key, String.valueOf(text), null);
            ClauseRow row = new ClauseRow();
            row.key = key;
            row.negated = clause.negated();
            row.values = String.join(",", clause.values());
            rows.add(row);
        });
        return rows;
    }

    static Map<String, Object> map(@Nullable Object value) {
        Map<String, Object> copy = new LinkedHashMap<>();
        if (value instanceof Map<?, ?> map) {
            map.forEach((key, each) -> copy.put(key.toString(), each));
        }
        return copy;
    }

    private static List<Object> list(@Nullable Object value) {
        return value instanceof List<?> list ? new ArrayList<>(list) : List.of();
    }
}
