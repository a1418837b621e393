package dev.berth.engine.python.stdlib;

import static java.util.Objects.requireNonNullElse;

import dev.berth.engine.python.interpreter.Interpreter;
import dev.berth.engine.python.interpreter.PyClass;
import dev.berth.engine.python.syntax.SyntaxNode;
import dev.berth.engine.python.value.CallArguments;
import dev.berth.engine.python.value.PyDict;
import dev.berth.engine.python.value.TracedValue;
import java.util.List;
import java.util.Locale;
import java.util.Optional;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/** The options of a pydantic model, from {@code model_config} or an inner {@code Config} class, of its own and of its ancestors. */
record PydanticConfig(Interpreter interpreter, PyDict options) {
    /** The options that Berth applies, and those that change no field's value. */
    private static final Pattern UNDERSTOOD = Pattern.compile(
            "env_prefix|case_sensitive|env_file|env_file_encoding|extra|populate_by_name|allow_population_by_field_name"
                    + "|arbitrary_types_allowed|protected_namespaces|from_attributes|orm_mode|frozen|title|(json_)?schema_extra|__\\w+__");

    static PydanticConfig of(Interpreter interpreter, PyClass model) {
        PyDict options = new PyDict();
        for (int index = model.resolutionOrder().size() - 1; index >= 0; index--) {
            PyDict members = model.resolutionOrder().get(index).attributes();
            for (String name : List.of("Config", "model_config")) {
                TracedValue given = members.get(name);
                if (given != null && given.value() instanceof PyClass inner) {
                    for (int base = inner.resolutionOrder().size() - 1; base >= 0; base--) {
                        options.putAll(inner.resolutionOrder().get(base).attributes());
                    }
                    Optional.ofNullable(inner.unreadBase()).ifPresent(unread -> options.open = unread.whyUnsure());
                } else if (given != null) {
                    options.putAll(interpreter.subscripts.asMapping(given, model.node()));
                }
            }
        }
        return new PydanticConfig(interpreter, options);
    }

    boolean isUnderstood() {
        TracedValue extra = options.given("extra");
        return options.keyDoubt() == null
                && options.entries.keySet().stream()
                        .allMatch(key -> UNDERSTOOD.matcher(key.toString()).matches())
                && (extra == null || extra.is("ignore") || extra.is("forbid") || extra.is("allow"))
                && Stream.of("env_prefix", "case_sensitive", "populate_by_name", "allow_population_by_field_name")
                        .flatMap(key -> Stream.ofNullable(options.given(key)))
                        .allMatch(TracedValue::isScalar);
    }

    boolean keepsExtraArguments() {
        TracedValue extra = options.given("extra");
        return extra != null && extra.is("allow");
    }

    boolean takesNameBesideAlias() {
        return isOn("populate_by_name") || isOn("allow_population_by_field_name");
    }

    private boolean isOn(String option) {
        TracedValue given = options.given(option);
        return given != null && Boolean.TRUE.equals(given.truth());
    }

    /** Returns the variables that a {@code BaseSettings} reads: those of its {@code env_file}, under those of the environment. */
    PyDict variables(SyntaxNode at) {
        PyDict all = new PyDict();
        TracedValue file = options.given("env_file");
        if (file != null) {
            TracedValue read = interpreter.builtins.libraryCall("dotenv.dotenv_values", CallArguments.of(at, file));
            add(
                    interpreter.subscripts.asMapping(
                            requireNonNullElse(read, TracedValue.unknown("the `env_file`", at)), at),
                    all);
        }
        if (interpreter.environment.open != null) {
            all.entries.replaceAll((name, entry) -> entry.with(entry.value().or(interpreter.environment.open)));
        }
        add(interpreter.environment, all);
        return all;
    }

    private void add(PyDict variables, PyDict all) {
        variables.entries.forEach((name, entry) -> all.entries.put(matched(name.toString()), entry));
        all.open = variables.open != null ? variables.open : all.open;
    }

    /** Returns the key in {@link #variables} for a field that has no alias. */
    String variableOf(String field) {
        TracedValue prefix = options.given("env_prefix");
        return matched((prefix == null ? "" : requireNonNullElse(prefix.text(), "")) + field);
    }

    /** Returns a variable's name as it is compared, which by default ignores case. */
    String matched(String name) {
        return isOn("case_sensitive") ? name : name.toLowerCase(Locale.ROOT);
    }
}
