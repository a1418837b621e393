package dev.berth.engine.python.interpreter;

import dev.berth.engine.collect.Lists;
import dev.berth.engine.format.document.DocumentParser;
import dev.berth.engine.input.InputException;
import dev.berth.engine.text.SourceText;
import java.util.Optional;
import java.util.function.DoubleUnaryOperator;
import org.jspecify.annotations.Nullable;

/** The functions of Python's library that configuration passes through. */
final class StandardLibraryModel {
    private static final int MOST_COPIED_LEVELS = 8;

    private StandardLibraryModel() {}

    /** Null for a function that is not known here. */
    static @Nullable TracedValue call(Interpreter run, String name, CallArguments call) {
        return switch (name) {
            case "os.getenv" -> BuiltinMethods.call(run, call.result(run.environment), "get", call);
            case "sys.exit", "os._exit" -> throw exit(call);
            case "math.ceil" -> rounded(call, Math::ceil, true);
            case "math.floor" -> rounded(call, Math::floor, true);
            case "math.sqrt" -> rounded(call, Math::sqrt, false);
            case "copy.copy", "copy.deepcopy" -> copy(run, call.arg(0), name.contains("deep") ? MOST_COPIED_LEVELS : 1);
            case "functools.partial" ->
                call.result(new PyPartial(
                        run,
                        call.arg(0),
                        new CallArguments(call.args().stream().skip(1).toList(), call.keywords(), call.at())));
            case "functools.cached_property" -> {
                Optional.ofNullable(call.arg(0).as(PyFunction.class)).ifPresent(method -> method.flavour = "property");
                yield call.arg(0);
            }
            case "dataclasses.dataclass", "pydantic.dataclasses.dataclass", "attr.define", "attrs.define" ->
                call.args().isEmpty() ? PyObject.builtin(call.at(), StandardLibraryModel::record) : record(call);
            case "dataclasses.field", "pydantic.Field" ->
                call.result(run.dict("field").putAll(call.named("default")));
            case "dataclasses.asdict" ->
                call.arg(0).raw() instanceof PyInstance instance
                        ? call.result(run.dict("").putAll(instance.attributes()))
                        : null;
            case "dataclasses.replace" ->
                call.arg(0).raw() instanceof PyInstance old
                        ? call.result(new PyInstance(
                                run,
                                old.type(),
                                run.dict(old.attributes().tag)
                                        .putAll(old.attributes())
                                        .putAll(call.keywords())))
                        : null;
            case "types.SimpleNamespace", "argparse.Namespace" ->
                call.result(run.dict("Namespace").putAll(call.keywords()));
            case "asyncio.run", "asyncio.create_task", "asyncio.ensure_future", "asyncio.wait_for", "uvloop.run" ->
                ObjectRef.resolve(call.arg(0));
            case "typing.cast" -> call.arg(1);
            case "tqdm.tqdm", "tqdm.auto.tqdm" -> call.args().isEmpty() ? null : call.arg(0);
            case "importlib.import_module" ->
                call.arg(0).raw() instanceof String module ? run.modules.load(module, call.at()) : null;
            case "json.loads" -> call.arg(0).raw() instanceof String text ? json(run, text, call) : null;
            case "absl.app.run" -> run.call(call.arg(0), CallArguments.of(call.at(), call.unknown()));
            default -> null;
        };
    }

    static Interpreter.Raised exit(CallArguments call) {
        TracedValue status = call.get(0, "status");
        return new Interpreter.Raised(call.at(), status != null && Boolean.TRUE.equals(status.truth()));
    }

    static TracedValue rounded(CallArguments call, DoubleUnaryOperator function, boolean whole) {
        Number number = Operators.number(call.arg(0));
        if (number == null) {
            return call.arg(0).whyUnsure().spread();
        }
        double result = function.applyAsDouble(number.doubleValue());
        return call.result(
                whole || (number instanceof Long && result == Math.abs(number.doubleValue()))
                        ? (Object) (long) result
                        : (Object) result);
    }

    private static TracedValue record(CallArguments call) {
        Optional.ofNullable(call.arg(0).as(PyClass.class)).ifPresent(type -> type.isRecord = true);
        return call.arg(0);
    }

    private static TracedValue copy(Interpreter run, TracedValue value, int levels) {
        if (levels > 0 && value.raw() instanceof PyDict dict) {
            PyDict copy = run.dict(dict.tag).putAll(dict);
            run.work(dict.entries.size(), value.at());
            copy.entries.replaceAll(
                    (key, entry) -> new PyDict.Entry(copy(run, entry.value(), levels - 1), entry.key()));
            return new TracedValue(copy, value.at());
        }
        if (levels > 0 && value.raw() instanceof PyInstance old) {
            return new TracedValue(
                    new PyInstance(run, old.type(), (PyDict)
                            copy(run, new TracedValue(old.attributes(), value.at()), levels)
                                    .raw()),
                    value.at());
        }
        return levels > 0 && value.raw() instanceof PyList seq && seq.items.size() <= PyList.LONGEST
                ? run.list(Lists.map(seq.items, item -> copy(run, item, levels - 1)), seq.open, value.at())
                : value;
    }

    private static TracedValue json(Interpreter run, String text, CallArguments call) {
        try {
            run.work(text.length(), call.at());
            return DocumentParser.parse(new SourceText("", text)).stream()
                    .findFirst()
                    .map(document -> ManifestValuePlace.data(
                            run, document, any -> call.at().fixed()))
                    .orElse(call.unknown());
        } catch (InputException broken) {
            return call.unknown();
        }
    }
}
