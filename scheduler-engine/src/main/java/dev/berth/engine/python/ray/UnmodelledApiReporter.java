package dev.berth.engine.python.ray;

import static dev.berth.engine.wording.Words.code;

import dev.berth.engine.python.interpreter.PyClass;
import dev.berth.engine.python.interpreter.UnreadLibraryMember;
import dev.berth.engine.python.syntax.PyValueLocation;
import dev.berth.engine.python.syntax.SyntaxNode;
import dev.berth.engine.python.value.CallArguments;
import dev.berth.engine.python.value.PyDict;
import dev.berth.engine.python.value.TracedValue;
import dev.berth.engine.release.RayRelease;
import java.util.Collection;
import java.util.HashSet;
import java.util.Set;
import java.util.stream.Stream;

/** Reports each use of Ray that Berth neither models nor knows to be harmless, so that none is dropped silently. */
final class UnmodelledApiReporter {
    /** Arguments that only Ray's methods take. */
    private static final Set<String> RAYS_OWN_ARGUMENTS = Set.of(
            "num_cpus",
            "num_gpus",
            "accelerator_type",
            "label_selector",
            "scheduling_strategy",
            "ray_remote_args",
            "ray_remote_args_fn",
            "ray_actor_options",
            "concurrency",
            "compute");

    private final RayApiModel ray;
    private final HarmlessRayApi harmless = new HarmlessRayApi();

    /** The methods that start work, of the objects that have reached unread code. Any unknown value may be one of those. */
    private final Set<String> methodsOfLostObjects = new HashSet<>();

    UnmodelledApiReporter(RayApiModel ray) {
        this.ray = ray;
    }

    /** Checks a call of a function or method that has no model. */
    void checkCall(String function, SyntaxNode at) {
        if (!harmless.contains(function)) {
            ray.gap(at, "Berth does not know what " + code(function) + " starts");
        }
    }

    void checkSetting(String setting, SyntaxNode at) {
        if (!harmless.contains(setting)) {
            ray.gap(at, "Berth does not know what " + code(setting) + " changes");
        }
    }

    /** Checks the arguments that a call's model does not read. {@code calls} are the names under which the list has them. */
    void checkArguments(PyDict given, Collection<String> modelled, String... calls) {
        given.entries.forEach((key, entry) -> {
            String argument = key.toString();
            boolean known = modelled.contains(argument)
                    || Stream.of(calls).anyMatch(call -> HarmlessRayApi.containsArgument(call, argument));
            if (!known && !entry.value().isNone()) {
                ray.gap(entry.key(), "Berth does not know what the argument " + code(argument) + " changes");
            }
        });
    }

    /**
     * Returns a call's arguments without some that take no resources, and that Ray 2.54 refuses. Many programs are still run with them.
     *
     * @param lastToTake the last release that is sure to take them, as {@link RayRelease#number} gives it
     */
    PyDict withoutRemoved(PyDict given, int lastToTake, String... removed) {
        PyDict rest = new PyDict().putAll(given);
        for (String name : removed) {
            PyDict.Entry entry = rest.entries.remove(name);
            if (entry != null) {
                checkNotRemoved(name, lastToTake, entry.key());
            }
        }
        return rest;
    }

    void checkNotRemoved(String name, int lastToTake, PyValueLocation at) {
        if (ray.rules.number() > lastToTake) {
            ray.requests.suppliableGap(
                    at,
                    "recent releases of Ray refuse " + code(name)
                            + " here. Remove it, or give an older release with `--ray-version`");
        }
    }

    /** Returns a member of one of Ray's objects that its model lacks. Its value is unknown, and a call of it is checked. */
    TracedValue member(String owner, String name, SyntaxNode at) {
        return new TracedValue(new UnreadLibraryMember(ray.interpreter, owner + "." + name), at);
    }

    /** Notes that an object, which starts work through this method, has reached unread code and may come back as an unknown value. */
    void lose(String method) {
        methodsOfLostObjects.add(method);
    }

    /** Checks a call of an unknown value, which may be a method of a dataset, a remote function or a trainer. */
    void checkUnknownCall(CallArguments call) {
        SyntaxNode function = call.at().find("function");
        if (function == null || !function.is("attribute")) {
            return;
        }
        String method = function.get("attribute").text();
        boolean takesOptions = method.equals("options")
                || method.startsWith("write_")
                || RayDataModel.STEPS_WITH_CODE.contains(method);
        boolean hasRaysArguments =
                call.keywords().entries.keySet().stream().anyMatch(key -> RAYS_OWN_ARGUMENTS.contains(key.toString()));
        boolean mayStartPool = RayDataModel.STEPS_WITH_CODE.contains(method)
                && (call.arg(0).value() instanceof PyClass || (!method.equals("map") && call.keywords().open != null));
        if (methodsOfLostObjects.contains(method) || (takesOptions && hasRaysArguments) || mayStartPool) {
            ray.gap(
                    call.at(),
                    "it calls " + code(method) + " on a value that Berth lost track of, which may start work");
        }
    }
}
