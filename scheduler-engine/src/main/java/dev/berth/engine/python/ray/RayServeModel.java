package dev.berth.engine.python.ray;

import static dev.berth.engine.wording.Words.code;
import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;

import dev.berth.engine.collect.Lists;
import dev.berth.engine.finding.Finding;
import dev.berth.engine.finding.RuleId;
import dev.berth.engine.format.document.DocumentValue;
import dev.berth.engine.format.kind.ServeDeploymentKindCodec;
import dev.berth.engine.origin.SourceChange;
import dev.berth.engine.python.interpreter.PyClass;
import dev.berth.engine.python.interpreter.PyFunction;
import dev.berth.engine.python.interpreter.UnreadLibraryMember;
import dev.berth.engine.python.request.RayRequest;
import dev.berth.engine.python.request.RequestToWorkloadConverter;
import dev.berth.engine.python.syntax.SyntaxNode;
import dev.berth.engine.python.value.CallArguments;
import dev.berth.engine.python.value.MutablePyContainer;
import dev.berth.engine.python.value.PyDict;
import dev.berth.engine.python.value.PyList;
import dev.berth.engine.python.value.PyObject;
import dev.berth.engine.python.value.PySequence;
import dev.berth.engine.python.value.PyStr;
import dev.berth.engine.python.value.PyTuple;
import dev.berth.engine.python.value.PyUnknown;
import dev.berth.engine.python.value.TracedValue;
import dev.berth.engine.wording.SpellingSuggestions;
import dev.berth.engine.wording.Words;
import dev.berth.engine.workload.ServeDeployment;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** Models Ray Serve: deployments, the applications that bind them, and the calls that run those. */
public final class RayServeModel {
    private static final String RUN_TARGET = "RunTarget";
    private static final int DEEPEST = 64;
    private static final int LAST_WITH_GRAPHS = 2008;

    /** Deployment classes that old Ray releases included, each with the last release known to have it (2009 means Ray 2.9). */
    private static final Map<String, Integer> SHIPPED = Map.of("DAGDriver", LAST_WITH_GRAPHS, "GradioServer", 2009);

    private final RayApiModel ray;
    /** Whether the code that runs is being imported for an application of a Serve config. */
    private boolean importingForConfig;

    /** The resource requests of each running Serve application, by application name. */
    private final Map<String, Set<RayRequest>> running = new HashMap<>();

    RayServeModel(RayApiModel ray) {
        this.ray = ray;
    }

    private record Deployment(RayApiModel ray, TracedValue code, PyDict options) implements PyObject {
        @Override
        public TracedValue attribute(String name, SyntaxNode at) {
            return switch (name) {
                case "options" ->
                    PyObject.builtin(
                            at,
                            call -> call.result(new Deployment(
                                    ray, code, ServeDeploymentOptions.withOptions(options, call.keywords()))));
                case "bind" -> PyObject.builtin(at, call -> call.result(new Application(this, call)));
                case "deploy" -> PyObject.builtin(at, call -> ray.deployments.deployAlone(this, call));
                case "get_handle" -> PyObject.builtin(at, ray.remotes::handle);
                case "func_or_class" -> code;
                default -> ray.unmodelled.member("ray.serve.Deployment", name, at);
            };
        }

        @Override
        public void reachesUnreadCode(PyUnknown why, boolean mayChange) {
            ray.unmodelled.lose("bind");
        }
    }

    /**
     * A Serve application: the result of a deployment's {@code .bind()}, or of a Serve LLM builder such as
     * {@code build_openai_app}. Each is deployed once, even if it is passed to several other deployments.
     */
    public static final class Application implements PyObject {
        private final @Nullable Deployment deployment;
        private final CallArguments bound;
        private String builder = "";

        private Application(@Nullable Deployment deployment, CallArguments bound) {
            this.deployment = deployment;
            this.bound = bound;
        }

        /**
         * Supports {@code application.method.bind(...)} from the deployment graph API of Ray 2.8 and earlier, which
         * connects applications without adding a deployment.
         */
        @Override
        public TracedValue attribute(String name, SyntaxNode at) {
            if (deployment == null || deployment.ray.rules.number() > LAST_WITH_GRAPHS) {
                return PyObject.super.attribute(name, at);
            }
            return new TracedValue(new GraphMethod(deployment.ray, this), at);
        }
    }

    private record GraphMethod(RayApiModel ray, Application owner) implements PyObject {
        @Override
        public TracedValue attribute(String name, SyntaxNode at) {
            if (!name.equals("bind")) {
                return PyObject.super.attribute(name, at);
            }
            return PyObject.builtin(
                    at,
                    call -> ray.interpreter.tuple(
                            List.of(
                                    call.result(owner),
                                    TracedValue.list(call.args(), at),
                                    call.result(call.keywords())),
                            null,
                            at));
        }
    }

    /**
     * The state of the walk over one Serve application as it is deployed: its name, its entry in a Serve config, the
     * bound deployments already visited, and the deployment names already taken.
     */
    record Graph(String name, @Nullable DocumentValue config, Set<Application> seen, Set<String> names) {}

    @Nullable
    TracedValue call(String name, CallArguments call) {
        switch (name) {
            case "deployment" -> {
                TracedValue target = call.get(0, "_func_or_class");
                if (target == null) {
                    return PyObject.builtin(
                            call.at(), inner -> inner.result(new Deployment(ray, inner.arg(0), call.keywords())));
                }
                PyDict options = new PyDict().putAll(call.keywords());
                options.written =
                        call.at().is("decorator") ? call.at().children().get(0) : options.written;
                options.entries.remove("_func_or_class");
                return call.result(new Deployment(ray, target, options));
            }
            case "ingress" -> {
                return PyObject.builtin(call.at(), inner -> {
                    if (inner.arg(0).value() instanceof PyClass type) {
                        type.hasMixedInBase = true;
                    }
                    return inner.arg(0);
                });
            }
            case "AutoscalingConfig", "GangSchedulingConfig", "LLMConfig", "ModelLoadingConfig", "LLMServingArgs" -> {
                return ray.newConfigObject(name, call.keywords(), call);
            }
            case "build_openai_app",
                    "build_dp_openai_app",
                    "build_pd_openai_app",
                    "build_llm_deployment",
                    "build_dp_deployment" -> {
                Application made = new Application(null, call);
                made.builder = name;
                return call.result(made);
            }
            case "run", "_run" -> {
                return runTarget(call.named("target", "blocking", "name", "route_prefix", "logging_config"), call);
            }
            case RUN_TARGET -> {
                return ray.newConfigObject(name, call.named("target", "name", "route_prefix", "logging_config"), call);
            }
            case "run_many" -> {
                return runMany(call);
            }
            case "get_deployment_handle", "get_app_handle" -> {
                return ray.remotes.handle(call);
            }
            case "delete", "shutdown", "shutdown_async" -> {
                delete(
                        name.equals("delete") ? requireNonNullElse(call.get(0, "name"), call.unknown()) : null,
                        call.at());
                return call.unknown();
            }
            default -> {
                return null;
            }
        }
    }

    /**
     * Models {@code options} and {@code bind} on a deployment class that is built into older Ray Serve releases, such
     * as {@code DAGDriver}. Returns null for any other class or method.
     */
    @Nullable
    TracedValue callOfShipped(String owner, String method, CallArguments call) {
        String name = owner.substring(owner.lastIndexOf('.') + 1);
        Integer lastRelease = SHIPPED.get(name);
        if (lastRelease == null || !method.matches("options|bind")) {
            return null;
        }
        ray.unmodelled.checkNotRemoved(name, lastRelease, call.at());
        // Serve names a deployment after the class that it wraps. GradioServer wraps the class GradioIngress, so use
        // that name.
        Deployment shipped = new Deployment(
                ray,
                call.result(new UnreadLibraryMember(ray.interpreter, owner.replace("GradioServer", "GradioIngress"))),
                new PyDict());
        return ray.interpreter.call(shipped.attribute(method, call.at()), call);
    }

    private TracedValue runTarget(PyDict given, CallArguments call) {
        if (importingForConfig) {
            ray.requests.suppliableGap(
                    call.at(),
                    "importing it calls `serve.run`, which deploys another application while Serve builds this one. Move the call under `if __name__ == \"__main__\":`");
            return ray.remotes.handle(call);
        }
        ray.unmodelled.checkArguments(
                ray.unmodelled.withoutRemoved(given, 2009, "host", "port"), List.of("target", "name"), "ray.serve.run");
        TracedValue name = given.get("name");
        run(
                requireNonNullElse(given.get("target"), call.unknown()),
                name == null ? "default" : requireNonNullElse(name.text(), "application " + running.size()),
                null,
                call.at());
        return ray.remotes.handle(call);
    }

    /** Models the API of Serve 1, in which each deployment is deployed by itself, under its own name. */
    private TracedValue deployAlone(Deployment deployment, CallArguments call) {
        ray.unmodelled.checkNotRemoved("Deployment.deploy", 2006, call.at());
        TracedValue name = deployment.options.given("name");
        run(
                call.result(new Application(deployment, call)),
                name == null
                        ? RayApiModel.nameOf(deployment.code, "default")
                        : requireNonNullElse(name.text(), "application " + running.size()),
                null,
                call.at());
        return call.none();
    }

    private TracedValue runMany(CallArguments call) {
        PyDict given = call.named("targets", "blocking");
        ray.unmodelled.checkArguments(given, List.of("targets"), "ray.serve.run");
        TracedValue targets = requireNonNullElse(given.get("targets"), call.unknown());
        if (!(targets.value() instanceof PySequence list) || list.open != null) {
            ray.gap(
                    call.at(),
                    "which applications it runs depends on "
                            + targets.whyUnsure().reason());
            return call.unknown();
        }
        return ray.interpreter.list(
                Lists.map(list.items, target -> runTarget(RayApiModel.entries(target), call)), null, call.at());
    }

    /** Ends the application with this name, or all of them if the name is null. */
    private void delete(@Nullable TracedValue name, SyntaxNode at) {
        if (ray.interpreter.branches.possible() != null || (name != null && name.text() == null)) {
            ray.requests.mayEnd("serve_deployment", new PyUnknown("which application is deleted", at));
            return;
        }
        running.forEach((application, own) -> {
            if (name == null || name.is(application)) {
                ray.requests.endAll(own::contains);
            }
        });
    }

    /** Evaluates the import of an application that a Serve config names. */
    public TracedValue importForConfig(Supplier<TracedValue> load) {
        importingForConfig = true;
        try {
            return load.get();
        } finally {
            importingForConfig = false;
        }
    }

    /** Deploys {@code target}, which is either a bound Serve application or a builder function to call with {@code arguments}. */
    public void deploy(
            TracedValue target, TracedValue arguments, String name, @Nullable DocumentValue config, SyntaxNode at) {
        PyFunction builder = PyFunction.behind(target);
        run(
                builder == null
                        ? target
                        : ray.callWithWhatItTakes(target, CallArguments.of(at, asAnnotated(builder, arguments, at))),
                name,
                config,
                at);
    }

    private void run(TracedValue target, String name, @Nullable DocumentValue config, SyntaxNode at) {
        if (!(target.value() instanceof Application)
                && target.whyUnsure().maybe().stream().noneMatch(each -> each.value() instanceof Application)) {
            ray.gap(
                    target.doubt() != null ? target.whyUnsure().at() : at,
                    target.doubt() != null
                            ? "the application comes from " + target.whyUnsure().reason()
                            : "this is not a Serve application made with `.bind()`");
            return;
        }
        // Serve replaces a running application that has the same name.
        ray.requests.endAll(running.getOrDefault(name, Set.of())::contains);
        int before = ray.requests.all.size();
        Graph graph = new Graph(name, config, new HashSet<>(), new LinkedHashSet<>());
        visit(target, graph, 0);
        running.put(
                name,
                new HashSet<>(
                        ray.requests.all.subList(Math.min(before, ray.requests.all.size()), ray.requests.all.size())));
        for (DocumentValue entry : config == null || !ray.requests.gaps.isEmpty()
                ? List.<DocumentValue>of()
                : config.itemsAt("deployments")) {
            DocumentValue named = entry.require("name");
            if (!graph.names.contains(named.text()) && graph.seen.stream().allMatch(each -> each.deployment != null)) {
                String near =
                        SpellingSuggestions.nearest(named.text(), graph.names).orElse(null);
                Finding finding = RuleId.MISSPELT_KEY
                        .error(
                                named,
                                "The application " + code(name) + " has no deployment " + code(named.text())
                                        + ", so Serve fails to deploy it. Its code binds "
                                        + Words.codes(List.copyOf(graph.names), 6) + ".")
                        .about(named.text());
                // The code's own counts, which the entry was to override, are never asked for.
                PyUnknown refused = new PyUnknown("how the entry " + code(named.text()) + " is corrected", at);
                requireNonNull(running.get(name)).forEach(request -> request.possible = refused);
                ray.requests.remarks.add(
                        near == null
                                ? finding
                                : finding.curedBy("Rename it to " + near, new SourceChange.Replace(named, near)));
            }
        }
    }

    /**
     * Deploys every bound application nested in a value, dependencies first. Returns the value with each application
     * replaced by a deployment handle, as Serve does for constructor arguments.
     */
    private TracedValue visit(TracedValue value, Graph graph, int depth) {
        ray.interpreter.work(1, value.at());
        if (depth > DEEPEST) {
            ray.gap(value.at(), "it is nested too deeply to follow");
            return value;
        } else if (value.value() instanceof PyUnknown open
                && open.maybe().stream().anyMatch(each -> each.value() instanceof Application)) {
            ray.interpreter.branches.either(
                    open,
                    open.maybe().stream()
                            .<Supplier<TracedValue>>map(each -> () -> visit(each, graph, depth + 1))
                            .toList());
            return new PyUnknown(open.reason(), open.at()).asMember();
        } else if (value.value() instanceof Application application) {
            if (graph.seen.add(application)) {
                start(application, graph, depth);
            }
            return ray.remotes.handle(application.bound);
        }
        int before = graph.seen.size();
        TracedValue handles = value;
        if (value.value() instanceof PyList list) {
            handles = ray.interpreter.list(
                    Lists.map(list.items, item -> visit(item, graph, depth + 1)), list.open, value.at());
        } else if (value.value() instanceof PyTuple tuple && tuple.type == null) {
            handles = ray.interpreter.tuple(
                    Lists.map(tuple.items, item -> visit(item, graph, depth + 1)), tuple.open, value.at());
        } else if (value.value() instanceof PyDict dict) {
            handles = new TracedValue(visit(dict, graph, depth + 1), value.at());
        }
        PyUnknown more = value.value() instanceof MutablePyContainer state ? state.open : null;
        if (more != null && graph.seen.size() > before) {
            ray.gap(more.at(), "which deployments are bound depends on " + more.reason());
        }
        return handles;
    }

    private PyDict visit(PyDict dict, Graph graph, int depth) {
        PyDict copy = ray.interpreter.dict(dict.className).putAll(dict);
        copy.entries.replaceAll((key, entry) -> entry.with(visit(entry.value(), graph, depth)));
        return copy;
    }

    private void start(Application application, Graph graph, int depth) {
        CallArguments bound = application.bound;
        Deployment deployment = application.deployment;
        if (deployment == null) {
            ServeLlmBuilders.record(ray, application.builder, application.bound, graph.name);
            return;
        }
        CallArguments arguments = new CallArguments(
                bound.args().stream().map(each -> visit(each, graph, depth + 1)).toList(),
                visit(bound.keywords(), graph, depth + 1),
                bound.at());
        TracedValue given = deployment.options.given("name");
        String own = given != null && given.value() instanceof PyStr text
                ? text.text()
                : RayApiModel.nameOf(deployment.code, "deployment");
        String name = own;
        for (int number = 1; !graph.names.add(name); number++) {
            name = own + "_" + number;
        }
        if (given != null && given.doubt() != null && graph.config != null && graph.config.has("deployments")) {
            ray.gap(
                    given.at(),
                    "the name of " + code(name) + ", by which the config overrides it, comes from "
                            + given.whyUnsure().reason());
        }
        RayRequest request = ray.ask(ServeDeploymentOptions.request(ray, deployment.options, name, graph, bound.at()));
        boolean grouped = request.arguments.get(ServeDeploymentKindCodec.BUNDLES) != null
                || (request.overrides != null && request.overrides.has(ServeDeploymentKindCodec.BUNDLES));
        int replicas = RequestToWorkloadConverter.known(request, ray.rules)
                .map(each -> ((ServeDeployment) each.spec()).replicas())
                .orElse(1);
        if (replicas > 0) {
            ray.inNewProcess(
                    grouped ? request : null, true, replicas, bound.at(), () -> replica(deployment.code, arguments));
        }
    }

    /** Evaluates a replica's constructor, and then each of its public methods with unknown arguments. */
    private TracedValue replica(TracedValue code, CallArguments arguments) {
        PyUnknown requests = new PyUnknown("the requests that it serves", arguments.at());
        if (code.value() instanceof UnreadLibraryMember) {
            return ray.interpreter.call(code, arguments);
        }
        if (!(code.value() instanceof PyClass type)) {
            ray.interpreter.unread.callBack(code, requests);
            return code;
        }
        TracedValue replica = ray.interpreter.call(code, ray.sent(arguments));
        type.methods().stream()
                .filter(method -> !method.startsWith("_") || method.equals("__call__"))
                .forEach(method -> ray.interpreter.unread.callBack(
                        ray.interpreter.attribute(replica, method, arguments.at()), requests));
        return replica;
    }

    /**
     * Converts an application builder's arguments to the pydantic model that annotates its first parameter, if there is
     * one, as Serve does.
     */
    private static TracedValue asAnnotated(PyFunction builder, TracedValue arguments, SyntaxNode at) {
        TracedValue annotation = builder.parameters().isEmpty()
                ? null
                : builder.lookUp(builder.parameters().get(0).annotation());
        return annotation != null
                        && annotation.value() instanceof PyClass model
                        && arguments.value() instanceof PyDict fields
                ? model.call(new CallArguments(List.of(), fields, at))
                : arguments;
    }
}
