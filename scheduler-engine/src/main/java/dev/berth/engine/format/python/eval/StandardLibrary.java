package dev.berth.engine.format.python.eval;

import dev.berth.engine.format.tree.Documents;
import dev.berth.engine.source.InputException;
import dev.berth.engine.source.Lists;
import dev.berth.engine.source.SourceText;
import java.util.Optional;
import java.util.function.DoubleUnaryOperator;
import org.jspecify.annotations.Nullable;

/** The functions of Python's library that configuration passes through. */
final class StandardLibrary {
    private static final int MOST_COPIED_LEVELS = 8;

    private StandardLibrary() {}

    /** Null for a function that is not known here. */
    static @Nullable Val call(Run run, String name, Call call) {
        return switch (name) {
            case "os.getenv" -> Methods.call(run, call.result(run.environment), "get", call);
            case "sys.exit", "os._exit" -> throw exit(call);
            case "math.ceil" -> rounded(call, Math::ceil, true);
            case "math.floor" -> rounded(call, Math::floor, true);
            case "math.sqrt" -> rounded(call, Math::sqrt, false);
            case "copy.copy", "copy.deepcopy" -> copy(run, call.arg(0), name.contains("deep") ? MOST_COPIED_LEVELS : 1);
            case "functools.partial" ->
                call.result(new Partial(
                        run, call.arg(0), new Call(call.args().stream().skip(1).toList(), call.keywords(), call.at())));
            case "functools.cached_property" -> {
                Optional.ofNullable(call.arg(0).as(Func.class)).ifPresent(method -> method.flavour = "property");
                yield call.arg(0);
            }
            case "dataclasses.dataclass", "pydantic.dataclasses.dataclass", "attr.define", "attrs.define" ->
                call.args().isEmpty() ? Thing.builtin(call.at(), StandardLibrary::record) : record(call);
            case "dataclasses.field", "pydantic.Field" ->
                call.result(run.dict("field").putAll(call.named("default")));
            case "dataclasses.asdict" ->
                call.arg(0).raw() instanceof Instance instance
                        ? call.result(run.dict("").putAll(instance.attributes()))
                        : null;
            case "dataclasses.replace" ->
                call.arg(0).raw() instanceof Instance old
                        ? call.result(new Instance(
                                run,
                                old.type(),
                                run.dict(old.attributes().tag)
                                        .putAll(old.attributes())
                                        .putAll(call.keywords())))
                        : null;
            case "types.SimpleNamespace", "argparse.Namespace" ->
                call.result(run.dict("Namespace").putAll(call.keywords()));
            case "asyncio.run", "asyncio.create_task", "asyncio.ensure_future", "asyncio.wait_for", "uvloop.run" ->
                Promise.resolve(call.arg(0));
            case "typing.cast" -> call.arg(1);
            case "tqdm.tqdm", "tqdm.auto.tqdm" -> call.args().isEmpty() ? null : call.arg(0);
            case "importlib.import_module" ->
                call.arg(0).raw() instanceof String module ? run.modules.load(module, call.at()) : null;
            case "json.loads" -> call.arg(0).raw() instanceof String text ? json(run, text, call) : null;
            case "absl.app.run" -> run.call(call.arg(0), Call.of(call.at(), call.unknown()));
            default -> null;
        };
    }

    static Run.Raised exit(Call call) {
        Val status = call.get(0, "status");
        return new Run.Raised(call.at(), status != null && Boolean.TRUE.equals(status.truth()));
    }

    static Val rounded(Call call, DoubleUnaryOperator function, boolean whole) {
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

    private static Val record(Call call) {
        Optional.ofNullable(call.arg(0).as(Klass.class)).ifPresent(type -> type.isRecord = true);
        return call.arg(0);
    }

    private static Val copy(Run run, Val value, int levels) {
        if (levels > 0 && value.raw() instanceof Dict dict) {
            Dict copy = run.dict(dict.tag).putAll(dict);
            run.work(dict.entries.size(), value.at());
            copy.entries.replaceAll((key, entry) -> new Dict.Entry(copy(run, entry.value(), levels - 1), entry.key()));
            return new Val(copy, value.at());
        }
        if (levels > 0 && value.raw() instanceof Instance old) {
            return new Val(
                    new Instance(run, old.type(), (Dict) copy(run, new Val(old.attributes(), value.at()), levels)
                            .raw()),
                    value.at());
        }
        return levels > 0 && value.raw() instanceof Seq seq && seq.items.size() <= Seq.LONGEST
                ? run.list(Lists.map(seq.items, item -> copy(run, item, levels - 1)), seq.open, value.at())
                : value;
    }

    private static Val json(Run run, String text, Call call) {
        try {
            run.work(text.length(), call.at());
            return Documents.parse(new SourceText("", text)).stream()
                    .findFirst()
                    .map(document -> Given.data(run, document, any -> call.at().fixed()))
                    .orElse(call.unknown());
        } catch (InputException broken) {
            return call.unknown();
        }
    }
}
