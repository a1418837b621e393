package dev.berth.engine.python;

import static dev.berth.engine.wording.Words.code;

import dev.berth.engine.format.document.DocumentValue;
import dev.berth.engine.python.ray.RayApiModel;
import dev.berth.engine.python.request.RayRequestLog;
import dev.berth.engine.python.syntax.ManifestValuePlace;
import dev.berth.engine.python.syntax.ValuePlace;
import dev.berth.engine.python.value.PyDict;
import dev.berth.engine.python.value.PyStr;
import dev.berth.engine.python.value.TracedValue;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.IntStream;

/** Runs the commands of an entrypoint, one after the other. */
final class EntrypointFollower {
    private static final Pattern ASSIGNMENT = Pattern.compile("(?s)([A-Za-z_]\\w*+)=.*");
    private static final Set<String> WRAPPERS = Set.of("exec", "time", "env", "nohup", "export");
    private static final Set<String> HARMLESS = Set.of(
            "pip",
            "pip3",
            "echo",
            "sleep",
            "mkdir",
            "ls",
            "set",
            "git",
            "wget",
            "curl",
            "cp",
            "mv",
            "rm",
            "tar",
            "unzip",
            "apt",
            "apt-get",
            "tee",
            "cat",
            "pwd",
            "chmod",
            "true",
            "nvidia-smi",
            "gsutil",
            "aws");
    private static final int MOST_SHELLS = 4;
    private static final int LONGEST = 20_000;

    private final PythonProgramReader programs;
    private final RayRequestLog requests;
    private final ModuleLookup lookup;
    private String folder = "";

    EntrypointFollower(PythonProgramReader programs, RayRequestLog requests, ModuleLookup lookup) {
        this.programs = programs;
        this.requests = requests;
        this.lookup = lookup;
    }

    void run(DocumentValue command, PyDict environment) {
        if (command.text().length() > LONGEST) {
            requests.gap(ManifestValuePlace.of(command), "its command is longer than " + LONGEST + " characters");
            return;
        }
        run(
                ShellSplitter.commands(command.text(), (start, end) -> new ManifestValuePlace(command, start, end)),
                environment,
                0);
    }

    private void run(List<List<ShellSplitter.Word>> commands, PyDict shared, int shells) {
        for (List<ShellSplitter.Word> typed : commands) {
            PyDict environment = new PyDict().putAll(shared);
            Deque<TracedValue> words = new ArrayDeque<>();
            for (ShellSplitter.Word word : typed) {
                Matcher assignment = ASSIGNMENT.matcher(word.typed());
                if (words.isEmpty() && assignment.matches()) {
                    environment.put(
                            assignment.group(1),
                            new ShellSplitter.Word(
                                            word.typed().substring(assignment.end(1) + 1),
                                            word.at().after(assignment.end(1) + 1))
                                    .value(shared));
                } else if (!words.isEmpty() || !WRAPPERS.contains(word.typed())) {
                    words.add(word.value(shared));
                }
            }
            if (words.isEmpty()) {
                shared.putAll(environment);
            } else {
                command(new ArrayList<>(words), environment, shells);
            }
        }
    }

    private static String text(List<TracedValue> words, int at) {
        return at < words.size() && words.get(at).value() instanceof PyStr text ? text.text() : "";
    }

    private void command(List<TracedValue> words, PyDict environment, int shells) {
        String program = ModuleLookup.nameOf(text(words, 0));
        ValuePlace at = words.get(0).at();
        if (programs.modelledCommand(requests, lookup.within(folder), environment, List.of(program), words)) {
            return;
        }
        int inner = IntStream.range(1, words.size())
                .filter(each -> text(words, each).matches("(.*/)?python[\\d.]*|serve|vllm|sglang|.*\\.py"))
                .findFirst()
                .orElse(0);
        if (program.matches("python[\\d.]*") || program.endsWith(".py")) {
            python(program.endsWith(".py") ? words : words.subList(1, words.size()), environment, at);
        } else if (program.equals("serve") && text(words, 1).matches("run|deploy")) {
            serve(words.subList(2, words.size()), environment, at);
        } else if (program.matches("uv|poetry|pipenv|conda|ray") && inner > 0) {
            command(words.subList(inner, words.size()), environment, shells);
        } else if (program.matches("(ba)?sh")
                && text(words, 1).matches("-\\w*c")
                && !text(words, 2).isEmpty()
                && shells < MOST_SHELLS) {
            run(
                    ShellSplitter.commands(
                            text(words, 2), (start, end) -> words.get(2).at().fixed()),
                    environment,
                    shells + 1);
        } else if (program.equals("cd")) {
            folder = (text(words, 1).startsWith("/") ? "" : folder) + text(words, 1) + "/";
        } else if (!HARMLESS.contains(program) && !text(words, 1).equals("pip")) {
            requests.gap(
                    at,
                    "Berth reads Python, and cannot follow "
                            + (program.isEmpty() ? words.get(0).whyUnsure().reason() : code(program)));
        }
    }

    private void python(List<TracedValue> words, PyDict environment, ValuePlace at) {
        int first = 0;
        while (text(words, first).matches("-[a-ln-zA-Z&&[^c]]++")) {
            first += text(words, first).matches("-[WX]") ? 2 : 1;
        }
        String option = text(words, first).matches("-\\w*[mc]") ? text(words, first++) : "";
        String target = text(words, first);
        if (option.endsWith("m") && target.equals("pip")) {
            return;
        }
        List<String> program = option.endsWith("m")
                ? List.of("python", "-m", target)
                : List.of("python", ModuleLookup.normalised(target));
        if (!target.isEmpty()
                && programs.modelledCommand(
                        requests, lookup.within(folder), environment, program, words.subList(first, words.size()))) {
            return;
        }
        String path = option.endsWith("m") ? target.replace('.', '/') : target;
        Optional<ModuleLookup.Found> found = target.isEmpty()
                ? Optional.empty()
                : option.endsWith("c")
                        ? Optional.of(lookup.inline(target, words.get(first).at()))
                        : option.endsWith("m") ? find(path + ".py").or(() -> find(path + "/__main__.py")) : find(path);
        if (found.isEmpty()) {
            requests.suppliableGap(
                    first < words.size() ? words.get(first).at() : at,
                    programs.whyMissing(target.isEmpty() ? "its script" : code(target)));
            return;
        }
        String module = ModuleLookup.folderOf(found.get().path())
                .replace('/', ' ')
                .strip()
                .replace(' ', '.');
        // A program's work ends with it.
        requests.endAll(each -> !each.kind.equals("serve_deployment"));
        RayApiModel ray = programs.start(
                requests,
                environment,
                words.subList(first, words.size()),
                option.isEmpty() ? lookup.beside(found.get()) : lookup.within(folder));
        ray.follow(() -> programs.main(ray, found.get().script(), option.endsWith("m") ? module : ""));
    }

    private Optional<ModuleLookup.Found> find(String path) {
        return lookup.script(path.startsWith("/") ? path : folder + path);
    }

    private void serve(List<TracedValue> words, PyDict environment, ValuePlace at) {
        PyDict arguments = new PyDict();
        TracedValue target = null;
        String name = "default";
        String within = folder;
        for (int each = 0; each < words.size(); each++) {
            String word = text(words, each);
            Matcher assignment = ASSIGNMENT.matcher(word);
            if (word.startsWith("-")) {
                String value = word.contains("=")
                        ? word.substring(word.indexOf('=') + 1)
                        : word.matches("--(non-)?blocking|--reload|-r") ? "" : text(words, ++each);
                name = word.startsWith("--name") ? value : name;
                within = word.matches("(--app-dir|--working-dir|-d)(=.*)?") ? folder + value + "/" : within;
            } else if (assignment.matches()) {
                arguments.put(
                        assignment.group(1),
                        TracedValue.of(
                                word.substring(assignment.end(1) + 1),
                                words.get(each).at().after(assignment.end(1) + 1)));
            } else if (target == null) {
                target = words.get(each);
            } else {
                arguments.open = words.get(each).whyUnsure();
            }
        }
        String path = target != null && target.value() instanceof PyStr text ? text.text() : "";
        if (path.matches(".*\\.ya?ml")) {
            requests.gap(at, "it deploys " + code(path) + ". Open that file too");
        } else if (!programs.application(
                requests,
                lookup.within(within),
                environment,
                path,
                ray -> new TracedValue(ray.interpreter.dict("").putAll(arguments), at),
                name,
                null)) {
            requests.suppliableGap(at, programs.whyMissing(code(path)));
        }
    }
}
