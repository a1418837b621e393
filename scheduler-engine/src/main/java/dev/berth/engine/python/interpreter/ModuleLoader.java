package dev.berth.engine.python.interpreter;

import static dev.berth.engine.wording.Words.code;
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
public final class ModuleLoader {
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

    private final Interpreter run;
    private final Function<String, Optional<ParsedScript>> finder;
    private final Map<String, TracedValue> loaded = new HashMap<>();

    private record Module(ModuleLoader modules, String name, PyDict attributes) implements HasAttributes {
        @Override
        public TracedValue attribute(String wanted, SyntaxNode at) {
            TracedValue own = attributes.get(wanted);
            TracedValue found = own != null ? own : modules.load(name + "." + wanted, at);
            return found.raw() instanceof LibraryMember && own == null
                    ? TracedValue.unknown(code(name + "." + wanted) + ", which was not found", at)
                    : found;
        }
    }

    ModuleLoader(Interpreter run, Function<String, Optional<ParsedScript>> finder) {
        this.run = run;
        this.finder = finder;
    }

    /** Evaluates a script as the main module, and returns its variables. */
    public PyDict main(ParsedScript script, String inPackage) {
        return evaluate(script, new VariableScope(run, null, inPackage), "__main__");
    }

    private PyDict evaluate(ParsedScript script, VariableScope scope, String name) {
        script.root.fault().ifPresent(at -> run.host.gap(at, "this is not valid Python"));
        scope.variables.put("__name__", new TracedValue(name, script.root.fixed()));
        run.statements.block(script.root, scope);
        return scope.variables;
    }

    /** The module of a dotted name. */
    public TracedValue load(String name, SyntaxNode at) {
        TracedValue known = loaded.get(name);
        if (known != null) {
            return known;
        }
        String parent = name.contains(".") ? name.substring(0, name.lastIndexOf('.')) : "";
        String path = name.replace('.', '/');
        boolean common = COMMON.contains(name.replaceFirst("\\..*", ""));
        Optional<ParsedScript> asPackage = common ? Optional.empty() : finder.apply(path + "/__init__.py");
        ParsedScript script = asPackage
                .or(() -> common ? Optional.empty() : finder.apply(path + ".py"))
                .orElse(null);
        if (script == null) {
            TracedValue library = new TracedValue(new LibraryMember(run, name), at);
            loaded.put(name, library);
            return library;
        }
        if (!parent.isEmpty() && load(parent, at).raw() instanceof LibraryMember) {
            // A folder without an __init__.py is a package too.
            loaded.put(parent, new TracedValue(new Module(this, parent, run.dict("scope")), at));
        }
        if (loaded.containsKey(name)) {
            return requireNonNull(loaded.get(name));
        }
        VariableScope scope = new VariableScope(run, null, asPackage.isPresent() ? name : parent);
        TracedValue module = new TracedValue(new Module(this, name, scope.variables), at);
        loaded.put(name, module);
        evaluate(script, scope, name);
        return module;
    }

    void imports(SyntaxNode statement, VariableScope scope) {
        SyntaxNode from = statement.find("module_name");
        String source = from == null ? "" : absolute(from.text(), scope);
        for (SyntaxNode imported : statement.all("name")) {
            boolean aliased = imported.is("aliased_import");
            String name = (aliased ? imported.get("name") : imported).text();
            String bound = aliased ? imported.get("alias").text() : name.replaceFirst("\\..*", "");
            TracedValue value = from == null ? load(name, imported) : member(source, name, imported);
            if (from != null
                    && from.text().startsWith(".")
                    && value.raw() instanceof LibraryMember library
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

    private TracedValue member(String module, String name, SyntaxNode at) {
        if (module.isEmpty()) {
            return load(name, at);
        }
        TracedValue owner = load(module, at);
        TracedValue inner = owner.raw() instanceof LibraryMember ? load(module + "." + name, at) : owner;
        return owner.raw() instanceof LibraryMember && !(inner.raw() instanceof LibraryMember)
                ? inner
                : run.attribute(owner, name, at);
    }

    private static String absolute(String name, VariableScope scope) {
        String rest = name.replaceFirst("^\\.+", "");
        int dots = name.length() - rest.length();
        List<String> steps = dots == 0 ? List.of() : List.of(scope.inPackage.split("\\.", -1));
        return Stream.concat(steps.stream().limit(Math.max(0, steps.size() - dots + 1)), Stream.of(rest))
                .filter(step -> !step.isEmpty())
                .collect(joining("."));
    }
}
