package dev.berth.engine.python.interpreter;

import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** The variables of a module, a function call or a class body. */
final class VariableScope {
    final PyDict variables;
    final @Nullable VariableScope outer;
    /** The module's dotted package, for relative imports. */
    final String inPackage;

    final Map<String, VariableScope> declared = new HashMap<>(0);
    final List<TracedValue> returned = new ArrayList<>(1);
    final List<TracedValue> yielded = new ArrayList<>(0);

    @Nullable
    PyFunction function;
    /** A class body's variables are not seen by its methods. */
    boolean isClass;

    VariableScope(Interpreter run, @Nullable VariableScope outer, String inPackage) {
        variables = run.dict("scope");
        this.outer = outer;
        this.inPackage = inPackage;
    }

    VariableScope inner(Interpreter run) {
        return new VariableScope(run, isClass ? outer : this, inPackage);
    }

    VariableScope module() {
        return outer == null ? this : outer.module();
    }

    /** The scope that has a name; null if none does. */
    @Nullable
    VariableScope holder(String name) {
        VariableScope at = this;
        while (at != null && !at.variables.entries.containsKey(name)) {
            at = at.outer;
        }
        return at;
    }

    void bind(Interpreter run, String name, TracedValue value) {
        run.set(declared.getOrDefault(name, this).variables, name, new PyDict.Entry(value, value.at()));
    }
}
