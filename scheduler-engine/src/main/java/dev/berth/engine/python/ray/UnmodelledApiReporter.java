package dev.berth.engine.python.ray;

import static dev.berth.engine.wording.Words.code;

import dev.berth.engine.python.interpreter.PyClass;
import dev.berth.engine.python.interpreter.PyFunction;
import dev.berth.engine.python.interpreter.UnreadLibraryMember;
import dev.berth.engine.python.request.RayRequest;
import dev.berth.engine.python.syntax.PyValueLocation;
import dev.berth.engine.python.syntax.SyntaxNode;
import dev.berth.engine.python.value.CallArguments;
import dev.berth.engine.python.value.PyDict;
import dev.berth.engine.python.value.PyUnknown;
import dev.berth.engine.python.value.TracedValue;
import dev.berth.engine.release.RayRelease;
import java.util.ArrayList;
import java.util.Collection;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Reports each use of Ray that Berth neither models nor knows to be harmless, so that none is dropped silently. */
final class UnmodelledApiReporter {
    /** Keyword arguments that are specific to Ray, so a call that passes one to an unknown object probably starts Ray work. */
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

    private static final Pattern CHOOSES_BACKEND =
            Pattern.compile("backend|engine|executor|runner|launcher|scheduler|strategy");

    private static final Pattern REMOTE_CALL = Pattern.compile("(?m)^[^#\\n]*\\.remote\\(");

    private final RayApiModel ray;
    private final HarmlessRayApi harmless = new HarmlessRayApi();
    private final Set<String> reportedAsRemoved = new HashSet<>();

    /** The first use of something that the planned release of Ray does not have; null if there is none. */
    private @Nullable PyUnknown refusedUse;

    /** How much of each request had started by then, and so starts whatever becomes of that use. */
    private final Map<RayRequest, Integer> countsBeforeRefusal = new HashMap<>();

    /**
     * The names of the methods that may start Ray work when called on an unknown value. If the program passes a Ray
     * object, such as a remote function, to code that Berth has not read, any unknown value may later be that object.
     * So the name of the object's method that starts work, such as {@code remote}, {@code bind} or {@code fit}, is
     * added here, and calling that method on an unknown value gives a warning.
     */
    private final Set<String> methodsOfLostObjects = new HashSet<>();

    private final List<PyFunction> ownMethods = new ArrayList<>();

    /** The first call of each method name on a value that is unknown. */
    private final Map<String, SyntaxNode> callsOnUnknownValues = new HashMap<>();

    UnmodelledApiReporter(RayApiModel ray) {
        this.ray = ray;
    }

    /** Warns about a call of a Ray function or method that Berth does not model, unless {@code harmless-ray.txt} lists it. */
    void checkCall(String function, SyntaxNode at) {
        if (!harmless.contains(function)) {
            ray.gap(at, "Berth does not know what " + code(function) + " starts");
        }
    }

    /**
     * Reports, once for the program, a module, class or function that the planned release of Ray lacks. Returns whether
     * {@code removed-ray.txt} lists it, in which case the call is not modelled further.
     */
    boolean checkRemoved(String function, SyntaxNode at) {
        RemovedRayApi.Entry removed =
                function.startsWith("ray.") ? RemovedRayApi.find(function).orElse(null) : null;
        if (removed != null && reportedAsRemoved.add(removed.name())) {
            RayRelease last = removed.lastRelease();
            if (last == null) {
                doubtWork(code(removed.name()), at);
                ray.gap(
                        at,
                        "it uses " + code(removed.name())
                                + ", which recent releases of Ray have removed, so it is written for a release that Berth does not model");
            } else {
                checkNotRemoved(removed.name(), last.number(), at);
            }
        }
        Optional<String> missing =
                removed == null ? RayApiNamesByRelease.missingPart(ray.rules, function) : Optional.empty();
        missing.filter(reportedAsRemoved::add)
                .ifPresent(name -> reportFailingCall(
                        code(name),
                        at,
                        "Ray " + ray.rules.version() + " has no " + code(name)
                                + ". Replace it, or give another release with `--ray-version`"));
        return removed != null;
    }

    /** Warns about each keyword that the planned release's signature of a Ray function does not have. */
    void checkKeywords(String function, CallArguments call) {
        call.keywords().entries.forEach((key, entry) -> {
            if (RayApiNamesByRelease.refuses(ray.rules, function, key.toString())) {
                reportFailingCall(
                        code(key.toString()),
                        entry.key(),
                        "Ray " + ray.rules.version() + " refuses the argument " + code(key.toString()) + " of "
                                + code(function) + ". Remove it, or give another release with `--ray-version`");
            }
        });
    }

    /** Reports a use of Ray that raises an error, which may end the program before any of its work starts. */
    void reportFailingCall(String what, PyValueLocation at, String whyAndRemedy) {
        doubtWork(what, at);
        ray.requests.suppliableGap(at, whyAndRemedy);
    }

    /**
     * Records a place where the program may stop with an error. {@link #doubtWorkIfRefused} later marks the
     * work after it as possibly never started.
     */
    void doubtWork(String point, PyValueLocation at) {
        if (refusedUse == null) {
            refusedUse = new PyUnknown("whether the program gets past " + point, at);
            ray.requests.all.forEach(earlier -> countsBeforeRefusal.put(earlier, earlier.count));
        }
    }

    /** Marks the program's work as possibly never started, if the program uses something that the planned release refuses. */
    void doubtWorkIfRefused() {
        if (refusedUse != null) {
            ray.requests.all.stream()
                    .filter(each -> each.count > countsBeforeRefusal.getOrDefault(each, -1))
                    .forEach(each -> each.possible = each.possible == null ? refusedUse : each.possible);
        }
    }

    void checkSetting(String setting, PyValueLocation at) {
        if (!harmless.contains(setting)) {
            ray.gap(at, "Berth does not know what " + code(setting) + " changes");
        }
    }

    /**
     * Warns about each argument that is neither in {@code modelled} nor listed in {@code harmless-ray.txt} under one of
     * the function names in {@code calls}.
     */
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
     * Returns a call's arguments without those named in {@code removed}, which are obsolete: they need no resources,
     * and Ray 2.54 no longer accepts them. Many programs still pass them, so Berth warns only when planning for a
     * release after {@code lastToTake}.
     *
     * @param lastToTake the last release known to accept them, as {@link RayRelease#number} gives it
     */
    PyDict withoutRemoved(PyDict given, int lastToTake, String... removed) {
        PyDict rest = new PyDict().putAll(given);
        for (String name : removed) {
            PyDict.Entry entry = rest.entries.remove(name);
            if (entry != null && !entry.value().isNone()) {
                checkNotRemoved(name, lastToTake, entry.key());
            }
        }
        return rest;
    }

    void checkNotRemoved(String name, int lastToTake, PyValueLocation at) {
        if (ray.rules.number() > lastToTake) {
            reportFailingCall(
                    code(name),
                    at,
                    "recent releases of Ray refuse " + code(name)
                            + " here. Remove it, or give Ray " + new RayRelease(lastToTake).version()
                            + " or older with `--ray-version`");
        }
    }

    /**
     * Returns an attribute of a Ray object that Berth does not model. Its value is unknown, and calling it gives a
     * warning unless {@code harmless-ray.txt} lists it.
     */
    TracedValue member(String owner, String name, SyntaxNode at) {
        return new TracedValue(new UnreadLibraryMember(ray.interpreter, owner + "." + name), at);
    }

    /**
     * Records that a Ray object, such as a remote function, was passed to code that Berth has not read, and may come
     * back as an unknown value. {@code method} is the object's method that starts work, such as {@code remote}; later
     * calls of it on unknown values are reported.
     */
    void lose(String method) {
        methodsOfLostObjects.add(method);
    }

    void noteMethod(PyFunction method) {
        ownMethods.add(method);
    }

    /**
     * Warns about each method with Ray work that was never followed, although one of its name was called on an unknown
     * value. A library may have handed the program's own object back, as one for dependency injection does.
     */
    void checkUnfollowedMethods() {
        Set<SyntaxNode> followed = ownMethods.stream()
                .filter(PyFunction::wasCalled)
                .map(PyFunction::node)
                .collect(Collectors.toSet());
        for (PyFunction method : ownMethods) {
            SyntaxNode call = followed.contains(method.node()) ? null : callsOnUnknownValues.get(method.name());
            if (call != null && REMOTE_CALL.matcher(method.node().text()).find()) {
                ray.gap(
                        call,
                        "it calls " + code(method.name())
                                + " on a value that Berth lost track of, and a method of that name starts work");
            }
        }
    }

    /** Warns about a library's call that picks Ray to run on, such as {@code hyperparameter_search(backend="ray")}. */
    void checkBackend(CallArguments call) {
        call.keywords().entries.forEach((key, entry) -> {
            if (CHOOSES_BACKEND.matcher(key.toString()).find()
                    && "ray".equalsIgnoreCase(entry.value().text())) {
                ray.gap(
                        entry.key(),
                        "it gives " + code(key + "=\"ray\"") + " to a library, whose work on Ray Berth does not know");
            }
        });
    }

    /**
     * Warns about a method call on an unknown value if its name or arguments suggest that it starts Ray work, as a
     * method of a dataset, a remote function or a trainer would.
     */
    void checkUnknownCall(CallArguments call) {
        checkBackend(call);
        SyntaxNode function = call.at().find("function");
        if (function == null || !function.is("attribute")) {
            return;
        }
        String method = function.get("attribute").text();
        callsOnUnknownValues.putIfAbsent(method, call.at());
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
