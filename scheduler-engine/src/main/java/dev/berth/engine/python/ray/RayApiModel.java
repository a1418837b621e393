package dev.berth.engine.python.ray;

import static dev.berth.engine.wording.Words.code;
import static java.util.Objects.requireNonNull;

import dev.berth.engine.cluster.Cluster;
import dev.berth.engine.collect.Lists;
import dev.berth.engine.format.document.FileResolver;
import dev.berth.engine.input.InputException;
import dev.berth.engine.input.InputLimits;
import dev.berth.engine.python.interpreter.BudgetSpentException;
import dev.berth.engine.python.interpreter.Interpreter;
import dev.berth.engine.python.interpreter.InterpreterHost;
import dev.berth.engine.python.interpreter.ModuleFinder;
import dev.berth.engine.python.interpreter.PyClass;
import dev.berth.engine.python.interpreter.PyFunction;
import dev.berth.engine.python.interpreter.PyInstance;
import dev.berth.engine.python.interpreter.RaisedException;
import dev.berth.engine.python.interpreter.UnreadLibraryMember;
import dev.berth.engine.python.request.PythonToDocumentConverter;
import dev.berth.engine.python.request.RayRequest;
import dev.berth.engine.python.request.RayRequestLog;
import dev.berth.engine.python.stdlib.BuiltinAndLibraryDispatcher;
import dev.berth.engine.python.stdlib.DeepAndShallowCopier;
import dev.berth.engine.python.stdlib.JavaLibraryModel;
import dev.berth.engine.python.syntax.PyValueLocation;
import dev.berth.engine.python.syntax.SyntaxNode;
import dev.berth.engine.python.value.CallArguments;
import dev.berth.engine.python.value.PyDict;
import dev.berth.engine.python.value.PyUnknown;
import dev.berth.engine.python.value.TracedValue;
import dev.berth.engine.release.RayRelease;
import dev.berth.engine.wording.Words;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.function.Function;
import java.util.function.Supplier;
import java.util.function.UnaryOperator;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Receives every library call of one Python program, and dispatches the calls of Ray's API to the models of Ray Core,
 * Serve, Data, Train and Tune.
 */
public final class RayApiModel implements InterpreterHost {

    /**
     * Matches the dotted names of functions, in Ray or in libraries such as Modin and Daft, that start Ray work in ways
     * that Berth does not model. Calling one gives a warning.
     */
    private static final Pattern ASKS_UNSEEN = Pattern.compile(
            "ray\\.(dag|workflow|job_submission|util\\.(dask|spark|iter)|train\\..*Trainer\\.(?!get_model|can_restore)).*"
                    + "|(modin|daft|raydp|lightgbm_ray|ray_lightning|tune_sklearn|data_juicer|nemo_curator|nemo_rl|skyrl\\w*|slime|rllm)\\..*");

    private static final Pattern STARTS_A_PROGRAM = Pattern.compile(
            "os\\.(system|popen|exec\\w*|spawn\\w*)|(subprocess|runpy)\\.(?!\\w*(Error|Expired|Process)$|STARTUPINFO|list2cmdline).*");

    /** Matches the source of a subprocess call that may run Python, Ray or a shell script, and so may start Ray work. */
    private static final Pattern MAY_RUN_RAY = Pattern.compile(
            "\\b(python[\\d.]*|executable|ray|serve|bash|sh|torchrun|vllm|uv)\\b|\\.(py|sh)\\b|\\A[\\w.]+\\(\\s*([^\\s\"'\\[f]|f[\"']\\{)");

    private final HarmlessPackages harmless;

    /** The third-party packages already checked for the warning that they may start work, so that each is reported once. */
    private final Set<String> reported = new HashSet<>();

    public final RayRequestLog requests;
    public final Interpreter interpreter;
    public final RayRelease rules;

    /** Whether the cluster may run another release than {@code rules}, because its files name none. */
    public boolean releaseIsAssumed;

    public final FileResolver files;
    final TaskAndActorModel remotes = new TaskAndActorModel(this);
    public final RayServeModel deployments = new RayServeModel(this);
    final ActorHandleLifetimes handles = new ActorHandleLifetimes(this);
    public final RayDataModel datasets = new RayDataModel(this);
    private final PlacementGroupModel groups = new PlacementGroupModel(this);
    private final RayTrainModel trainers = new RayTrainModel(this);
    private final RayTuneModel tuners = new RayTuneModel(this, trainers);
    private final ActorUtilitiesModel utilities = new ActorUtilitiesModel(this);
    final UnmodelledApiReporter unmodelled = new UnmodelledApiReporter(this);
    public ClusterResourcesModel cluster = new ClusterResourcesModel(() -> Cluster.EMPTY);

    private final ProcessPoolModel pools = new ProcessPoolModel(this);
    public final ConnectionTracker connections;
    private final TorchCudaModel torch = new TorchCudaModel(this);
    private final WaitForNodesModel waitForNodes = new WaitForNodesModel(this);

    /** The request for the placement group that the Python code being evaluated runs in; null if it runs in none. */
    @Nullable
    public RayRequest current;

    /**
     * The placement group that child tasks and actors of the current code inherit, through
     * {@code placement_group_capture_child_tasks}; null if there is none.
     */
    @Nullable
    public RayRequest capturing;

    /** The YAML library models. Set once before evaluation starts; they cannot be a constructor argument because they need this object. */
    public LibraryModelCallHandler libraries = (function, call) -> null;

    /**
     * Maps the interpreter's number for a worker process to the request (task, actor, Serve replica or Tune trial) that
     * started it, where known.
     */
    private final Map<Integer, RayRequest> processOwners = new HashMap<>();

    /** The tasks whose bodies are being evaluated, the innermost first. */
    private final Deque<RayRequest> openTasks = new ArrayDeque<>();

    private @Nullable RayRequest lastAsked;

    public RayApiModel(
            RayRequestLog requests,
            RayRelease rules,
            FileResolver files,
            PyDict environment,
            List<TracedValue> argv,
            ModuleFinder finder,
            Function<Interpreter, List<JavaLibraryModel>> moreModels) {
        this.requests = requests;
        this.rules = rules;
        this.files = files;
        harmless = new HarmlessPackages(requests.modules);
        connections = new ConnectionTracker(requests);
        interpreter = new Interpreter(
                this,
                interpreter -> new BuiltinAndLibraryDispatcher(interpreter, moreModels.apply(interpreter)),
                environment,
                argv,
                finder);
    }

    /** Sets the cluster that the program runs on, and returns this model. */
    public RayApiModel on(ClusterResourcesModel known) {
        cluster = known;
        return this;
    }

    /** Evaluates the program as far as Berth can, and records what it starts in {@link #requests}. */
    public void follow(Runnable program) {
        try {
            try {
                program.run();
            } finally {
                interpreter.unread.finish();
            }
            datasets.finish();
            unmodelled.checkUnfollowedMethods();
        } catch (RaisedException stopped) {
            if (stopped.failed) {
                reportFailure(stopped, "it");
            } else {
                unmodelled.checkUnfollowedMethods();
            }
        } catch (BudgetSpentException spent) {
            gap(spent.at, "evaluating it takes more steps than Berth allows");
            requests.all.stream()
                    .filter(RayRequest::isCounted)
                    .forEach(each -> each.repeats = new PyUnknown("code that Berth stopped following", spent.at));
        }
        unmodelled.doubtWorkIfRefused();
        connections.finish();
    }

    @Override
    public boolean lacks(String dottedName) {
        return RayApiNamesByRelease.missingPart(rules, dottedName).isPresent();
    }

    @Override
    public void invalid(SyntaxNode at) {
        unmodelled.doubtWork("a syntax error", at);
        gap(at, "this is not valid Python");
    }

    @Override
    public void requires(String dottedName, SyntaxNode at) {
        unmodelled.checkRemoved(dottedName, at);
    }

    @Override
    public @Nullable TracedValue call(String function, CallArguments call) {
        if (unmodelled.checkRemoved(function, call.at())) {
            return null;
        }
        TracedValue modelled = libraries.call(function, call);
        modelled = modelled != null ? modelled : pools.call(function, call);
        if (modelled != null) {
            return modelled;
        }
        if (ASKS_UNSEEN.matcher(function).matches()) {
            gap(
                    call.at(),
                    "Berth does not know what "
                            + code(function.replaceFirst("^((?:ray\\.(?:util\\.)?)?\\w+).*", "$1"))
                            + " starts");
            return null;
        }
        TracedValue ofTorch = torch.call(function, call);
        if (ofTorch != null) {
            return ofTorch;
        }
        if (!function.startsWith("ray.")) {
            unmodelled.checkBackend(call);
            noteForeignCall(function, call);
            return null;
        }
        unmodelled.checkKeywords(function, call);
        TracedValue result = callModel(function, call);
        if (result == null) {
            unmodelled.checkCall(function, call.at());
        }
        return result;
    }

    /** Dispatches a Ray call by its subpackage and last name only, because Ray exports most functions from several module paths. */
    private @Nullable TracedValue callModel(String function, CallArguments call) {
        List<String> parts = List.of(function.split("\\.", -1));
        String name = parts.get(parts.size() - 1);
        boolean isMethod = parts.get(parts.size() - 2).matches("[A-Z].*");
        if (isMethod && parts.get(1).equals("serve")) {
            return deployments.callOfShipped(function.substring(0, function.lastIndexOf('.')), name, call);
        }
        if (isMethod && parts.get(1).equals("train")) {
            trainers.checkExistsInVersion(function, name, call);
        }
        if (isMethod) {
            return function.matches("ray\\.data\\..*Context\\.get_current") ? call.result(datasets.context) : null;
        }
        return switch (parts.get(1)) {
            case "serve" -> deployments.call(name, call);
            case "data" -> datasets.call(function, name, call);
            case "train", "air", "tune" -> {
                TracedValue ofTrain = trainers.call(function, name, call);
                yield ofTrain != null ? ofTrain : tuners.call(function, name, call);
            }
            case "util", "autoscaler" -> {
                TracedValue utility = utilities.call(name, call);
                yield utility != null ? utility : groups.call(name, call);
            }
            case "nodes" -> waitForNodes.nodes(call);
            case "cluster_resources" -> cluster.totals(interpreter, call);
            default -> parts.size() == 2 ? remotes.call(name, call) : null;
        };
    }

    @Override
    public void definesMethod(PyFunction method) {
        unmodelled.noteMethod(method);
    }

    @Override
    public void callsUnknown(CallArguments call) {
        unmodelled.checkUnknownCall(call);
    }

    /**
     * Reports a call that Ray would reject. Throws an input error if the call is certain to run a known number of
     * times, and otherwise only warns.
     */
    void refuse(PyValueLocation at, String sentences) {
        if (interpreter.branches.possible() == null && interpreter.branches.repeats() == null) {
            throw new InputException(at.location(), sentences);
        }
        unmodelled.doubtWork("this call", at);
        gap(at, "if this call is made, it fails. " + sentences.replaceFirst("\\.$", ""));
    }

    /** Warns that a call into a package whose source Berth has not read may start Ray work, unless the package is known not to. */
    private void noteForeignCall(String function, CallArguments call) {
        String name = function.replaceFirst("\\..*", "");
        if (STARTS_A_PROGRAM.matcher(function).matches()) {
            if (MAY_RUN_RAY.matcher(call.at().text()).find()) {
                gap(call.at(), "it starts another program with " + code(function) + ", which Berth does not follow");
            }
        } else if (function.contains(".")
                && !name.equals("subprocess")
                && !HarmlessPackages.isListed(function)
                && reported.add(name)
                && !harmless.contains(name)) {
            requests.suppliableGap(
                    call.at(),
                    "it calls " + code(name)
                            + ", which Berth has not read and which may start work. Say with `--code` where it is, or write "
                            + code(HarmlessPackages.COMMENT) + " after its import");
        }
    }

    public RayRequest ask(String kind, String name, PyDict arguments, SyntaxNode at) {
        return ask(new RayRequest(kind, name, frozen(arguments, at), at));
    }

    public RayRequest ask(RayRequest request) {
        lastAsked = request;
        return requests.add(interpreter, request);
    }

    /** Whether the code that runs is the driver's, and not a task's or an actor's. */
    public boolean isInDriver() {
        return interpreter.branches.now().process() == 0;
    }

    /**
     * Returns the request (task, actor, Serve replica or Tune trial) that started the process in which the code being
     * evaluated runs. Returns null in the driver, or if that is not known.
     */
    public @Nullable RayRequest processOwner() {
        return processOwners.get(interpreter.branches.now().process());
    }

    public PyDict frozen(PyDict arguments, SyntaxNode at) {
        return (PyDict) PythonToDocumentConverter.frozen(interpreter, new TracedValue(arguments, at), 0)
                .value();
    }

    /** Creates one of Ray's configuration objects, whose attributes are its arguments. */
    public TracedValue newConfigObject(String type, PyDict arguments, CallArguments call) {
        return call.result(interpreter.dict(type).putAll(arguments));
    }

    /**
     * Evaluates code that Ray runs in a new worker process, such as a task's body. If that code raises an exception,
     * evaluation of the program that started it continues.
     *
     * @param group the placement group that the process runs in; null if there is none
     * @param captures whether the tasks and actors that the code starts inherit that group
     * @param copies how many such processes run the code; its requests are multiplied by this
     */
    public TracedValue inNewProcess(
            @Nullable RayRequest group, boolean captures, int copies, SyntaxNode at, Supplier<TracedValue> code) {
        return inProcess(interpreter.branches.newProcess(), group, captures, copies, at, code);
    }

    /** Evaluates code in an existing Ray worker process, such as an actor's. Otherwise the same as {@link #inNewProcess}. */
    TracedValue inProcess(
            int process,
            @Nullable RayRequest group,
            boolean captures,
            int copies,
            SyntaxNode at,
            Supplier<TracedValue> code) {
        // Record which task or actor runs in this process. Its body is evaluated right after its request is recorded,
        // so it is the latest request from this call site.
        if (lastAsked != null && lastAsked.at.equals(at)) {
            processOwners.putIfAbsent(process, lastAsked);
        }
        RayRequest owner = processOwners.get(process);
        boolean isTask = owner != null && owner.isTask();
        if (isTask) {
            checkNestingOfTasks(requireNonNull(owner), at);
            openTasks.push(owner);
        }
        RayRequest outer = current;
        RayRequest outerCapturing = capturing;
        int outerCopies = requests.copies;
        TracedValue outerLength = interpreter.loopLength;
        current = group;
        capturing = captures ? group : null;
        requests.copies = (int) Math.min(InputLimits.UNITS, (long) outerCopies * copies);
        try {
            return interpreter.branches.inProcess(process, code);
        } catch (RaisedException failed) {
            if (failed.failed && interpreter.branches.possible() == null && interpreter.branches.repeats() == null) {
                reportFailure(failed, "code that it runs on the cluster");
            }
            return TracedValue.unknown("code that raises an error", at);
        } finally {
            if (isTask) {
                openTasks.pop();
            }
            current = outer;
            capturing = outerCapturing;
            requests.copies = outerCopies;
            interpreter.loopLength = outerLength;
        }
    }

    /** A task that waits for another gives back only its CPUs, so a recursion of tasks that hold more may use it all up. */
    private void checkNestingOfTasks(RayRequest task, SyntaxNode at) {
        boolean isHeldAbove = openTasks.stream()
                .filter(open -> open.name.equals(task.name))
                .anyMatch(open -> Stream.of("num_gpus", "memory", "resources")
                        .map(open.arguments::given)
                        .anyMatch(held -> held != null && !Boolean.FALSE.equals(held.truth())));
        if (isHeldAbove) {
            gap(
                    at,
                    code(task.name)
                            + " starts itself while it holds more than CPUs, so it hangs if it nests deeper than the cluster has room");
        }
    }

    /** Returns arguments as another process gets them: as copies, with each object reference replaced by its value. */
    public CallArguments sent(CallArguments call) {
        DeepAndShallowCopier copier = new DeepAndShallowCopier(interpreter, call.at());
        UnaryOperator<TracedValue> send =
                given -> copier.deep(given.value() instanceof ObjectRef reference ? reference.value() : given);
        PyDict keywords = new PyDict().putAll(call.keywords());
        keywords.entries.replaceAll((key, entry) -> entry.with(send.apply(entry.value())));
        return new CallArguments(Lists.map(call.args(), send), keywords, call.at());
    }

    /**
     * Calls a function with copies of the arguments, or with no arguments if it has no parameters. Train and Tune pass
     * their config in this way.
     */
    public TracedValue callWithWhatItTakes(TracedValue function, CallArguments call) {
        PyFunction own = function.as(PyFunction.class);
        return interpreter.call(
                function, own != null && own.parameters().isEmpty() ? CallArguments.of(call.at()) : sent(call));
    }

    /**
     * Returns the entries of a dict or Ray config object. For an unknown value, returns the entries of the first dict
     * that it might be, all marked as uncertain.
     */
    static PyDict entries(TracedValue object) {
        if (object.value() instanceof PyDict dict) {
            return dict;
        }
        PyUnknown why = object.whyUnsure();
        PyDict any = why.maybe().stream()
                .map(each -> each.as(PyDict.class))
                .filter(Objects::nonNull)
                .findFirst()
                .map(likely -> new PyDict().putAll(likely))
                .orElse(new PyDict());
        any.entries.replaceAll((key, entry) -> entry.with(entry.value().or(why)));
        any.open = why;
        return any;
    }

    /** Returns the name of the function or class that a value is. */
    public static String nameOf(TracedValue callable, String otherwise) {
        if (callable.value() instanceof PyClass type) {
            return type.name();
        }
        if (callable.value() instanceof UnreadLibraryMember library) {
            return library.lastName();
        }
        PyFunction function = PyFunction.behind(callable);
        return function != null ? function.name() : otherwise;
    }

    @Override
    public long requests() {
        return requests.calls();
    }

    @Override
    public void left(SyntaxNode function) {
        handles.left(function);
    }

    @Override
    public InterpreterHost.Fork fork() {
        return requests.fork();
    }

    @Override
    public @Nullable TracedValue constant(String name, SyntaxNode at) {
        return AcceleratorConstants.valueOf(name, rules)
                .map(value -> TracedValue.of(value, at.fixed()))
                .orElse(null);
    }

    @Override
    public void gap(PyValueLocation at, String why) {
        requests.gap(at, why);
    }

    private void reportFailure(RaisedException stopped, String subject) {
        // What unread code has left undone, such as filling a registry, can make Berth's reading fail where the program
        // does not.
        String stops = requests.gaps.isEmpty() ? " stops" : " may stop";
        String what = subject + stops + " here with an error"
                + (stopped.exception.value() instanceof PyInstance raised
                        ? " (" + code(raised.type().name()) + ")"
                        : "");
        List<String> unset = interpreter.unsetVariables.latestFirst();
        if (stopped.usageError != null) {
            requests.suppliableGap(stopped.at, subject + " refuses its command line here: " + stopped.usageError);
        } else if (unset.isEmpty()) {
            gap(stopped.at, what + ", with the arguments and variables that Berth was given");
        } else {
            requests.suppliableGap(
                    stopped.at,
                    what + ", after it found no value for " + Words.codes(unset, 4)
                            + ". Give the variables that it needs with `--set-env`");
        }
    }
}
