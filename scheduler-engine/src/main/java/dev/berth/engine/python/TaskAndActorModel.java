package dev.berth.engine.python;

import static dev.berth.engine.wording.Words.code;
import static dev.berth.engine.wording.Words.quote;
import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;

import dev.berth.engine.cluster.Resources;
import dev.berth.engine.input.InputException;
import dev.berth.engine.python.interpreter.CallArguments;
import dev.berth.engine.python.interpreter.ObjectRef;
import dev.berth.engine.python.interpreter.PyClass;
import dev.berth.engine.python.interpreter.PyDict;
import dev.berth.engine.python.interpreter.PyFunction;
import dev.berth.engine.python.interpreter.PyList;
import dev.berth.engine.python.interpreter.PyObject;
import dev.berth.engine.python.interpreter.PyUnknown;
import dev.berth.engine.python.interpreter.SyntaxNode;
import dev.berth.engine.python.interpreter.TracedValue;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.UnaryOperator;
import org.jspecify.annotations.Nullable;

/** Tasks and actors. */
final class TaskAndActorModel {
    static final List<String> OPTIONS = List.of(
            "num_cpus",
            "num_gpus",
            "memory",
            "accelerator_type",
            "resources",
            "label_selector",
            "fallback_strategy",
            "scheduling_strategy");
    private static final String STRATEGY = "scheduling_strategy";
    /** The steps that a body gets to ask for something, before it is tried once with any arguments. */
    private static final long STEPS_WHILE_QUIET = 20_000;

    private final RayApiModel ray;
    /** The steps that each function has taken without asking for anything; -1 once it is known never to. */
    private final Map<SyntaxNode, Long> quiet = new HashMap<>();

    private final Map<Object, TracedValue> named = new HashMap<>();

    TaskAndActorModel(RayApiModel ray) {
        this.ray = ray;
    }

    /** A remote function or class, with its options so far. */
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
                            call -> remotes.ray.run.repeatedly(
                                    new PyUnknown("how its graph is executed", call.at()),
                                    () -> remotes.start(this, call),
                                    call.unknown()));
                default -> remotes.ray.run.attribute(body, name, at);
            };
        }
    }

    /** A handle to an actor or a deployment. Its object is unknown where the code is not followed. */
    record Handle(TaskAndActorModel remotes, @Nullable RayRequest actor, boolean captures, TracedValue object)
            implements PyObject {
        @Override
        public TracedValue attribute(String name, SyntaxNode at) {
            return switch (name) {
                case "options" -> PyObject.builtin(at, call -> call.result(this));
                case "remote" ->
                    PyObject.builtin(
                            at,
                            call -> call.result(new ObjectRef(
                                    remotes.body(actor, captures, object, call), remotes.ray.requests::awaited)));
                default ->
                    new TracedValue(
                            new Handle(remotes, actor, captures, remotes.ray.run.attribute(object, name, at)), at);
            };
        }
    }

    TracedValue handle(CallArguments call) {
        return call.result(new Handle(this, null, false, call.unknown()));
    }

    /** Options over earlier ones, each of which an unknown {@code **} may replace. */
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
                ray.requests.awaited();
                return call.arg(0).raw() instanceof PyList several && several.items.size() <= PyList.LONGEST
                        ? ray.run.list(
                                several.items.stream().map(ObjectRef::resolve).toList(), several.open, call.at())
                        : ObjectRef.resolve(call.arg(0));
            }
            case "put" -> {
                return call.result(new ObjectRef(call.arg(0)));
            }
            case "get_actor" -> {
                return requireNonNullElse(named.get(call.arg(0).raw()), handle(call));
            }
            case "kill" -> {
                if (call.arg(0).raw() instanceof Handle handle && handle.actor != null) {
                    ray.requests.end(ray.run, handle.actor, call.at());
                } else {
                    ray.requests.mayEnd("actor", new PyUnknown("which actor is killed", call.at()));
                }
            }
            case "wait" -> ray.requests.awaited();
            case "init" -> workersEnvironment(call.keywords().given("runtime_env"));
            default -> {}
        }
        return null;
    }

    /** These variables reach workers and not the driver, which share one environment here. */
    private void workersEnvironment(@Nullable TracedValue runtimeEnv) {
        TracedValue given = runtimeEnv != null && runtimeEnv.raw() instanceof PyDict env ? env.given("env_vars") : null;
        if (given != null && given.raw() instanceof PyDict variables) {
            new LinkedHashMap<>(variables.entries).forEach((key, entry) -> {
                TracedValue own = ray.run.environment.get(key);
                if (own == null || !own.raw().equals(entry.value().raw())) {
                    PyUnknown why = new PyUnknown("a variable that only workers get", entry.key());
                    ray.run.set(
                            ray.run.environment, key, new PyDict.Entry(why.among(List.of(entry.value())), entry.key()));
                }
            });
        }
    }

    private TracedValue start(Definition definition, CallArguments call) {
        TracedValue body = definition.body;
        String name = RayApiModel.nameOf(body, call.at().text().replaceFirst("(?s)\\W.*", ""));
        boolean actor = body.raw() instanceof PyClass || (body.doubt() != null && name.matches("[A-Z].*"));
        TracedValue shared =
                definition.options.given("get_if_exists") == null ? null : definition.options.given("name");
        if (shared != null && named.containsKey(shared.raw())) {
            return requireNonNull(named.get(shared.raw()));
        }
        if (body.doubt() != null) {
            ray.gap(call.at(), "the code of " + code(name) + " was not found");
        }
        RayRequest request = request(actor, name, definition.options, call.at());
        boolean captures = PlacementGroupModel.place(ray, request, definition.options);
        ray.handles.replacing(call.at());
        RayRequest counted = ray.ask(request);
        if (actor && definition.options.given("lifetime") == null && definition.options.open == null) {
            ray.handles.started(counted, call.at());
        }
        TracedValue result = body(counted, captures, body, call);
        if (!actor) {
            boolean[] pending = {true};
            return call.result(new ObjectRef(result, () -> {
                counted.alive -= pending[0] && counted.alive > 0 && ray.run.possible == null ? 1 : 0;
                pending[0] = false;
                ray.requests.awaited();
            }));
        }
        TracedValue handle = call.result(new Handle(this, counted, captures, result));
        Optional.ofNullable(definition.options.given("name")).ifPresent(given -> named.put(given.raw(), handle));
        return handle;
    }

    /** Ray's options as a scenario's, whose {@code resources} imply no CPU. */
    RayRequest request(boolean actor, String name, PyDict options, SyntaxNode at) {
        PyDict arguments = ray.frozen(options.pick(OPTIONS), at);
        if (ray.run.possible == null) {
            checkTypes(arguments);
        }
        TracedValue resources = arguments.get("resources");
        if (resources != null && Boolean.FALSE.equals(resources.truth())) {
            arguments.entries.remove("resources");
        } else if (resources != null && arguments.get("num_cpus") == null) {
            arguments.put("num_cpus", new TracedValue(1L, at.fixed()));
        }
        PyDict.Entry strategy = arguments.entries.remove(STRATEGY);
        if (strategy != null) {
            PlacementGroupModel.plainStrategy(requireNonNull(options.get(STRATEGY)))
                    .ifPresent(plain -> arguments.entries.put(STRATEGY, new PyDict.Entry(plain, strategy.key())));
        }
        if (!actor) {
            arguments.put("queue", new TracedValue(true, at.fixed()));
        }
        return new RayRequest(actor ? "actor" : "task", name, arguments, at);
    }

    /** A scenario would take these. */
    private static void checkTypes(PyDict arguments) {
        arguments.entries.forEach((key, entry) -> {
            if (entry.value().raw() instanceof String text
                    && List.of("num_cpus", "num_gpus", "memory").contains(key.toString())) {
                throw new InputException(
                        entry.key().location(),
                        "Ray refuses the text " + quote(text) + " for " + code(key) + ": it takes a number.");
            }
            for (Map.Entry<Object, PyDict.Entry> inner : entry.value().raw() instanceof PyDict dict
                    ? dict.entries.entrySet()
                    : Set.<Map.Entry<Object, PyDict.Entry>>of()) {
                Object value = inner.getValue().value().raw();
                if (key.equals("label_selector") && (value instanceof Number || value instanceof Boolean)) {
                    throw new InputException(
                            inner.getValue().key().location(),
                            "Ray refuses " + code(SyntaxNode.literal(value)) + " in a selector: it takes text.");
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

    /** Evaluates a task, a constructor or a method, which gets the results that its arguments stand for. */
    private TracedValue body(@Nullable RayRequest owner, boolean captures, TracedValue code, CallArguments call) {
        if (!(code.raw() instanceof PyObject thing) || code.doubt() != null) {
            return call.unknown();
        }
        UnaryOperator<TracedValue> ready = given -> given.raw() instanceof ObjectRef promise ? promise.value() : given;
        PyDict keywords = new PyDict().putAll(call.keywords());
        keywords.entries.replaceAll((key, entry) -> new PyDict.Entry(ready.apply(entry.value()), entry.key()));
        PyFunction function = thing.function();
        SyntaxNode key = function == null ? call.at() : function.node();
        long spent = quiet.getOrDefault(key, 0L);
        long steps = ray.run.steps();
        long asked = ray.requests();
        return ray.elsewhere(owner == null ? null : owner.group, captures, 1, call.at(), () -> {
            if (function == null || (spent >= 0 && spent < STEPS_WHILE_QUIET)) {
                TracedValue result = ray.run.call(
                        code, new CallArguments(call.args().stream().map(ready).toList(), keywords, call.at()));
                quiet.put(key, ray.requests() == asked ? spent + ray.run.steps() - steps : 0);
                return result;
            }
            if (spent > 0) {
                ray.run.callBack(code, new PyUnknown("the arguments of " + code(function.name()), call.at()));
                quiet.put(key, ray.requests() == asked ? -1 : spent);
            }
            return call.unknown();
        });
    }
}
