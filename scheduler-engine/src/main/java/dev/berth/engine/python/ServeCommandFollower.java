package dev.berth.engine.python;

import static dev.berth.engine.wording.Words.code;
import static java.util.Objects.requireNonNullElse;

import dev.berth.engine.format.document.DocumentParser;
import dev.berth.engine.format.document.DocumentValue;
import dev.berth.engine.format.document.YamlDialect;
import dev.berth.engine.input.FileType;
import dev.berth.engine.python.request.RayRequestLog;
import dev.berth.engine.python.shell.ShellCommandListener.Command;
import dev.berth.engine.python.syntax.PyValueLocation;
import dev.berth.engine.python.value.KeyValueCommandArgument;
import dev.berth.engine.python.value.PyDict;
import dev.berth.engine.python.value.TracedValue;
import java.util.List;

/** Follows {@code serve run} and {@code serve deploy} into the applications that they start. */
record ServeCommandFollower(PythonProgramReader programs, RayRequestLog requests, ProgramSearchPath lookup) {

    void follow(Command command, PyValueLocation at) {
        PyDict arguments = new PyDict();
        TracedValue target = null;
        String name = "default";
        String folder = command.resolve("");
        for (int index = 0; index < command.words().size(); index++) {
            TracedValue word = command.words().get(index);
            KeyValueCommandArgument assigned = KeyValueCommandArgument.of(word);
            String flag = assigned != null ? assigned.key() : command.text(index);
            if (flag.startsWith("-")) {
                boolean takesNextWord = assigned == null && !flag.matches("--(non-)?blocking|--reload|-r");
                String value = takesNextWord
                        ? command.text(++index)
                        : String.valueOf(requireNonNullElse(assigned, new KeyValueCommandArgument(flag, word))
                                .value()
                                .text());
                name = flag.equals("--name") ? value : name;
                folder = flag.matches("--app-dir|--working-dir|-d") ? command.resolve(value + "/") : folder;
            } else if (assigned != null) {
                arguments.put(assigned.key(), assigned.value());
            } else if (target == null) {
                target = word;
            } else {
                arguments.open = word.whyUnsure();
            }
        }
        String path = target == null ? "" : requireNonNullElse(target.text(), "");
        if (FileType.YAML.matches(path)) {
            deployConfig(command, path, folder, at);
        } else if (!programs.application(
                requests,
                lookup.within(folder),
                command.environment(),
                path,
                ray -> new TracedValue(ray.interpreter.dict("").putAll(arguments), at),
                name,
                null)) {
            requests.suppliableGap(at, programs.finder.whyMissing(code(path)));
        }
    }

    /** Follows {@code serve run config.yaml} into each application that the repository's code defines. */
    private void deployConfig(Command command, String path, String folder, PyValueLocation at) {
        List<DocumentValue> configs = lookup.text(command.resolve(path))
                .map(config -> DocumentParser.parse(config.file()))
                .orElse(List.of());
        boolean isPlain = configs.size() == 1
                && configs.get(0).isMapping()
                && configs.get(0).has("applications")
                && !configs.get(0).has("target_capacity");
        if (!isPlain) {
            requests.gap(
                    at,
                    "it deploys " + code(path)
                            + ", which Berth did not find, or cannot follow from a command. Plan that file itself");
            return;
        }
        for (DocumentValue application :
                configs.get(0).withDialect(YamlDialect.PYTHON).itemsAt("applications")) {
            String importPath = application.require("import_path").text();
            if (importPath.startsWith("ray.") || application.has("runtime_env", "working_dir")) {
                requests.gap(
                        at,
                        "it deploys " + code(importPath) + " from " + code(path)
                                + ", whose code is Ray's own or comes from a `working_dir`. Plan that file itself");
                continue;
            }
            PyDict variables = new PyDict().putAll(command.environment());
            application
                    .entriesAt("runtime_env", "env_vars")
                    .forEach(entry -> variables.put(entry.key(), ConfigMapsAndHeadVariables.text(entry)));
            String name = requireNonNullElse(application.textAt("name"), "default");
            if (!programs.application(
                    requests,
                    lookup.within(folder),
                    variables,
                    importPath,
                    PythonProgramReader.argumentsOf(application),
                    name,
                    application)) {
                requests.suppliableGap(at, programs.finder.whyMissing("the module of " + code(importPath)));
            }
        }
    }
}
