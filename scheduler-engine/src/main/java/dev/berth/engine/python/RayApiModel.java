package dev.berth.engine.python;

import static dev.berth.engine.wording.Words.code;

import dev.berth.engine.format.document.FileResolver;
import dev.berth.engine.input.InputLimits;
import dev.berth.engine.python.interpreter.CallArguments;
import dev.berth.engine.python.interpreter.Interpreter;
import dev.berth.engine.python.interpreter.LibraryMember;
import dev.berth.engine.python.interpreter.ParsedScript;
import dev.berth.engine.python.interpreter.PyClass;
import dev.berth.engine.python.interpreter.PyDict;
import dev.berth.engine.python.interpreter.PyFunction;
import dev.berth.engine.python.interpreter.PyUnknown;
import dev.berth.engine.python.interpreter.SyntaxNode;
import dev.berth.engine.python.interpreter.TracedValue;
import dev.berth.engine.python.interpreter.ValuePlace;
import dev.berth.engine.release.RayRelease;
import java.util.HashSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.function.Function;
import java.util.function.Supplier;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** One program's run, watched for its calls into Ray. */
final class RayApiModel implements Interpreter.Host {
    /** Libraries that start work on Ray by rules that Berth does not know. */
    private static final Pattern ASKS_UNSEEN = Pattern.compile(
            "ray\\.(rllib|dag|workflow|job_submission|data\\.llm|util\\.(multiprocessing|joblib|dask|spark|iter)|serve\\.run_many|train\\..*Trainer\\.).*"
                    + "|(verl|openrlhf|modin|daft|raydp|xgboost_ray|lightgbm_ray|ray_lightning|tune_sklearn|data_juicer|nemo_curator|nemo_rl|skyrl\\w*|slime|rllm)\\..*");

    private static final Pattern STARTS_A_PROGRAM =
            Pattern.compile("os\\.(system|popen|exec\\w*|spawn\\w*)|(subprocess|runpy)\\..*");

    /** A command line that may be Ray's or Python's, and so may start work. */
    private static final Pattern MAY_RUN_RAY = Pattern.compile(
            "\\b(python[\\d.]*|executable|ray|serve|bash|sh|torchrun|vllm|uv)\\b|\\.(py|sh)\\b|\\A[\\w.]+\\(\\s*[^\\s\"'\\[f]");

    private final HarmlessPackages harmless;

    /** The packages that a gap names already. */
    private final Set<String> reported = new HashSet<>();

    final RayRequestLog requests;
    final Interpreter run;
    final RayRelease rules;
    final FileResolver files;
    final TaskAndActorModel remotes = new TaskAndActorModel(this);
    final RayServeModel deployments = new RayServeModel(this);
    final ActorHandleLifetimes handles = new ActorHandleLifetimes(this);
    final RayDataModel datasets = new RayDataModel(this);
    private final PlacementGroupModel groups = new PlacementGroupModel(this);
    private final TrainAndTuneModel trainers = new TrainAndTuneModel(this);

    /** The group of the code that runs, and the group that takes the work it starts. */
    @Nullable
    RayRequest current;

    @Nullable
    RayRequest capturing;

    RayApiModel(
            RayRequestLog requests,
            RayRelease rules,
            FileResolver files,
            PyDict environment,
            List<TracedValue> argv,
            Function<String, Optional<ParsedScript>> finder) {
        this.requests = requests;
        this.rules = rules;
        this.files = files;
        harmless = new HarmlessPackages(requests.modules);
        run = new Interpreter(this, environment, argv, finder);
    }

    /** Evaluates as far as it can. What the program started is left in the requests. */
    void follow(Runnable program) {
        try {
            program.run();
            datasets.finish();
        } catch (Interpreter.Raised stopped) {
            if (stopped.failed) {
                gap(stopped.at, "it stops here with an error, with the arguments and variables that Berth was given");
            }
        } catch (Interpreter.Spent spent) {
            gap(spent.at, "it does more work than Berth follows");
            requests.all.stream()
                    .filter(RayRequest::isCounted)
                    .forEach(each -> each.repeats = new PyUnknown("code that Berth stopped following", spent.at));
        }
    }

    @Override
    public @Nullable TracedValue call(String function, CallArguments call) {
        if (ASKS_UNSEEN.matcher(function).matches()) {
            gap(
                    call.at(),
                    "Berth does not know what "
                            + code(function.replaceFirst("^((?:ray\\.(?:util\\.|data\\.)?)?\\w+).*", "$1"))
                            + " starts");
            return null;
        }
        if (!function.startsWith("ray.")) {
            noteForeignCall(function, call);
            Stream.concat(
                            call.args().stream(),
                            call.keywords().entries.values().stream().map(PyDict.Entry::value))
                    .forEach(given -> {
                        datasets.consume(given);
                        if (given.raw() instanceof TaskAndActorModel.Definition
                                || (given.raw().equals("ray")
                                        && call.keywords().get("distributed_executor_backend") != null
                                        && current == null)) {
                            gap(call.at(), "Berth does not know what " + code(function) + " starts");
                        }
                    });
            return null;
        }
        // Ray offers most names under several modules, so the library and the last name decide.
        String library = function.split("\\.", -1)[1];
        String name = function.substring(function.lastIndexOf('.') + 1);
        return switch (library) {
            case "serve" -> deployments.call(name, call);
            case "data" -> datasets.call(name, call);
            case "train", "air", "tune" -> trainers.call(library, name, call);
            case "util", "autoscaler" -> groups.call(name, call);
            default -> remotes.call(name, call);
        };
    }

    /** A call into a package that Berth has not read may start work, unless the package is known not to. */
    private void noteForeignCall(String function, CallArguments call) {
        String name = function.replaceFirst("\\..*", "");
        if (STARTS_A_PROGRAM.matcher(function).matches()) {
            if (MAY_RUN_RAY.matcher(call.at().text()).find()) {
                gap(call.at(), "it starts another program with " + code(function) + ", which Berth does not follow");
            }
        } else if (function.contains(".") && reported.add(name) && !harmless.contains(name)) {
            requests.suppliableGap(
                    call.at(),
                    "it calls " + code(name)
                            + ", which Berth has not read and which may start work. Say with `--code` where it is, or write "
                            + code(HarmlessPackages.COMMENT) + " after its import");
        }
    }

    RayRequest ask(String kind, String name, PyDict arguments, SyntaxNode at) {
        return ask(new RayRequest(kind, name, frozen(arguments, at), at));
    }

    RayRequest ask(RayRequest request) {
        return requests.add(run, request);
    }

    PyDict frozen(PyDict arguments, SyntaxNode at) {
        return (PyDict)
                ArgumentConverter.frozen(run, new TracedValue(arguments, at), 0).raw();
    }

    /** An object of Ray's that only holds its arguments. */
    TracedValue record(String type, PyDict arguments, CallArguments call) {
        return call.result(run.dict(type).putAll(arguments));
    }

    /** Evaluates code that runs in another process, whose failure is not the program's. */
    TracedValue elsewhere(
            @Nullable RayRequest group, boolean captures, int copies, SyntaxNode at, Supplier<TracedValue> code) {
        RayRequest outer = current;
        RayRequest outerCapturing = capturing;
        int outerCopies = requests.copies;
        TracedValue outerLength = run.loopLength;
        current = group;
        capturing = captures ? group : null;
        requests.copies = (int) Math.min(InputLimits.UNITS, (long) outerCopies * copies);
        try {
            return code.get();
        } catch (Interpreter.Raised failed) {
            return TracedValue.unknown("code that raises an error", at);
        } finally {
            current = outer;
            capturing = outerCapturing;
            requests.copies = outerCopies;
            run.loopLength = outerLength;
        }
    }

    /** The name of the function or class that a value is. */
    static String nameOf(TracedValue callable, String otherwise) {
        PyFunction function = callable.function();
        return callable.raw() instanceof PyClass type
                ? type.name()
                : function != null
                        ? function.name()
                        : callable.raw() instanceof LibraryMember library
                                ? library.name().substring(library.name().lastIndexOf('.') + 1)
                                : otherwise;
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
    public void exclusive(long from, long to) {
        requests.exclusive(from, to);
    }

    @Override
    public void gap(ValuePlace at, String why) {
        requests.gap(at, why);
    }
}
