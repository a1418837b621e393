package dev.berth.engine.format.python;

import static dev.berth.engine.source.Words.code;

import dev.berth.engine.format.python.eval.Call;
import dev.berth.engine.format.python.eval.Dict;
import dev.berth.engine.format.python.eval.Func;
import dev.berth.engine.format.python.eval.Klass;
import dev.berth.engine.format.python.eval.Library;
import dev.berth.engine.format.python.eval.Node;
import dev.berth.engine.format.python.eval.Place;
import dev.berth.engine.format.python.eval.Run;
import dev.berth.engine.format.python.eval.Script;
import dev.berth.engine.format.python.eval.Unknown;
import dev.berth.engine.format.python.eval.Val;
import dev.berth.engine.format.tree.FileResolver;
import dev.berth.engine.source.Limits;
import dev.berth.engine.tpu.RayRules;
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
final class RayCalls implements Run.Host {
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

    final Requests requests;
    final Run run;
    final RayRules rules;
    final FileResolver files;
    final Remotes remotes = new Remotes(this);
    final Deployments deployments = new Deployments(this);
    final LocalHandles handles = new LocalHandles(this);
    final Datasets datasets = new Datasets(this);
    private final Groups groups = new Groups(this);
    private final Trainers trainers = new Trainers(this);

    /** The group of the code that runs, and the group that takes the work it starts. */
    @Nullable
    Request current;

    @Nullable
    Request capturing;

    RayCalls(
            Requests requests,
            RayRules rules,
            FileResolver files,
            Dict environment,
            List<Val> argv,
            Function<String, Optional<Script>> finder) {
        this.requests = requests;
        this.rules = rules;
        this.files = files;
        harmless = new HarmlessPackages(requests.modules);
        run = new Run(this, environment, argv, finder);
    }

    /** Evaluates as far as it can. What the program started is left in the requests. */
    void follow(Runnable program) {
        try {
            program.run();
            datasets.finish();
        } catch (Run.Raised stopped) {
            if (stopped.failed) {
                gap(stopped.at, "it stops here with an error, with the arguments and variables that Berth was given");
            }
        } catch (Run.Spent spent) {
            gap(spent.at, "it does more work than Berth follows");
            requests.all.stream()
                    .filter(Request::isCounted)
                    .forEach(each -> each.repeats = new Unknown("code that Berth stopped following", spent.at));
        }
    }

    @Override
    public @Nullable Val call(String function, Call call) {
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
                            call.keywords().entries.values().stream().map(Dict.Entry::value))
                    .forEach(given -> {
                        datasets.consume(given);
                        if (given.raw() instanceof Remotes.Definition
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
    private void noteForeignCall(String function, Call call) {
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

    Request ask(String kind, String name, Dict arguments, Node at) {
        return ask(new Request(kind, name, frozen(arguments, at), at));
    }

    Request ask(Request request) {
        return requests.add(run, request);
    }

    Dict frozen(Dict arguments, Node at) {
        return (Dict) Written.frozen(run, new Val(arguments, at), 0).raw();
    }

    /** An object of Ray's that only holds its arguments. */
    Val record(String type, Dict arguments, Call call) {
        return call.result(run.dict(type).putAll(arguments));
    }

    /** Evaluates code that runs in another process, whose failure is not the program's. */
    Val elsewhere(@Nullable Request group, boolean captures, int copies, Node at, Supplier<Val> code) {
        Request outer = current;
        Request outerCapturing = capturing;
        int outerCopies = requests.copies;
        Val outerLength = run.loopLength;
        current = group;
        capturing = captures ? group : null;
        requests.copies = (int) Math.min(Limits.UNITS, (long) outerCopies * copies);
        try {
            return code.get();
        } catch (Run.Raised failed) {
            return Val.unknown("code that raises an error", at);
        } finally {
            current = outer;
            capturing = outerCapturing;
            requests.copies = outerCopies;
            run.loopLength = outerLength;
        }
    }

    /** The name of the function or class that a value is. */
    static String nameOf(Val callable, String otherwise) {
        Func function = callable.function();
        return callable.raw() instanceof Klass type
                ? type.name()
                : function != null
                        ? function.name()
                        : callable.raw() instanceof Library library
                                ? library.name().substring(library.name().lastIndexOf('.') + 1)
                                : otherwise;
    }

    @Override
    public long requests() {
        return requests.calls();
    }

    @Override
    public void left(Node function) {
        handles.left(function);
    }

    @Override
    public void exclusive(long from, long to) {
        requests.exclusive(from, to);
    }

    @Override
    public void gap(Place at, String why) {
        requests.gap(at, why);
    }
}
