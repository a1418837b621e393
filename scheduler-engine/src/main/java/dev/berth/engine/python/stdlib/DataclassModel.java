package dev.berth.engine.python.stdlib;

import static dev.berth.engine.wording.Words.code;
import static java.util.Objects.requireNonNull;

import dev.berth.engine.collect.Lists;
import dev.berth.engine.python.interpreter.Interpreter;
import dev.berth.engine.python.interpreter.PyClass;
import dev.berth.engine.python.interpreter.PyInstance;
import dev.berth.engine.python.syntax.SyntaxNode;
import dev.berth.engine.python.value.CallArguments;
import dev.berth.engine.python.value.PyDict;
import dev.berth.engine.python.value.PyList;
import dev.berth.engine.python.value.PyObject;
import dev.berth.engine.python.value.PyTuple;
import dev.berth.engine.python.value.PyUnknown;
import dev.berth.engine.python.value.TracedValue;
import java.util.Collection;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.function.Function;
import java.util.function.Predicate;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Models Python's {@code dataclasses} module, and the classes of the {@code attrs} library that behave like dataclasses. */
final class DataclassModel implements JavaLibraryModel {
    /** The {@code PyDict.className} that marks the result of {@code dataclasses.field(...)} or pydantic's {@code Field(...)}. */
    static final String FIELD = "field";

    /**
     * One field of a dataclass.
     *
     * @param options the arguments of the {@code field(...)} call that declares the field. A field without such a call,
     *     as in {@code gpus: int = 4}, has only a {@code default} entry, or no entry if it has no default
     */
    private record DeclaredField(String name, PyDict options, boolean keywordOnly) {
        boolean is(String option) {
            TracedValue value = options.get(option);
            return value == null || !Boolean.FALSE.equals(value.truth());
        }
    }

    private final Interpreter interpreter;
    private final Map<PyClass, Map<String, DeclaredField>> fieldsByClass = new HashMap<>();

    DataclassModel(Interpreter interpreter) {
        this.interpreter = interpreter;
    }

    @Override
    public @Nullable TracedValue call(String function, CallArguments call) {
        return switch (function) {
            case "dataclasses.dataclass", "attr.define", "attrs.define" ->
                call.args().isEmpty()
                        ? PyObject.builtin(call.at(), applied -> decorate(applied.arg(0), call))
                        : decorate(call.arg(0), call);
            case "pydantic.dataclasses.dataclass", "attr.s", "attr.attrs", "attrs.frozen", "attr.dataclass" ->
                call.args().isEmpty() ? PyObject.builtin(call.at(), DataclassModel::giveUpOn) : giveUpOn(call);
            case "dataclasses.field", "pydantic.Field", "pydantic.v1.Field" ->
                call.result(interpreter.dict(FIELD).putAll(call.named("default")));
            case "pydantic.ConfigDict", "pydantic_settings.SettingsConfigDict" ->
                call.args().isEmpty() ? call.result(interpreter.dict("").putAll(call.keywords())) : null;
            case "dataclasses.asdict" ->
                call.fits(1, 1) && fieldsOf(call.arg(0)) != null
                        ? asData(new DeepAndShallowCopier(interpreter, call.at()).deep(call.arg(0)), call, 0)
                        : null;
            case "dataclasses.replace" -> replace(call);
            default -> null;
        };
    }

    private static TracedValue giveUpOn(CallArguments call) {
        if (call.arg(0).value() instanceof PyClass type) {
            type.unmodelled = new PyUnknown("how the class " + code(type.name()) + " makes its objects", call.at());
        }
        return call.arg(0);
    }

    private @Nullable Map<String, DeclaredField> fieldsOf(TracedValue value) {
        return value.value() instanceof PyInstance instance
                ? instance.type().resolutionOrder().stream()
                        .map(fieldsByClass::get)
                        .filter(Objects::nonNull)
                        .findFirst()
                        .orElse(null)
                : null;
    }

    private TracedValue decorate(TracedValue target, CallArguments options) {
        if (!(target.value() instanceof PyClass type)) {
            return target;
        }
        Predicate<String> on = option -> options.keywords().get(option) != null
                && Boolean.TRUE.equals(
                        requireNonNull(options.keywords().get(option)).truth());
        Predicate<String> off = option -> options.keywords().get(option) != null && !on.test(option);
        boolean unusual = type.annotatedFields().stream()
                .anyMatch(field -> field.annotation().text().matches("(?s).*(InitVar|KW_ONLY).*"));
        if (unusual || type.unreadBase() != null || options.keywords().keyDoubt() != null) {
            return giveUpOn(CallArguments.of(options.at(), target));
        }
        Map<String, DeclaredField> fields = new LinkedHashMap<>();
        for (int index = type.resolutionOrder().size() - 1; index > 0; index--) {
            fields.putAll(fieldsByClass.getOrDefault(type.resolutionOrder().get(index), Map.of()));
        }
        type.annotatedFields().stream()
                .filter(field -> !field.annotation().text().contains("ClassVar"))
                .forEach(field -> fields.put(field.name(), declare(type, field.name(), on.test("kw_only"))));
        fieldsByClass.put(type, fields);
        if (!off.test("init")) {
            JavaImplementedMethod.install(type, "__init__", (self, call) -> initialise(self, fields.values(), call));
        }
        if (!off.test("eq")) {
            JavaImplementedMethod.install(type, "__eq__", (self, call) -> compare("==", self, call, fields.values()));
        }
        if (on.test("order")) {
            Map.of("__lt__", "<", "__le__", "<=", "__gt__", ">", "__ge__", ">=")
                    .forEach((method, operator) -> JavaImplementedMethod.install(
                            type, method, (self, call) -> compare(operator, self, call, fields.values())));
        }
        if (on.test("frozen")) {
            JavaImplementedMethod.install(type, "__setattr__", (self, call) -> {
                throw interpreter.exceptions.raise("AttributeError", call.at());
            });
        }
        return target;
    }

    /**
     * Reads one field's default and options from the class body. As in Python, a class attribute that holds a
     * {@code field(...)} is replaced by that field's plain default.
     */
    private DeclaredField declare(PyClass type, String name, boolean keywordOnly) {
        TracedValue member = type.member(name);
        if (member == null || !(member.value() instanceof PyDict options) || !options.className.equals(FIELD)) {
            return new DeclaredField(
                    name, member == null ? new PyDict() : new PyDict().put("default", member), keywordOnly);
        }
        interpreter.branches.set(type.attributes(), name, options.entries.get("default"));
        TracedValue own = options.get("kw_only");
        return new DeclaredField(name, options, own == null ? keywordOnly : Boolean.TRUE.equals(own.truth()));
    }

    private TracedValue initialise(PyInstance self, Collection<DeclaredField> fields, CallArguments call) {
        String[] positional = fields.stream()
                .filter(field -> field.is("init") && !field.keywordOnly)
                .map(DeclaredField::name)
                .toArray(String[]::new);
        PyDict given = call.named(positional);
        Set<String> accepted = fields.stream()
                .filter(field -> field.is("init"))
                .map(DeclaredField::name)
                .collect(Collectors.toSet());
        if (call.args().size() > positional.length
                || given.entries.entrySet().stream()
                        .anyMatch(entry -> entry.getValue().certain()
                                && !accepted.contains(entry.getKey().toString()))) {
            throw interpreter.exceptions.raise("TypeError", call.at());
        }
        for (DeclaredField field : fields) {
            TracedValue value =
                    valueOf(interpreter, field.is("init") ? given : new PyDict(), field.name, field.options, call.at());
            if (value == null && field.is("init")) {
                throw interpreter.exceptions.raise("TypeError", call.at());
            }
            if (value != null) {
                PyDict.Entry entry = given.entries.get(field.name);
                interpreter.branches.set(
                        self.attributes(),
                        field.name,
                        new PyDict.Entry(value, entry == null ? value.at() : entry.key()));
            }
        }
        self.special("__post_init__", List.of(), call.at());
        return call.none();
    }

    /** Returns a field's value from the constructor's arguments, or else its default; null if it has neither. */
    static @Nullable TracedValue valueOf(
            Interpreter interpreter, PyDict given, String name, PyDict options, SyntaxNode at) {
        PyDict.Entry argument = given.entries.get(name);
        if (argument != null && argument.certain()) {
            return argument.value();
        }
        TracedValue factory = options.get("default_factory");
        TracedValue fallback = factory != null ? interpreter.call(factory, at) : options.get("default");
        PyUnknown why = argument != null ? argument.value().whyUnsure() : given.open;
        if (why == null) {
            return fallback;
        }
        return why.among(Stream.of(argument == null ? null : argument.value(), fallback, why.traced())
                .filter(Objects::nonNull)
                .toList());
    }

    private TracedValue compare(
            String operator, PyInstance self, CallArguments call, Collection<DeclaredField> fields) {
        if (!(call.arg(0).value() instanceof PyInstance other) || !other.type().equals(self.type())) {
            return operator.equals("==") && call.arg(0).isScalar() ? call.result(false) : call.unknown();
        }
        Function<PyInstance, TracedValue> compared = instance -> TracedValue.tuple(
                fields.stream()
                        .filter(field -> field.is("compare"))
                        .map(field -> instance.attribute(field.name, call.at()))
                        .toList(),
                call.at());
        return interpreter.comparisons.compare(operator, compared.apply(self), compared.apply(other), call.at());
    }

    /**
     * Implements {@code dataclasses.asdict}: turns every dataclass instance within a value into a dict. The value must
     * be a deep copy, because its lists and dicts are changed in place.
     */
    private TracedValue asData(TracedValue value, CallArguments call, int depth) {
        Map<String, DeclaredField> fields = fieldsOf(value);
        if (depth > 20) {
            return value.or(call.unknown().whyUnsure());
        }
        if (fields != null) {
            PyDict dict = interpreter.dict("");
            fields.keySet()
                    .forEach(name ->
                            dict.put(name, asData(interpreter.attribute(value, name, call.at()), call, depth + 1)));
            return call.result(dict);
        }
        if (value.value() instanceof PyList list) {
            list.items.replaceAll(item -> asData(item, call, depth + 1));
        }
        if (value.value() instanceof PyDict dict) {
            dict.entries.replaceAll((key, entry) -> entry.with(asData(entry.value(), call, depth + 1)));
        }
        return value.value() instanceof PyTuple tuple && tuple.type == null
                ? interpreter.tuple(
                        Lists.map(tuple.items, item -> asData(item, call, depth + 1)), tuple.open, value.at())
                : value;
    }

    /**
     * Implements {@code dataclasses.replace}. As in Python, it calls the constructor again, so {@code __post_init__}
     * runs on the new object.
     */
    private @Nullable TracedValue replace(CallArguments call) {
        Map<String, DeclaredField> fields = fieldsOf(call.arg(0));
        if (fields == null || !(call.arg(0).value() instanceof PyInstance old)) {
            return null;
        }
        PyDict arguments = interpreter.dict("");
        fields.values().stream()
                .filter(field -> field.is("init"))
                .forEach(field -> arguments.put(field.name, old.attribute(field.name, call.at())));
        interpreter.subscripts.update(arguments, call.keywords());
        return old.type().call(new CallArguments(List.of(), arguments, call.at()));
    }
}
