package dev.berth.engine.format.python;

import static dev.berth.engine.source.Words.code;
import static java.util.Objects.requireNonNull;

import dev.berth.engine.cluster.Unknowns;
import dev.berth.engine.format.kind.Code;
import dev.berth.engine.format.python.eval.Dict;
import dev.berth.engine.format.python.eval.Given;
import dev.berth.engine.format.python.eval.Node;
import dev.berth.engine.format.python.eval.Script;
import dev.berth.engine.format.python.eval.Val;
import dev.berth.engine.format.tree.Documents;
import dev.berth.engine.format.tree.FileResolver;
import dev.berth.engine.format.tree.Value;
import dev.berth.engine.format.tree.YamlText;
import dev.berth.engine.source.Excerpt;
import dev.berth.engine.source.Origin;
import dev.berth.engine.source.Refusals;
import dev.berth.engine.source.SourceText;
import dev.berth.engine.tpu.RayRules;
import dev.berth.engine.workload.ActorOptions;
import dev.berth.engine.workload.Job;
import dev.berth.engine.workload.Workload;
import java.io.FileNotFoundException;
import java.io.IOException;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.Function;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Reads what the programs among the inputs, and those that the inputs name, ask of the cluster. */
public final class Programs implements Code {
    /** What a script that started nothing may start all the same, when it is run another way. */
    private static final Pattern MAY_START_WORK = Pattern.compile(
            "remote|serve|\\.fit\\(|placement_group|request_resources|\\b(exec|eval|__import__)\\(|ray\\.(data|tune|train)|from ray import .*(data|tune|train)");

    private final List<SourceText> scripts;
    private final FileResolver files;
    private final RayRules rules;
    private final CodeOptions options;
    private final Pods pods = new Pods();
    private final Set<String> names = new HashSet<>();
    private final Set<Node> modules = new LinkedHashSet<>();

    /** The names of the files that a program has reached. */
    private final Set<String> reached = new HashSet<>();

    /** Why each file could not be read that the program at hand asked for, and that exists. */
    private final Set<String> unreadable = new LinkedHashSet<>();

    /** Takes the inputs that are Python, and the documents of the others. */
    public Programs(
            List<SourceText> scripts, List<Value> documents, FileResolver files, RayRules rules, CodeOptions options) {
        this.scripts = scripts;
        this.files = files;
        this.rules = rules;
        this.options = options;
        for (Value document : documents) {
            pods.note(document);
            Optional.of(document)
                    .filter(Value::isMapping)
                    .flatMap(each -> each.find("workloads"))
                    .filter(Value::isList)
                    .stream()
                    .flatMap(list -> list.items().stream())
                    .filter(item -> item.isMapping() && !item.has("running_on"))
                    .flatMap(item -> item.find("name").stream())
                    .filter(Value::isScalar)
                    .forEach(name -> names.add(name.text()));
        }
    }

    public static boolean isPython(String name) {
        return name.toLowerCase(Locale.ROOT).endsWith(".py");
    }

    @Override
    public List<Workload> job(Workload job, Value entrypoint, @Nullable Value runtimeEnv) {
        return entrypoint.isScalar()
                ? job(job, entrypoint, runtimeEnv, lookup(entrypoint.location().file(), runtimeEnv), true)
                : Code.UNREAD.job(job, entrypoint, runtimeEnv);
    }

    private List<Workload> job(
            Workload job, Value entrypoint, @Nullable Value runtimeEnv, Lookup lookup, boolean listsJob) {
        Requests requests = new Requests(modules);
        new Entrypoint(this, requests, lookup).run(entrypoint, environment(runtimeEnv));
        return workloads(job, requests, listsJob);
    }

    /** A job that only stands for a program is listed where something was not read. */
    private List<Workload> workloads(Workload job, Requests requests, boolean listsJob) {
        names.add(job.name());
        List<Workload> work = new Readings(requests, rules, names).workloads();
        Job spec = (Job) job.spec();
        Workload owner = Readings.withGaps(
                job.with(spec.withWorkListed()),
                requests.gaps.values(),
                listsJob ? Readings.LIST_WORK_OF_JOB : Readings.LIST_WORK_INSTEAD);
        return listsJob || !requests.gaps.isEmpty()
                ? Stream.concat(Stream.of(owner), work.stream()).toList()
                : work;
    }

    @Override
    public List<Workload> application(Value application, String name) {
        Value path = application.get("import_path");
        Value runtimeEnv = application.get("runtime_env");
        Requests requests = new Requests(modules);
        Function<RayCalls, Val> arguments = ray -> application
                .find("args")
                .map(given -> Given.data(ray.run, given, Given::of))
                .orElse(new Val(ray.run.dict(""), Given.of(application)));
        if (path == null
                || !application(
                        requests,
                        lookup(path.location().file(), runtimeEnv),
                        environment(runtimeEnv),
                        path.text(),
                        arguments,
                        name,
                        application)) {
            return List.of();
        }
        List<Workload> work = new ArrayList<>(new Readings(requests, rules, names).workloads());
        if (!work.isEmpty()) {
            work.set(
                    0,
                    Readings.withGaps(work.get(0), requests.gaps.values(), Readings.LIST_WORK_INSTEAD)
                            .remarking(requests.remarks));
        }
        return work;
    }

    /** Deploys what an import path names. Returns whether its module was found. */
    boolean application(
            Requests requests,
            Lookup lookup,
            Dict environment,
            String path,
            Function<RayCalls, Val> arguments,
            String name,
            @Nullable Value config) {
        int split = path.contains(":") ? path.indexOf(':') : path.lastIndexOf('.');
        String module = path.substring(0, Math.max(0, split));
        String file = module.replace('.', '/');
        Optional<Lookup.Found> found = module.isEmpty()
                ? Optional.empty()
                : lookup.script(file + ".py").or(() -> lookup.script(file + "/__init__.py"));
        found.ifPresent(own -> {
            Node at = own.script().root();
            RayCalls ray = start(requests, environment, List.of(new Val("serve", at.fixed())), lookup);
            ray.follow(() -> {
                Val target = ray.run.modules.load(module, at);
                for (String attribute : path.substring(split + 1).split("\\.", -1)) {
                    target = ray.run.attribute(target, attribute, at);
                }
                ray.deployments.deploy(target, arguments.apply(ray), name, config, at);
            });
        });
        return found.isPresent();
    }

    /** The work of the commands that the user gave, and of the Python inputs that nothing else has reached. */
    public List<Workload> rest(String firstInput) {
        List<Workload> all = new ArrayList<>();
        for (String command : options.entrypoints()) {
            Value typed = Documents.parse(new SourceText("--entrypoint", YamlText.quoted(command)))
                    .get(0);
            List<Lookup.Root> roots = new ArrayList<>(roots(firstInput));
            roots.add(options.folders().size(), folder("_", ""));
            all.addAll(job(standIn("entrypoint", command, typed), typed, null, new Lookup(roots), false));
        }
        // A file that another imports is a module, wherever it stands among the inputs.
        Map<SourceText, Requests> runs = new LinkedHashMap<>();
        Refusals.each(scripts, script -> {
            if (!reached.contains(script.name())) {
                Requests requests = new Requests(modules);
                Script parsed = Script.of(Excerpt.of(script));
                Lookup lookup =
                        new Lookup(Stream.concat(Stream.of(folder(script.name(), "")), roots(script.name()).stream())
                                .toList());
                RayCalls ray = start(
                        requests,
                        environment(null),
                        List.of(new Val(script.name(), parsed.root().fixed())),
                        lookup);
                ray.follow(() -> main(ray, parsed, ""));
                reached.remove(script.name());
                runs.put(script, requests);
            }
        });
        runs.keySet().removeIf(script -> reached.contains(script.name()) && runs.size() > 1);
        runs.forEach((script, requests) -> {
            Node root = Script.of(Excerpt.of(script)).root();
            String name = Lookup.nameOf(script.name());
            all.addAll(workloads(
                    standIn(
                            name,
                            "python " + name,
                            new PythonText(new Dict.Entry(Val.none(root), root), null, List.of())
                                    .mapping(null, List.of())),
                    requests,
                    false));
        });
        return all;
    }

    private Workload standIn(String name, String command, Origin origin) {
        String free = names.contains(name) ? name + "-" + names.size() : name;
        return Workload.draft(free, new Job(command, ActorOptions.NONE, true), Unknowns.NONE, origin);
    }

    RayCalls start(Requests requests, Dict environment, List<Val> argv, Lookup lookup) {
        return new RayCalls(requests, rules, files, environment, argv, path -> {
            Optional<Script> module = lookup.module(path);
            takeUnreadable().forEach(why -> requests.suppliableGap(argv.get(0).at(), why));
            module.ifPresent(script -> modules.add(script.root()));
            return module;
        });
    }

    void main(RayCalls ray, Script script, String inPackage) {
        modules.add(script.root());
        Dict variables = ray.run.modules.main(script, inPackage);
        ray.datasets.finish();
        if (ray.requests.all.isEmpty() && ray.requests.gaps.isEmpty() && mayStartWork(script)) {
            Object bound = variables.entries.entrySet().stream()
                    .filter(each -> each.getValue().value().raw() instanceof Deployments.Application)
                    .map(Map.Entry::getKey)
                    .reduce((first, last) -> last)
                    .orElse(null);
            ray.requests.suppliableGap(
                    bound == null
                            ? script.root()
                            : requireNonNull(variables.get(bound)).at(),
                    bound == null
                            ? "Berth found no work in it. It may start some through a library, or with other arguments or variables (`--entrypoint`, `--set-env`)"
                            : "it binds " + code(bound)
                                    + " and never runs it. Open its Serve config too, or give the entrypoint "
                                    + code("serve run "
                                            + Lookup.nameOf(script.file().name())
                                                    .replace(".py", "") + ":" + bound));
        }
    }

    /** A script that only defines work, or imports the program's own modules, may start some when it is run another way. */
    private boolean mayStartWork(Script script) {
        return MAY_START_WORK.matcher(script.excerpt().text()).find()
                || modules.stream()
                        .anyMatch(module ->
                                MAY_START_WORK.matcher(module.text()).find() && importsFileOf(script, module));
    }

    private static boolean importsFileOf(Script script, Node module) {
        String name = Lookup.nameOf(module.location().file().replaceFirst("([/\\\\]__init__)?\\.py$", ""));
        return script.excerpt().text().contains(name);
    }

    private Dict environment(@Nullable Value runtimeEnv) {
        Dict variables = pods.environment();
        Optional.ofNullable(runtimeEnv)
                .ifPresent(given ->
                        given.entriesAt("env_vars").forEach(entry -> variables.put(entry.key(), Pods.text(entry))));
        options.environment()
                .forEach((name, value) -> variables.put(
                        name,
                        new Val(
                                value,
                                Given.of(Documents.parse(new SourceText("--set-env", YamlText.quoted(value)))
                                                .get(0))
                                        .fixed())));
        return variables;
    }

    private Lookup lookup(String from, @Nullable Value runtimeEnv) {
        String folder = runtimeEnv == null ? null : runtimeEnv.textAt("working_dir");
        return new Lookup(roots(from)).within(folder == null || folder.contains("://") ? "" : folder + "/");
    }

    private List<Lookup.Root> roots(String from) {
        List<Lookup.Root> roots = new ArrayList<>();
        options.folders().forEach(folder -> roots.add(folder(folder + "/_", "")));
        roots.add(pods::file);
        if (options.folders().isEmpty()) {
            files.upwards(from).forEach(way -> roots.add(folder(from, way)));
        }
        // A script that was opened from elsewhere.
        roots.add(path -> reach(scripts.stream()
                .filter(script -> ("/" + Lookup.normalised(script.name())).endsWith("/" + path))
                .findFirst()));
        return roots;
    }

    private Lookup.Root folder(String from, String way) {
        return path -> {
            String name = Lookup.normalised(from + "/../" + way + path);
            return reach(scripts.stream()
                    .filter(script -> Lookup.normalised(script.name()).equals(name))
                    .findFirst()
                    .or(() -> {
                        try {
                            return Optional.of(files.resolve(from, way + path));
                        } catch (FileNotFoundException absent) {
                            return Optional.empty();
                        } catch (IOException cannot) {
                            unreadable.add(code(name) + " cannot be read. " + cannot.getMessage());
                            return Optional.empty();
                        }
                    }));
        };
    }

    /** Why a lookup of {@code name} has just found nothing. */
    String whyMissing(String name) {
        return takeUnreadable().stream()
                .findFirst()
                .orElse(name + " was not found. Open it too, or say with `--code` where it is");
    }

    @Override
    public List<String> takeUnreadable() {
        List<String> reasons = List.copyOf(unreadable);
        unreadable.clear();
        return reasons;
    }

    private Optional<Excerpt> reach(Optional<SourceText> file) {
        file.ifPresent(found -> reached.add(found.name()));
        return file.map(Excerpt::of);
    }
}
