package dev.berth.engine.python.ray;

import static java.util.Objects.requireNonNullElse;

import dev.berth.engine.input.InputLimits;
import dev.berth.engine.python.interpreter.ContextManager;
import dev.berth.engine.python.request.RayRequest;
import dev.berth.engine.python.syntax.SyntaxNode;
import dev.berth.engine.python.value.CallArguments;
import dev.berth.engine.python.value.PyDict;
import dev.berth.engine.python.value.PyObject;
import dev.berth.engine.python.value.PyUnknown;
import dev.berth.engine.python.value.TracedValue;
import java.util.List;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/**
 * Models {@code ray.util.multiprocessing.Pool}, and joblib's Ray backend, which starts such a pool. The pool's actors
 * hold nothing unless {@code ray_remote_args} says so.
 */
final class ProcessPoolModel {
    private static final Pattern POOL = Pattern.compile("ray\\.util\\.multiprocessing\\.(pool\\.)?Pool");
    private static final Pattern CHOOSES_BACKEND =
            Pattern.compile("(joblib|sklearn\\.utils)(\\.\\w+)?\\.(parallel_backend|parallel_config|Parallel)");

    private final RayApiModel ray;
    private boolean joblibKnowsRay;

    ProcessPoolModel(RayApiModel ray) {
        this.ray = ray;
    }

    /** Returns the result of a call that starts or sets up a pool; null for any other call. */
    @Nullable
    TracedValue call(String function, CallArguments call) {
        if (function.equals("ray.util.joblib.register_ray")) {
            joblibKnowsRay = true;
            return call.none();
        }
        if (function.equals("joblib.register_parallel_backend")) {
            ray.gap(call.at(), "it registers a backend of joblib, which may run on Ray");
            return null;
        }
        if (POOL.matcher(function).matches()) {
            return startPool(call);
        }
        return CHOOSES_BACKEND.matcher(function).matches() ? chooseBackend(function, call) : null;
    }

    private TracedValue startPool(CallArguments call) {
        PyDict given = call.named(
                "processes",
                "initializer",
                "initargs",
                "maxtasksperchild",
                "context",
                "ray_address",
                "ray_remote_args");
        TracedValue address = given.given("ray_address");
        if (address != null && address.is("local")) {
            ray.unmodelled.reportFailingCall(
                    "the pool", address.at(), "its pool starts a Ray of its own, and does not use this cluster");
        }
        TracedValue processes = given.given("processes");
        Long size = processes == null ? ray.cluster.fixedCpus() : processes.whole();
        checkRoom(processes, call);
        Pool pool = new Pool(startActors(given, given.open == null ? size : null, call));
        pool.runInActors(call);
        return call.result(pool);
    }

    private @Nullable TracedValue chooseBackend(String function, CallArguments call) {
        boolean isParallel = function.endsWith(".Parallel");
        PyDict given = isParallel ? call.named("n_jobs", "backend") : call.named("backend", "n_jobs");
        TracedValue backend = given.given("backend");
        boolean mayBeRay = backend == null ? given.open != null : backend.doubt() != null;
        if (!(backend != null && backend.is("ray")) && !(mayBeRay && joblibKnowsRay)) {
            return null;
        }
        checkRoom(given.given("n_jobs"), call);
        // An estimator's own `n_jobs` overrides the backend's, so the pool's size is never known.
        RayRequest actors = startActors(given, null, call);
        return call.result(new Pool(actors));
    }

    /** The pool compares its size with the CPUs of the running nodes, and asks the autoscaler for nothing. */
    private void checkRoom(@Nullable TracedValue processes, CallArguments call) {
        Long cpus = ray.cluster.runningCpus();
        long wanted = Math.max(1, processes == null ? 1 : requireNonNullElse(processes.whole(), 1L));
        if (cpus != null && wanted > cpus) {
            ray.unmodelled.reportFailingCall(
                    "the pool",
                    call.at(),
                    "Ray refuses a pool of more processes (" + wanted + ") than the running nodes have CPUs (" + cpus
                            + "), and launches no node for it. Start more nodes, or ask for fewer processes");
        }
    }

    private RayRequest startActors(PyDict given, @Nullable Long size, CallArguments call) {
        TracedValue written = given.given("ray_remote_args");
        PyDict own = written == null ? new PyDict() : RayApiModel.entries(written);
        if (written == null) {
            own.open = given.open;
        }
        PyDict options = TaskAndActorModel.overlay(
                new PyDict().put("num_cpus", TracedValue.of(0L, call.at().fixed())), own);
        ray.unmodelled.checkArguments(options, TaskAndActorModel.MODELLED_OPTIONS, "ray.remote");
        RayRequest request = ray.remotes.request(true, "PoolActor", options, call.at());
        PlacementGroupModel.place(ray, request, options);
        if (size == null) {
            request.repeats = new PyUnknown("the size of the pool", call.at());
        }
        int outerCopies = ray.requests.copies;
        ray.requests.copies = (int) Math.min(
                InputLimits.UNITS,
                outerCopies * Math.min(InputLimits.UNITS, Math.max(1, requireNonNullElse(size, 1L))));
        try {
            return ray.ask(request);
        } finally {
            ray.requests.copies = outerCopies;
        }
    }

    private final class Pool implements ContextManager {
        private final RayRequest actors;

        Pool(RayRequest actors) {
            this.actors = actors;
        }

        @Override
        public TracedValue attribute(String name, SyntaxNode at) {
            return PyObject.builtin(
                    at, call -> name.matches("join|terminate|unregister") ? end(call.at()) : runInActors(call));
        }

        TracedValue runInActors(CallArguments call) {
            return ray.inNewProcess(
                    null,
                    false,
                    1,
                    call.at(),
                    () -> ray.interpreter.unread.call("ray.util.multiprocessing.Pool", call));
        }

        TracedValue end(SyntaxNode at) {
            for (int left = actors.alive; left > 0; left--) {
                ray.requests.end(ray.interpreter, actors, at);
            }
            return TracedValue.none(at);
        }

        @Override
        public @Nullable TracedValue special(String method, List<TracedValue> arguments, SyntaxNode at) {
            return switch (method) {
                case "__enter__" -> new TracedValue(this, at);
                case "__exit__" -> end(at);
                default -> null;
            };
        }

        @Override
        public TracedValue call(CallArguments call) {
            return runInActors(call);
        }

        @Override
        public boolean maySuppress() {
            return false;
        }
    }
}
