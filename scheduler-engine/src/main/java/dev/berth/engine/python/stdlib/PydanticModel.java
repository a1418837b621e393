package dev.berth.engine.python.stdlib;

import static dev.berth.engine.wording.Words.code;
import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;

import dev.berth.engine.collect.Lists;
import dev.berth.engine.python.builtin.ScalarBuiltins;
import dev.berth.engine.python.builtin.StaticOrClassMethod;
import dev.berth.engine.python.interpreter.Interpreter;
import dev.berth.engine.python.interpreter.PyClass;
import dev.berth.engine.python.interpreter.PyInstance;
import dev.berth.engine.python.syntax.SyntaxNode;
import dev.berth.engine.python.value.CallArguments;
import dev.berth.engine.python.value.PyDict;
import dev.berth.engine.python.value.PyList;
import dev.berth.engine.python.value.PyObject;
import dev.berth.engine.python.value.PySequence;
import dev.berth.engine.python.value.PyUnknown;
import dev.berth.engine.python.value.TracedValue;
import java.util.Collection;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Gives a subclass of pydantic's {@code BaseModel} or {@code BaseSettings} its constructor, type conversion and
 * {@code model_dump}. A field with a validator is unknown, and so are instances of a class with a validator of the whole model or an unusual option.
 */
record PydanticModel(Interpreter interpreter, PyClass type) {
    private static final Pattern OPTIONAL = Pattern.compile("(?:typing\\.)?Optional\\[(.*)]|(.*?)\\s*\\|\\s*None");
    private static final Pattern UNMODELLED = Pattern.compile(
            "(model|root)_validator|(?<![@\\w.])(field_)?validator\\(|(Before|After|Wrap|Plain)Validator|computed_field|serializer|customise_sources"
                    + "|\\Aclass \\w+\\([^)]*\\b(?!extra|frozen)\\w+ *=");

    /** Matches the decorator of a field's validator. Group 1 has its arguments. */
    private static final Pattern FIELD_VALIDATOR = Pattern.compile("@(?:\\w+\\.)*(?:field_)?validator\\(([^)]*)");

    private record ModelField(String name, String annotation, PyClass declaredIn) {}

    void install() {
        if (!PydanticConfig.of(interpreter, type).isUnderstood()
                || type.resolutionOrder().stream()
                        .anyMatch(each -> UNMODELLED.matcher(each.node().text()).find())) {
            type.unmodelled = new PyUnknown(
                    "the validators or settings of " + code(type.name()),
                    type.node().get("name"));
            return;
        }
        boolean isTopmost = type.resolutionOrder().size() == 1;
        if (!isTopmost) {
            return;
        }
        if (type.member("__init__") != null) {
            type.unmodelled = new PyUnknown(
                    "the constructor of " + code(type.name()), type.node().get("name"));
        }
        JavaImplementedMethod.install(type, "__init__", this::initialise);
        JavaImplementedMethod.install(type, "__eq__", (self, call) -> call.unknown());
        Stream.of("model_dump", "dict")
                .forEach(name -> JavaImplementedMethod.install(
                        type,
                        name,
                        (self, call) -> call.fits(0, 0, "exclude_none")
                                        && call.values().stream().allMatch(TracedValue::isScalar)
                                ? dump(call.result(self), call, 0)
                                : call.unknown()));
        Stream.of("model_copy", "copy").forEach(name -> JavaImplementedMethod.install(type, name, this::copy));
        TracedValue fromMapping = PyObject.builtin(
                type.node(),
                call -> interpreter.call(
                        call.arg(0),
                        new CallArguments(
                                List.of(), interpreter.subscripts.asMapping(call.arg(1), call.at()), call.at())));
        Stream.of("model_validate", "parse_obj")
                .forEach(name -> type.attributes()
                        .put(
                                name,
                                new TracedValue(new StaticOrClassMethod(interpreter, fromMapping, true), type.node())));
    }

    private static Collection<ModelField> fieldsOf(PyClass model) {
        Map<String, ModelField> fields = new LinkedHashMap<>();
        for (int index = model.resolutionOrder().size() - 1; index >= 0; index--) {
            PyClass each = model.resolutionOrder().get(index);
            each.annotatedFields().stream()
                    .filter(field -> !field.name().startsWith("_")
                            && !field.annotation().text().contains("ClassVar"))
                    .forEach(field -> fields.put(
                            field.name(),
                            new ModelField(
                                    field.name(), field.annotation().text().replaceAll("[\"']", ""), each)));
        }
        return fields.values();
    }

    private TracedValue initialise(PyInstance self, CallArguments call) {
        PydanticConfig config = PydanticConfig.of(interpreter, self.type());
        boolean isSettings = self.type().libraryBases().anyMatch(base -> base.endsWith("Settings"));
        PyDict variables = isSettings ? config.variables(call.at()) : new PyDict();
        Collection<ModelField> fields = fieldsOf(self.type());
        // An argument such as `_env_file` replaces an option, and extra ones would be missing from `model_dump`.
        boolean hasOtherArguments = call.keywords().entries.keySet().stream()
                .filter(key -> fields.stream().noneMatch(field -> field.name.equals(key)))
                .anyMatch(key -> config.keepsExtraArguments() || key.toString().startsWith("_"));
        if (hasOtherArguments) {
            PyUnknown why =
                    new PyUnknown("the other arguments of " + code(self.type().name()), call.at());
            interpreter.branches.forget(self.attributes(), why);
            variables.open = why;
        }
        for (ModelField field : fields) {
            TracedValue member = field.declaredIn.attributes().get(field.name);
            PyDict options = member != null
                            && member.value() instanceof PyDict declared
                            && declared.className.equals(DataclassModel.FIELD)
                    ? declared
                    : new PyDict();
            if (member != null && options.isRealDict()) {
                options.put("default", new DeepAndShallowCopier(interpreter, call.at()).deep(member));
            }
            PyDict given = givenFor(field, options, config, variables, call);
            TracedValue value = DataclassModel.valueOf(interpreter, given, field.name, options, call.at());
            if (value == null) {
                value = TracedValue.unknown("the field " + code(field.name) + ", which is not given", call.at());
            }
            if (value.doubt() != null || options.entries.size() > 1) {
                interpreter.branches.mayRaise(new PyUnknown("whether pydantic accepts " + code(field.name), call.at()));
            }
            // Pydantic converts a passed value to the field's declared type, but leaves a default value as it is.
            boolean isGiven = given.get(field.name) != null;
            TracedValue stored = isGiven ? convert(value, field.annotation, field.declaredIn, call.at()) : value;
            if (isValidated(self.type(), field, isGiven || isSettings)) {
                PyUnknown why = new PyUnknown(
                        "the validator of " + code(field.name),
                        field.declaredIn.node().get("name"));
                interpreter.branches.mayRaise(why);
                stored = stored.or(why);
            }
            interpreter.branches.set(self.attributes(), field.name, new PyDict.Entry(stored, value.at()));
        }
        self.special("model_post_init", List.of(call.none()), call.at());
        return call.none();
    }

    /** Returns what the arguments, or else the variables, give for a field, under the field's own name. */
    private static PyDict givenFor(
            ModelField field, PyDict options, PydanticConfig config, PyDict variables, CallArguments call) {
        PyDict given = new PyDict();
        given.open = call.keywords().open != null ? call.keywords().open : variables.open;
        TracedValue aliased = options.given(options.given("validation_alias") != null ? "validation_alias" : "alias");
        String alias = aliased == null ? null : aliased.text();
        // pydantic 1 reads the variable that `env` names, and pydantic 2 ignores that option.
        TracedValue named = options.given("env");
        boolean dependsOnVersion = named != null
                && !config.matched(String.valueOf(named.text())).equals(config.variableOf(field.name))
                && (named.text() == null
                        || variables.get(config.matched(requireNonNull(named.text()))) != null
                        || variables.get(config.variableOf(field.name)) != null);
        if ((aliased != null && alias == null) || dependsOnVersion || field.annotation.contains("alias")) {
            given.open = new PyUnknown("the alias of the field " + code(field.name), call.at());
            return given;
        }
        boolean takesName = alias == null || config.takesNameBesideAlias();
        Stream.of(
                        alias == null ? null : call.keywords().entries.get(alias),
                        takesName ? call.keywords().entries.get(field.name) : null,
                        alias == null ? null : variables.entries.get(config.matched(alias)),
                        takesName ? variables.entries.get(config.variableOf(field.name)) : null)
                .filter(Objects::nonNull)
                .findFirst()
                .ifPresent(entry -> given.entries.put(field.name, entry));
        return given;
    }

    /** Whether a validator sees a field's value. One sees a default only in settings, or where the model asks for that. */
    private static boolean isValidated(PyClass model, ModelField field, boolean isGivenOrSetting) {
        return model.resolutionOrder().stream()
                .map(each -> each.node().text())
                .filter(text -> isGivenOrSetting || text.contains("always") || text.contains("validate_default"))
                .flatMap(text -> FIELD_VALIDATOR.matcher(text).results())
                .map(found -> found.group(1))
                .anyMatch(names -> names.contains(field.name)
                        || names.contains("*")
                        || !names.strip().matches("(?s)[\"'].*"));
    }

    private TracedValue convert(TracedValue value, String annotation, PyClass declaredIn, SyntaxNode at) {
        Matcher optional = OPTIONAL.matcher(annotation);
        if (value.doubt() != null || (optional.matches() && value.isNone())) {
            return value;
        }
        if (optional.matches()) {
            return convert(value, requireNonNullElse(optional.group(1), optional.group(2)), declaredIn, at);
        }
        TracedValue named = declaredIn.lookUp(annotation);
        if (named != null && named.value() instanceof PyClass model && !(value.value() instanceof PyInstance)) {
            return value.dict() != null && model.enumMembers == null
                    ? model.call(new CallArguments(List.of(), requireNonNull(value.dict()), at))
                    : interpreter.call(named, at, value);
        }
        TracedValue converted = switch (annotation) {
            case "int" -> isWhole(value) ? new ScalarBuiltins(interpreter).convert("int", value, at) : null;
            case "float" ->
                value.number() != null || String.valueOf(value.text()).matches("\\d+(\\.\\d+)?")
                        ? new ScalarBuiltins(interpreter).convert("float", value, at)
                        : null;
            case "bool" -> toBoolean(value);
            case "str" -> value.text() != null ? value : null;
            default -> convertContainer(value, annotation, declaredIn, at);
        };
        return converted != null
                ? converted
                : interpreter.unknownResult(at).whyUnsure().among(List.of(value));
    }

    private static boolean isWhole(TracedValue value) {
        Double number = value.number();
        return number != null
                ? number == Math.rint(number)
                : String.valueOf(value.text()).matches("-?\\d+");
    }

    private static @Nullable TracedValue toBoolean(TracedValue value) {
        String text = value.text() != null ? requireNonNull(value.text()) : String.valueOf(value.whole());
        if (text.matches("(?i)1|true|yes|on|t|y")) {
            return TracedValue.of(true, value.at());
        }
        return text.matches("(?i)0|false|no|off|f|n") ? TracedValue.of(false, value.at()) : null;
    }

    private @Nullable TracedValue convertContainer(
            TracedValue value, String annotation, PyClass declaredIn, SyntaxNode at) {
        Matcher list = Pattern.compile("(?:typing\\.)?[Ll]ist(?:\\[(.*)])?").matcher(annotation);
        Matcher dict =
                Pattern.compile("(?:typing\\.)?[Dd]ict(?:\\[str,\\s*(.*)])?").matcher(annotation);
        if (list.matches() && value.value() instanceof PySequence items) {
            interpreter.work(items.items.size(), at);
            return interpreter.list(
                    Lists.map(
                            items.items,
                            item -> convert(item, requireNonNullElse(list.group(1), "Any"), declaredIn, at)),
                    items.open,
                    value.at());
        }
        if (dict.matches() && value.dict() != null) {
            PyDict copy = interpreter.dict("").putAll(requireNonNull(value.dict()));
            copy.entries.replaceAll((key, entry) ->
                    entry.with(convert(entry.value(), requireNonNullElse(dict.group(1), "Any"), declaredIn, at)));
            return new TracedValue(copy, value.at());
        }
        boolean takenAsItIs = annotation.matches("(typing\\.)?(Any|Literal\\[.*)")
                || value.value() instanceof PyInstance
                || (value.value() instanceof PyDict record && !record.isRealDict());
        return takenAsItIs ? value : null;
    }

    private TracedValue dump(TracedValue value, CallArguments call, int depth) {
        if (depth > 20) {
            return value.or(call.unknown().whyUnsure());
        }
        if (value.value() instanceof PyInstance model && model.type().member("model_dump") != null) {
            PyDict dict = interpreter.dict("");
            fieldsOf(model.type())
                    .forEach(field ->
                            dict.put(field.name, dump(model.attribute(field.name, call.at()), call, depth + 1)));
            dict.open = model.attributes().open;
            if (Boolean.TRUE.equals(requireNonNullElse(call.keywords().get("exclude_none"), call.none())
                    .truth())) {
                dict.entries.values().removeIf(entry -> entry.value().isNone());
                dict.entries.values().stream()
                        .flatMap(entry -> Stream.ofNullable(entry.value().doubt()))
                        .findFirst()
                        .ifPresent(why -> dict.uncertainKeys = why);
            }
            return call.result(dict);
        }
        if (value.value() instanceof PyList list) {
            return interpreter.list(Lists.map(list.items, item -> dump(item, call, depth + 1)), list.open, value.at());
        }
        if (value.dict() == null) {
            return value;
        }
        PyDict copy = interpreter.dict("").putAll(requireNonNull(value.dict()));
        copy.entries.replaceAll((key, entry) -> entry.with(dump(entry.value(), call, depth + 1)));
        return new TracedValue(copy, value.at());
    }

    private TracedValue copy(PyInstance self, CallArguments call) {
        TracedValue copy = new DeepAndShallowCopier(interpreter, call.at()).shallow(call.result(self));
        TracedValue update = call.keywords().given("update");
        if (!call.fits(0, 0, "update") || !(copy.value() instanceof PyInstance own)) {
            return call.unknown();
        }
        if (update != null) {
            interpreter.subscripts.update(own.attributes(), interpreter.subscripts.asMapping(update, call.at()));
        }
        return copy;
    }
}
