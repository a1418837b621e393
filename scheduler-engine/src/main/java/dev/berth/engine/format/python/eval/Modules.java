package dev.berth.engine.format.python.eval;

import static dev.berth.engine.source.Words.code;
import static java.util.Objects.requireNonNull;
import static java.util.stream.Collectors.joining;

import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.Function;
import java.util.stream.Stream;

/** Imports. A module that is not among the program's files is a library's. */
public final class Modules {
    /** Never looked for among the program's files, which spares the disk. */
    private static final Set<String> COMMON = Set.of(
            "ray",
            "os",
            "sys",
            "argparse",
            "typing",
            "dataclasses",
            "json",
            "time",
            "math",
            "logging",
            "asyncio",
            "numpy",
            "torch",
            "pandas");

    private final Run run;
    private final Function<String, Optional<Script>> finder;
    private final Map<String, Val> loaded = new HashMap<>();

    private record Module(Modules modules, String name, Dict attributes) implements HasAttributes {
        @Override
        public Val attribute(String wanted, Node at) {
            Val own = attributes.get(wanted);
            Val found = own != null ? own : modules.load(name + "." + wanted, at);
            return found.raw() instanceof Library && own == null
                    ? Val.unknown(code(name + "." + wanted) + ", which was not found", at)
                    : found;
        }
    }

    Modules(Run run, Function<String, Optional<Script>> finder) {
        this.run = run;
        this.finder = finder;
    }

    /** Evaluates a script as the main module, and returns its variables. */
    public Dict main(Script script, String inPackage) {
        return evaluate(script, new Scope(run, null, inPackage), "__main__");
    }

    private Dict evaluate(Script script, Scope scope, String name) {
        script.root.fault().ifPresent(at -> run.host.gap(at, "this is not valid Python"));
        scope.variables.put("__name__", new Val(name, script.root.fixed()));
        run.statements.block(script.root, scope);
        return scope.variables;
    }

    /** The module of a dotted name. */
    public Val load(String name, Node at) {
        Val known = loaded.get(name);
        if (known != null) {
            return known;
        }
        String parent = name.contains(".") ? name.substring(0, name.lastIndexOf('.')) : "";
        String path = name.replace('.', '/');
        boolean common = COMMON.contains(name.replaceFirst("\\..*", ""));
        Optional<Script> asPackage = common ? Optional.empty() : finder.apply(path + "/__init__.py");
        Script script = asPackage
                .or(() -> common ? Optional.empty() : finder.apply(path + ".py"))
                .orElse(null);
        if (script == null) {
            Val library = new Val(new Library(run, name), at);
            loaded.put(name, library);
            return library;
        }
        if (!parent.isEmpty() && load(parent, at).raw() instanceof Library) {
            // A folder without an __init__.py is a package too.
            loaded.put(parent, new Val(new Module(this, parent, run.dict("scope")), at));
        }
        if (loaded.containsKey(name)) {
            return requireNonNull(loaded.get(name));
        }
        Scope scope = new Scope(run, null, asPackage.isPresent() ? name : parent);
        Val module = new Val(new Module(this, name, scope.variables), at);
        loaded.put(name, module);
        evaluate(script, scope, name);
        return module;
    }

    void imports(Node statement, Scope scope) {
        Node from = statement.find("module_name");
        String source = from == null ? "" : absolute(from.text(), scope);
        for (Node imported : statement.all("name")) {
            boolean aliased = imported.is("aliased_import");
            String name = (aliased ? imported.get("name") : imported).text();
            String bound = aliased ? imported.get("alias").text() : name.replaceFirst("\\..*", "");
            Val value = from == null ? load(name, imported) : member(source, name, imported);
            if (from != null
                    && from.text().startsWith(".")
                    && value.raw() instanceof Library library
                    && library.name().startsWith(source)) {
                run.host.gap(imported, "the module " + code(from.text()) + " was not found");
            }
            scope.bind(run, bound, from == null && !aliased ? load(bound, imported) : value);
        }
        if (statement.children().stream().anyMatch(each -> each.is("wildcard_import"))
                && load(source, statement).raw() instanceof Module module) {
            new LinkedHashMap<>(module.attributes.entries).forEach((name, entry) -> {
                if (!name.toString().startsWith("_")) {
                    scope.bind(run, name.toString(), entry.value());
                }
            });
        }
    }

    private Val member(String module, String name, Node at) {
        if (module.isEmpty()) {
            return load(name, at);
        }
        Val owner = load(module, at);
        Val inner = owner.raw() instanceof Library ? load(module + "." + name, at) : owner;
        return owner.raw() instanceof Library && !(inner.raw() instanceof Library)
                ? inner
                : run.attribute(owner, name, at);
    }

    private static String absolute(String name, Scope scope) {
        String rest = name.replaceFirst("^\\.+", "");
        int dots = name.length() - rest.length();
        List<String> steps = dots == 0 ? List.of() : List.of(scope.inPackage.split("\\.", -1));
        return Stream.concat(steps.stream().limit(Math.max(0, steps.size() - dots + 1)), Stream.of(rest))
                .filter(step -> !step.isEmpty())
                .collect(joining("."));
    }
}
