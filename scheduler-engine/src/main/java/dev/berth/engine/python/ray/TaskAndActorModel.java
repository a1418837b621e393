package dev.berth.engine.python.ray;

import static dev.berth.engine.wording.Words.code;
import static dev.berth.engine.wording.Words.quote;
import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;

import dev.berth.engine.cluster.Resources;
import dev.berth.engine.collect.Lists;
import dev.berth.engine.input.InputException;
import dev.berth.engine.python.edit.PlacementArgumentNames;
import dev.berth.engine.python.interpreter.Awaitable;
import dev.berth.engine.python.interpreter.PyClass;
import dev.berth.engine.python.interpreter.PyCoroutine;
import dev.berth.engine.python.interpreter.PyFunction;
import dev.berth.engine.python.interpreter.PyGenerator;
import dev.berth.engine.python.interpreter.PyPartial;
import dev.berth.engine.python.interpreter.TextFormatter;
import dev.berth.engine.python.request.RayRequest;
import dev.berth.engine.python.stdlib.DeepAndShallowCopier;
import dev.berth.engine.python.syntax.SyntaxNode;
import dev.berth.engine.python.value.CallArguments;
import dev.berth.engine.python.value.PyDict;
import dev.berth.engine.python.value.PyInt;
import dev.berth.engine.python.value.PyList;
import dev.berth.engine.python.value.PyObject;
import dev.berth.engine.python.value.PyStr;
import dev.berth.engine.python.value.PyUnknown;
import dev.berth.engine.python.value.TracedValue;
import dev.berth.engine.workload.TaskOrActor;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Models Ray core: remote functions, actors, and the calls that wait for them or end them. */
public final class TaskAndActorModel {

    private static final String STRATEGY = "scheduling_strategy";
    private static final String LOCAL_MODE = "local_mode";
    private static final String SYSTEM_CONFIG = "_system_config";
    /** The options of {@code ray.remote} that decide where work runs. */
    static final List<String> MODELLED_OPTIONS = Stream.concat(
                    PlacementArgumentNames.OF_TASK_OR_ACTOR.stream(), PlacementGroupModel.MEMBERSHIP_OPTIONS.stream())
            .toList();

    /** The arguments of {@code ray.init} that describe a node, which Ray refuses when it connects to a cluster. */
    private static final List<String> OWN_NODE =
            List.of("num_cpus", "num_gpus", "resources", "labels", "object_store_memory", SYSTEM_CONFIG);

    /** After a remote function has used this many interpreter steps without starting Ray work, Berth stops evaluating each call of it. */
    private static final long STEPS_WHILE_QUIET = 20_000;

    private final RayApiModel ray;
    /**
     * For each remote function or actor method, how many interpreter steps have been spent evaluating it since it last
     * started Ray work. The value is -1 once it is known to start no Ray work, whatever its arguments.
     */
    private final Map<Object, Long> quiet = new HashMap<>();

    /** The handles of named actors, by name. */
    private final Map<Object, TracedValue> named = new HashMap<>();

    TaskAndActorModel(RayApiModel ray) {
        this.ray = ray;
    }

    /** A {@code @ray.remote} function or class, with the options from its decorator and from any {@code .options(...)} calls. */
    record Definition(TaskAndActorModel remotes, TracedValue body, PyDict options) implements PyObject {
        @Override
        public TracedValue attribute(String name, SyntaxNode at) {
            return switch (name) {
                case "options" ->
                    PyObject.builtin(
                            at, call -> call.result(new Definition(remotes, body, overlay(options, call.keywords()))));
                case "remote" -> PyObject.builtin(at, call -> remotes.start(this, call));
                case "bind" ->
                    PyObject.builtin(
                            at,
                            call -> remotes
                                    .ray
                                    .interpreter
                                    .branches
                                    .repeatedly(
                                            new PyUnknown("how often its Ray DAG is executed", call.at()),
                                            () -> remotes.start(this, call))
                                    .stream()
                                    .findFirst()
                                    .orElse(call.unknown()));
                default -> remotes.ray.interpreter.attribute(body, name, at);
            };
        }

        @Override
        public TracedValue call(CallArguments call) {
            // In a branch that may not run, the program has probably tested what kind of function it holds.
            if (remotes.ray.interpreter.branches.possible() == null) {
                String name = code(RayApiModel.nameOf(body, "a remote function"));
                remotes.ray.unmodelled.reportFailingCall(
                        name,
                        call.at(),
                        "it calls " + name + " directly, which Ray refuses. Call it with `.remote(...)`");
            }
            return call.unknown();
        }

        @Override
        public void reachesUnreadCode(PyUnknown why, boolean mayChange) {
            remotes.ray.unmodelled.lose("remote");
            if (mayChange) {
                remotes.ray.gap(
                        why.at(),
                        "it hands " + code(RayApiModel.nameOf(body, "a remote function"))
                                + " to code that Berth has not read, which may start it");
            }
        }
    }

    /**
     * A handle to an actor or a Serve deployment, or to one of its methods. {@code object} is the Python instance or
     * method behind the handle, and is unknown if Berth did not evaluate that code.
     */
    record Handle(
            TaskAndActorModel remotes, @Nullable RayRequest actor, boolean captures, int process, TracedValue object)
            implements PyObject {
        @Override
        public TracedValue attribute(String name, SyntaxNode at) {
            RayApiModel ray = remotes.ray;
            return switch (name) {
                case "options" -> PyObject.builtin(at, call -> call.result(this));
                case "remote" ->
                    PyObject.builtin(
                            at,
                            call -> call.result(new ObjectRef(
                                    ray,
                                    remotes.body(actor, captures, process, object, call),
                                    new UnawaitedRemoteCall(null, call, ray.interpreter.branches.armId()))));
                default ->
                    new TracedValue(
                            new Handle(
                                    remotes,
                                    actor,
                                    captures,
                                    process,
                                    name.startsWith("__ray")
                                            ? PyObject.super.attribute(name, at)
                                            : ray.interpreter.attribute(object, name, at)),
                            at);
            };
        }

        @Override
        public boolean isComparedByIdentity() {
            return actor != null;
        }

        /** When the handle is passed to code that Berth has not read, assumes that any of the actor's methods may be called. */
        @Override
        public void reachesUnreadCode(PyUnknown why, boolean mayChange) {
            RayApiModel ray = remotes.ray;
            if (mayChange) {
                ray.inProcess(
                        process,
                        actor == null ? null : actor.group,
                        captures,
                        1,
                        ray.interpreter.modules.anyNode(),
                        () -> {
                            ray.interpreter.unread.escape(object, why, true);
                            return object;
                        });
            }
        }
    }

    TracedValue handle(CallArguments call) {
        return call.result(new Handle(this, null, false, ray.interpreter.branches.newProcess(), call.unknown()));
    }

    /**
     * Merges the arguments of an {@code .options()} call over the earlier options. An unknown {@code **kwargs} may
     * override any earlier option, so all of those become unknown.
     */
    static PyDict overlay(PyDict earlier, PyDict later) {
        PyDict both = new PyDict().putAll(earlier);
        PyUnknown open = later.open;
        if (open != null) {
            both.entries.replaceAll((key, entry) -> new PyDict.Entry(open.among(List.of(entry.value())), entry.key()));
        }
        return both.putAll(later);
    }

    @Nullable
    TracedValue call(String name, CallArguments call) {
        switch (name) {
            case "remote" -> {
                if (call.args().isEmpty()) {
                    return PyObject.builtin(
                            call.at(), inner -> inner.result(new Definition(this, inner.arg(0), call.keywords())));
                }
                PyDict none = new PyDict();
                none.written = call.at().is("decorator") ? call.at().children().get(0) : null;
                return call.result(new Definition(this, call.arg(0), none));
            }
            case "get" -> {
                return get(requireNonNullElse(call.get(0, "object_refs"), call.unknown()), call);
            }
            case "put" -> {
                return call.result(
                        new ObjectRef(ray, new DeepAndShallowCopier(ray.interpreter, call.at()).deep(call.arg(0))));
            }
            case "get_actor" -> {
                TracedValue known = named.get(call.arg(0).value());
                if (known == null) {
                    ray.interpreter.branches.mayRaise(new PyUnknown("whether the actor exists", call.at()));
                }
                return known != null ? known : handle(call);
            }
            case "kill" -> {
                if (call.arg(0).value() instanceof Handle handle && handle.actor != null) {
                    ray.requests.end(ray.interpreter, handle.actor, call.at());
                } else {
                    ray.requests.mayEnd("actor", new PyUnknown("which actor is killed", call.at()));
                }
                return call.none();
            }
            case "wait" -> {
                ray.requests.awaited();
                return ray.interpreter.unread.call("ray.wait", call);
            }
            case "shutdown" -> {
                // `ray.shutdown()` ends the job's actors and placement groups unless they are detached, so mark them as
                // possibly ended.
                ray.connections.disconnect();
                ray.requests.shutDown(new PyUnknown("what `ray.shutdown` ends", call.at()));
                return call.none();
            }
            case "init" -> {
                checkInit(call.named("address"), call.at());
                workersEnvironment(call.keywords().given("runtime_env"));
                return call.unknown().whyUnsure().madeBy("ray").traced();
            }
            default -> {}
        }
        return null;
    }

    private void checkInit(PyDict given, SyntaxNode at) {
        for (String offIfFalse : List.of(LOCAL_MODE, SYSTEM_CONFIG)) {
            TracedValue value = given.given(offIfFalse);
            if (value != null && Boolean.FALSE.equals(value.truth())) {
                given.entries.remove(offIfFalse);
            }
        }
        ray.unmodelled.checkArguments(
                given, Stream.concat(OWN_NODE.stream(), Stream.of(LOCAL_MODE)).toList(), "ray.init");
        // A local `ray.init` under an unknown condition is usually a fallback for running without a cluster, so warn
        // only if the call is certain to run.
        if (ray.interpreter.branches.possible() == null
                && !ray.connections.connectsElsewhereForAWhile(given.given("address"), at)) {
            whyInitMissesTheCluster(given).ifPresent(why -> {
                ray.unmodelled.doubtWork("`ray.init` to the planned cluster", at);
                ray.gap(at, why);
            });
        }
    }

    private static Optional<String> whyInitMissesTheCluster(PyDict given) {
        TracedValue address = given.given("address");
        if (address != null && address.is("local")) {
            return Optional.of(
                    "it gives `ray.init` the address `local`, so it starts a Ray of its own and does not use this cluster");
        }
        if (given.given(LOCAL_MODE) != null) {
            return Optional.of("it gives `ray.init` `local_mode`, which runs all work inside the driver");
        }
        return Lists.first(OWN_NODE, key -> given.given(key) != null)
                .map(key -> "it gives `ray.init` " + code(key)
                        + ", which is for starting a Ray of its own. Ray refuses that when it connects to a cluster");
    }

    /** Models {@code ray.get}, which may raise because any remote call may have failed. */
    private TracedValue get(TracedValue references, CallArguments call) {
        ray.requests.awaited();
        ray.interpreter.branches.mayRaise(new PyUnknown("whether a remote call fails", call.at()));
        if (references.value() instanceof PyList several) {
            return ray.interpreter.list(
                    Lists.map(several.items, each -> Awaitable.resolve(ray.interpreter, each)),
                    several.open,
                    call.at());
        }
        return Awaitable.resolve(ray.interpreter, references);
    }

    /**
     * The {@code env_vars} of a {@code runtime_env} reach the workers but not the driver. Berth keeps one environment
     * for both, so each variable that differs from the driver's becomes unknown.
     */
    private void workersEnvironment(@Nullable TracedValue runtimeEnv) {
        TracedValue given =
                runtimeEnv != null && runtimeEnv.value() instanceof PyDict env ? env.given("env_vars") : null;
        if (given != null && given.value() instanceof PyDict variables) {
            new LinkedHashMap<>(variables.entries).forEach((key, entry) -> {
                TracedValue own = ray.interpreter.environment.get(key);
                if (own == null || !own.isSameAs(entry.value())) {
                    PyUnknown why = new PyUnknown(
                            "a `runtime_env` variable that workers get and the driver does not", entry.key());
                    ray.interpreter.branches.set(
                            ray.interpreter.environment,
                            key,
                            new PyDict.Entry(why.among(List.of(entry.value())), entry.key()));
                }
            });
        }
    }

    private TracedValue start(Definition definition, CallArguments call) {
        TracedValue body = definition.body;
        // If Berth did not find the function or class, take its name from the call's source: the first word, as in
        // `Worker.remote()`, or the argument in `ray.remote(Worker).remote()`.
        String written = call.at().text().replaceFirst("(?s)^ray\\.remote(\\([^()]*=[^()]*\\))?\\(", "");
        String name = RayApiModel.nameOf(body, written.replaceFirst("(?s)\\W.*", ""));
        boolean actor = body.value() instanceof PyClass || (body.doubt() != null && name.matches("[A-Z].*"));
        TracedValue shared =
                definition.options.given("get_if_exists") == null ? null : definition.options.given("name");
        if (shared != null && named.containsKey(shared.value())) {
            return requireNonNull(named.get(shared.value()));
        }
        if (body.doubt() != null) {
            ray.gap(call.at(), "the code of " + code(name) + " was not found");
        }
        ray.unmodelled.checkArguments(definition.options, MODELLED_OPTIONS, "ray.remote");
        RayRequest request = request(actor, name, definition.options, call.at());
        boolean captures = PlacementGroupModel.place(ray, request, definition.options);
        ray.handles.replacing(call.at());
        RayRequest counted = ray.ask(request);
        if (actor && definition.options.given("lifetime") == null && definition.options.open == null) {
            ray.handles.started(counted, call.at());
        }
        int process = ray.interpreter.branches.newProcess();
        if (!actor) {
            ray.requests.enterTask();
            TracedValue value = body(counted, captures, process, body, call);
            UnawaitedRemoteCall task = new UnawaitedRemoteCall(counted, call, ray.interpreter.branches.armId());
            task.children = ray.requests.leaveTask();
            return call.result(new ObjectRef(ray, value, task));
        }
        TracedValue result = body(counted, captures, process, body, call);
        TracedValue handle = call.result(new Handle(this, counted, captures, process, result));
        Optional.ofNullable(definition.options.given("name")).ifPresent(given -> named.put(given.value(), handle));
        return handle;
    }

    /**
     * Builds a request from {@code ray.remote} options. Ray implies one CPU when {@code resources} is set without
     * {@code num_cpus}; Berth's scenario format does not, so that CPU is added explicitly.
     */
    RayRequest request(boolean actor, String name, PyDict options, SyntaxNode at) {
        PyDict arguments = ray.frozen(options.pick(PlacementArgumentNames.OF_TASK_OR_ACTOR), at);
        if (ray.interpreter.branches.possible() == null) {
            checkTypes(arguments);
        }
        TracedValue resources = arguments.get("resources");
        if (resources != null && Boolean.FALSE.equals(resources.truth())) {
            arguments.entries.remove("resources");
        } else if (resources != null && arguments.get("num_cpus") == null) {
            arguments.put("num_cpus", TracedValue.of(1L, at.fixed()));
        }
        PyDict.Entry strategy = arguments.entries.remove(STRATEGY);
        if (strategy != null) {
            PlacementGroupModel.plainStrategy(requireNonNull(options.get(STRATEGY)))
                    .ifPresent(plain -> arguments.entries.put(STRATEGY, new PyDict.Entry(plain, strategy.key())));
        }
        TracedValue retries = options.given(TaskOrActor.retryOption(actor));
        if (retries != null && retries.value().equals(new PyInt(0))) {
            arguments.put(TaskOrActor.retryOption(actor), retries);
        }
        if (!actor) {
            arguments.put("queue", TracedValue.of(true, at.fixed()));
        }
        return new RayRequest(actor ? "actor" : "task", name, arguments, at);
    }

    /**
     * Rejects option values that Ray's Python API rejects, such as {@code num_cpus="2"}, and that Berth's scenario
     * format would otherwise accept.
     */
    private static void checkTypes(PyDict arguments) {
        arguments.entries.forEach((key, entry) -> {
            if (entry.value().value() instanceof PyStr text
                    && List.of("num_cpus", "num_gpus", "memory").contains(key.toString())) {
                throw new InputException(
                        entry.key().location(),
                        "Ray refuses the text " + quote(text.text()) + " for " + code(key) + ": it takes a number.");
            }
            for (Map.Entry<Object, PyDict.Entry> inner : entry.value().value() instanceof PyDict dict
                    ? dict.entries.entrySet()
                    : Set.<Map.Entry<Object, PyDict.Entry>>of()) {
                TracedValue value = inner.getValue().value();
                if (key.equals("label_selector") && value.number() != null) {
                    throw new InputException(
                            inner.getValue().key().location(),
                            "Ray refuses " + code(String.valueOf(TextFormatter.plainRepr(value, 0)))
                                    + " in `label_selector`: the values must be strings.");
                } else if (key.equals("resources")
                        && List.of(Resources.CPU, Resources.GPU)
                                .contains(inner.getKey().toString())) {
                    throw new InputException(
                            inner.getValue().key().location(),
                            "Ray refuses " + code(inner.getKey()) + " in `resources`. Use `num_cpus` or `num_gpus`.");
                }
            }
        });
    }

    /**
     * Evaluates a task, an actor constructor or an actor method in its worker process. A program may call one a million
     * times, so a body that keeps starting no Ray work is evaluated once with unknown arguments, and skipped from then
     * on if it still starts none.
     */
    private TracedValue body(
            @Nullable RayRequest owner, boolean captures, int process, TracedValue code, CallArguments call) {
        if (!(code.value() instanceof PyObject) && code.whyUnsure().maybe().isEmpty()) {
            return call.unknown();
        }
        if (code.value() instanceof PyObject && code.doubt() != null) {
            return call.unknown();
        }
        PyFunction function = PyFunction.behind(code);
        Object key = code.value() instanceof PyPartial && function != null
                ? List.of(function, process)
                : requireNonNullElse(function, call.at());
        long spent = quiet.getOrDefault(key, 0L);
        long steps = ray.interpreter.steps();
        long asked = ray.requests();
        return ray.inProcess(process, owner == null ? null : owner.group, captures, 1, call.at(), () -> {
            if (function == null || (spent >= 0 && spent < STEPS_WHILE_QUIET)) {
                TracedValue result = ray.interpreter.call(code, ray.sent(call));
                result = result.value() instanceof PyCoroutine coroutine ? coroutine.await() : result;
                if (result.value() instanceof PyGenerator) {
                    // Ray runs a remote generator to its end, whether or not anybody reads its items.
                    ray.interpreter.iteration.collect(result, call.at());
                    result = call.unknown();
                }
                quiet.put(key, ray.requests() == asked ? spent + ray.interpreter.steps() - steps : 0);
                return result;
            }
            if (spent > 0) {
                ray.interpreter.unread.callBack(
                        code, new PyUnknown("the arguments of " + code(function.name()), call.at()));
                quiet.put(key, ray.requests() == asked ? -1 : spent);
            }
            return call.unknown();
        });
    }
}
