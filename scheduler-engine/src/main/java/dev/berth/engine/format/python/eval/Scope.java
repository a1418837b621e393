package dev.berth.engine.format.python.eval;

import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** The variables of a module, a function call or a class body. */
final class Scope {
    final Dict variables;
    final @Nullable Scope outer;
    /** The module's dotted package, for relative imports. */
    final String inPackage;

    final Map<String, Scope> declared = new HashMap<>(0);
    final List<Val> returned = new ArrayList<>(1);
    final List<Val> yielded = new ArrayList<>(0);

    @Nullable
    Func function;
    /** A class body's variables are not seen by its methods. */
    boolean isClass;

    Scope(Run run, @Nullable Scope outer, String inPackage) {
        variables = run.dict("scope");
        this.outer = outer;
        this.inPackage = inPackage;
    }

    Scope inner(Run run) {
        return new Scope(run, isClass ? outer : this, inPackage);
    }

    Scope module() {
        return outer == null ? this : outer.module();
    }

    /** The scope that has a name; null if none does. */
    @Nullable
    Scope holder(String name) {
        Scope at = this;
        while (at != null && !at.variables.entries.containsKey(name)) {
            at = at.outer;
        }
        return at;
    }

    void bind(Run run, String name, Val value) {
        run.set(declared.getOrDefault(name, this).variables, name, new Dict.Entry(value, value.at()));
    }
}
