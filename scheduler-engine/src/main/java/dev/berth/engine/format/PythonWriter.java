package dev.berth.engine.format;

import dev.berth.engine.source.YamlText;
import dev.berth.engine.workload.PlacementGroup;
import dev.berth.engine.workload.Remote;
import dev.berth.engine.workload.ResourceRequest;
import dev.berth.engine.workload.ServeDeployment;
import dev.berth.engine.workload.SliceReservation;
import dev.berth.engine.workload.Spec;
import dev.berth.engine.workload.Train;
import dev.berth.engine.workload.Workload;
import java.util.Arrays;
import java.util.Comparator;
import java.util.HashSet;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Set;
import java.util.TreeSet;
import java.util.stream.Collectors;

/** Workloads as a Python program that submits them. Users' text appears only inside string literals. */
public final class PythonWriter {
    private static final Set<String> RESERVED = Set.of(
            ("false none true and as assert async await break class continue def del elif else except finally for from global if import in is lambda nonlocal not or pass raise return try while with yield "
                            + "ray serve range placement_group request_resources slice_placement_group")
                    .split(" "));
    private static final String NO_GROUP_FALLBACKS =
            "# Ray 2.54 has no fallbacks for placement groups, so this is the first choice alone.\n";

    private final Set<String> imports = new TreeSet<>();
    private final Set<String> names = new HashSet<>(RESERVED);

    private PythonWriter() {}

    public static String write(List<Workload> workloads) {
        PythonWriter writer = new PythonWriter();
        List<String> blocks = workloads.stream().map(writer::block).toList();
        Comparator<String> plainFirst = Comparator.comparing(line -> line.startsWith("from"));
        return writer.imports.stream().sorted(plainFirst).collect(Collectors.joining("\n")) + "\n\n"
                + String.join("\n\n", blocks);
    }

    private String block(Workload workload) {
        String name = identifier(workload.name());
        Spec spec = workload.spec();
        Map<String, Object> arguments = Arguments.of(spec);
        if (spec instanceof Remote remote) {
            return remote(name, remote);
        }
        if (spec instanceof ServeDeployment deployment) {
            return serve(name, deployment, arguments);
        }
        if (spec instanceof PlacementGroup) {
            String note = arguments.remove("fallback_strategy") == null ? "" : NO_GROUP_FALLBACKS;
            return note + name + " = "
                    + call(
                            "ray.util.placement_group",
                            "placement_group",
                            new Fields()
                                    .putAll(arguments)
                                    .put("name", workload.name())
                                    .map());
        }
        if (spec instanceof ResourceRequest) {
            return call("ray.autoscaler.sdk", "request_resources", arguments);
        }
        if (spec instanceof Train) {
            return name + " = " + call("ray.train", "ScalingConfig", arguments);
        }
        if (spec instanceof SliceReservation) {
            return name + " = " + call("ray.util.tpu", "slice_placement_group", arguments);
        }
        imports.add("from ray.job_submission import JobSubmissionClient");
        return name + " = " + call("JobSubmissionClient().submit_job", arguments);
    }

    private String remote(String name, Remote remote) {
        imports.add("import ray");
        Map<String, Object> options = new Fields()
                .putAll(Arguments.actorOptions(Arguments.asRayOptions(remote.expand())))
                .putIf(remote.spread(), "scheduling_strategy", "SPREAD")
                .map();
        String callable = remote.actor() ? className(name) : identifier(name + "_task");
        String body = remote.actor() ? "class " + callable + ":\n    pass\n" : "def " + callable + "():\n    pass\n";
        return "@" + (options.isEmpty() ? "ray.remote\n" : call("ray.remote", options)) + body + "\n\n" + name + " = ["
                + callable + ".remote() for _ in range(" + remote.count() + ")]\n";
    }

    private String serve(String name, ServeDeployment deployment, Map<String, Object> arguments) {
        imports.add("from ray import serve");
        String note = arguments.remove(ServeReader.FALLBACKS) == null ? "" : NO_GROUP_FALLBACKS;
        String type = className(name);
        // One application a deployment: running a second under the same name would replace the first.
        String application = deployment.application() == null
                ? deployment.deployment()
                : deployment.application() + "-" + deployment.deployment();
        return note + "@"
                + call(
                        "serve.deployment",
                        new Fields()
                                .put("name", deployment.deployment())
                                .putAll(arguments)
                                .map()) + "class " + type + ":\n    def __call__(self, request):\n        pass\n\n\n"
                + name + " = serve.run(" + type + ".bind(), name=" + literal(application) + ", route_prefix=None)\n";
    }

    private String call(String module, String function, Map<String, Object> arguments) {
        imports.add("from " + module + " import " + function);
        return call(function, arguments);
    }

    private static String call(String function, Map<String, Object> arguments) {
        return arguments.entrySet().stream()
                .map(entry -> "    " + entry.getKey() + "=" + literal(entry.getValue()) + ",\n")
                .collect(Collectors.joining("", function + "(\n", ")\n"));
    }

    private static String literal(Object value) {
        if (value instanceof Boolean flag) {
            return flag ? "True" : "False";
        }
        if (value instanceof List<?> list
                && list.size() > 2
                && list.stream().distinct().count() == 1) {
            return "[" + literal(list.get(0)) + "] * " + list.size();
        }
        return YamlText.inline(value, true);
    }

    private String className(String name) {
        return unique(Arrays.stream(name.split("_"))
                        .filter(part -> !part.isEmpty())
                        .map(part -> Character.toUpperCase(part.charAt(0)) + part.substring(1))
                        .collect(Collectors.joining())
                + "Actor");
    }

    private String identifier(String name) {
        String plain = name.toLowerCase(Locale.ROOT).replaceAll("[^a-z0-9]+", "_");
        return unique(plain.matches("[a-z].*") ? plain : "w_" + plain);
    }

    private String unique(String wanted) {
        String name = wanted;
        for (int suffix = 2; !names.add(name); suffix++) {
            name = wanted + "_" + suffix;
        }
        return name;
    }
}
