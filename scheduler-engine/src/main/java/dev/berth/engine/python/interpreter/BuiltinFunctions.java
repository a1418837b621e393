package dev.berth.engine.python.interpreter;

import static dev.berth.engine.wording.Words.quote;
import static java.util.Objects.requireNonNullElse;

import dev.berth.engine.collect.Lists;
import java.util.AbstractList;
import java.util.Collections;
import java.util.HashSet;
import java.util.List;
import java.util.Objects;
import java.util.Set;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** Python's built-in functions. */
final class BuiltinFunctions {
    private static final Set<String> NAMES = Set.of(
            ("int float str bool len range min max sum abs round list tuple set sorted reversed dict enumerate zip any all map"
                            + " isinstance getattr hasattr setattr vars print super exit quit property staticmethod classmethod")
                    .split(" "));

    /** A built-in function, which may stand for a type too. */
    record Named(Interpreter run, String name, VariableScope scope) implements PyObject {
        @Override
        public TracedValue call(CallArguments call) {
            return BuiltinFunctions.call(run, name, call, scope);
        }
    }

    private BuiltinFunctions() {}

    static @Nullable TracedValue named(Interpreter run, SyntaxNode name, VariableScope scope) {
        return NAMES.contains(name.text()) ? new TracedValue(new Named(run, name.text(), scope), name) : null;
    }

    private static TracedValue call(Interpreter run, String name, CallArguments call, VariableScope scope) {
        return switch (name) {
            case "int", "float", "str", "bool" -> convert(name, call.arg(0), call.at());
            case "len" -> length(run, call);
            case "range" -> range(call);
            case "min", "max", "sum", "any", "all" -> fold(run, name, call);
            case "abs", "round" ->
                call.args().size() == 1
                        ? StandardLibraryModel.rounded(
                                call, name.equals("abs") ? Math::abs : Math::rint, name.equals("round"))
                        : call.unknown();
            case "list", "tuple", "set", "sorted", "reversed", "enumerate", "zip", "map" -> sequence(run, name, call);
            case "dict" -> {
                PyDict dict = run.dict("");
                BuiltinMethods.call(run, call.result(dict), "update", call);
                dict.written = call.keywords().written;
                yield call.result(dict);
            }
            case "isinstance" -> isInstance(call);
            case "getattr", "hasattr", "setattr" ->
                call.arg(1).raw() instanceof String attribute
                        ? reflect(run, name, attribute, call)
                        : unnamed(name, call);
            case "vars" -> {
                PyDict attributes = call.arg(0).raw() instanceof HasAttributes object
                        ? object.attributes()
                        : call.arg(0).as(PyDict.class);
                yield attributes == null
                        ? call.unknown()
                        : call.result(run.dict("").putAll(attributes));
            }
            case "super" -> parent(call, scope);
            case "exit", "quit" -> throw StandardLibraryModel.exit(call);
            case "property", "staticmethod", "classmethod" -> {
                if (call.arg(0).raw() instanceof PyFunction method) {
                    method.flavour = name;
                }
                yield call.arg(0);
            }
            default -> TracedValue.none(call.at());
        };
    }

    /** A value that was text keeps its place, so that a fix changes the text. */
    static TracedValue convert(String type, TracedValue value, ValuePlace at) {
        if (value.raw() instanceof PyUnknown open) {
            return open.among(open.maybe().stream()
                    .map(each -> convert(type, each, at))
                    .filter(each -> each.doubt() == null)
                    .toList());
        }
        if (value.isNone() && value.at() instanceof SyntaxNode source && (type.equals("int") || type.equals("float"))) {
            return TracedValue.unknown(quote(source.text()) + ", which is not set", source);
        }
        Number number = Operators.number(value);
        try {
            Object result = switch (type) {
                case "bool" -> value.truth();
                case "str" -> LiteralParser.str(value);
                case "int" ->
                    number != null
                            ? (Object) number.longValue()
                            : value.raw() instanceof String text
                                    ? Long.valueOf(text.strip().replace("_", ""))
                                    : null;
                default ->
                    number != null
                            ? (Object) number.doubleValue()
                            : value.raw() instanceof String text ? Double.valueOf(text) : null;
            };
            return result == null
                    ? value.whyUnsure().spread()
                    : new TracedValue(result, type.equals("bool") ? at : value.at());
        } catch (NumberFormatException noNumber) {
            return TracedValue.unknown(quote(value.raw().toString()) + ", which is no " + type, value.at());
        }
    }

    private static TracedValue length(Interpreter run, CallArguments call) {
        PyList items = LoopExecutor.items(run, call.arg(0));
        return call.arg(0).raw() instanceof String text
                ? call.result((long) text.length())
                : items.open != null ? items.open.spread() : call.result((long) items.items.size());
    }

    private static TracedValue range(CallArguments call) {
        for (TracedValue bound : call.args()) {
            if (!(bound.raw() instanceof Long)) {
                return bound.whyUnsure().spread();
            }
        }
        long[] bounds =
                call.args().stream().mapToLong(bound -> (Long) bound.raw()).toArray();
        long from = bounds.length > 1 ? bounds[0] : 0;
        long step = bounds.length > 2 ? bounds[2] : 1;
        double length = bounds.length == 0
                ? Double.NaN
                : Math.max(0, Math.ceil(((double) bounds[Math.min(1, bounds.length - 1)] - from) / step));
        if (!(length <= Integer.MAX_VALUE)) {
            return TracedValue.unknown("a range that is too long to follow", call.at());
        }
        ValuePlace at = call.at().fixed();
        PyList range = new PyList(
                new AbstractList<>() {
                    @Override
                    public TracedValue get(int index) {
                        return new TracedValue(from + index * step, at);
                    }

                    @Override
                    public int size() {
                        return (int) length;
                    }
                },
                0);
        range.length = bounds.length == 1 ? call.arg(0) : null;
        return call.result(range);
    }

    private static TracedValue fold(Interpreter run, String name, CallArguments call) {
        PyList seq = call.args().size() > 1 && !name.equals("sum")
                ? new PyList(call.args(), 0)
                : LoopExecutor.items(run, call.arg(0));
        if (seq.open != null
                || seq.items.size() > PyList.LONGEST
                || !call.keywords().entries.isEmpty()
                || (seq.items.isEmpty() && name.startsWith("m"))) {
            return seq.open != null ? seq.open.spread() : call.unknown();
        }
        run.work(seq.items.size(), call.at());
        TracedValue result = name.startsWith("m")
                ? seq.items.get(0)
                : name.equals("sum")
                        ? requireNonNullElse(call.get(1, "start"), call.result(0L))
                        : call.result(name.equals("all"));
        for (TracedValue item : seq.items) {
            TracedValue test = name.startsWith("m")
                    ? Operators.compare(run, name.equals("min") ? "<" : ">", item, result, call.at())
                    : item;
            Boolean truth = test.truth();
            if (name.equals("sum")) {
                result = Operators.apply(run, "+", result, item, call.at());
            } else if (truth == null) {
                return test.whyUnsure().spread();
            } else if (truth != name.equals("all")) {
                result = name.startsWith("m") ? item : call.result(truth);
            }
        }
        return result;
    }

    private static TracedValue sequence(Interpreter run, String name, CallArguments call) {
        List<PyList> sources = call.args().stream()
                .skip(name.equals("map") ? 1 : 0)
                .limit(name.equals("zip") ? Long.MAX_VALUE : 1)
                .map(each -> LoopExecutor.items(run, each))
                .toList();
        PyUnknown open = sources.stream()
                .map(each -> each.open)
                .filter(Objects::nonNull)
                .findFirst()
                .orElse(null);
        int length = sources.stream().mapToInt(each -> each.items.size()).min().orElse(0);
        if (length > PyList.LONGEST) {
            return TracedValue.unknown(PyList.TOO_LONG, call.at());
        }
        if (name.equals("map")) {
            TracedValue mapped = run.list(List.of(), null, call.at());
            LoopExecutor.over(
                    run,
                    call.arg(1),
                    call.at(),
                    item -> {
                        BuiltinMethods.call(
                                run,
                                mapped,
                                "append",
                                CallArguments.of(call.at(), run.call(call.arg(0), CallArguments.of(call.at(), item))));
                        return ControlFlow.NEXT;
                    },
                    why -> BuiltinMethods.forget(mapped, why));
            return mapped;
        }
        ValuePlace at = call.at().fixed();
        long first = requireNonNullElse(call.get(1, "start"), call.result(0L)).raw() instanceof Long start ? start : 0;
        List<TracedValue> items = IntStream.range(0, length)
                .mapToObj(index -> switch (name) {
                    case "enumerate" ->
                        TracedValue.list(
                                List.of(
                                        new TracedValue(first + index, at),
                                        sources.get(0).items.get(index)),
                                at);
                    case "zip" -> TracedValue.list(Lists.map(sources, each -> each.items.get(index)), at);
                    default -> sources.get(0).items.get(name.equals("reversed") ? length - 1 - index : index);
                })
                .toList();
        if (name.equals("set")) {
            Set<Object> seen = new HashSet<>();
            items = items.stream().filter(each -> seen.add(each.raw())).toList();
        } else if (name.equals("sorted")) {
            // The length holds, and the order is not worked out.
            items = Collections.nCopies(
                    length,
                    length == 0
                            ? call.unknown()
                            : TracedValue.anyOf(items, call.unknown().whyUnsure()));
        }
        return run.list(items, open, call.at());
    }

    private static TracedValue isInstance(CallArguments call) {
        Object raw = call.arg(0).raw();
        List<TracedValue> types = call.arg(1).raw() instanceof PyList several ? several.items : List.of(call.arg(1));
        Set<String> own = raw instanceof Boolean
                ? Set.of("bool", "int")
                : raw instanceof Long
                        ? Set.of("int")
                        : raw instanceof Double
                                ? Set.of("float")
                                : raw instanceof String
                                        ? Set.of("str")
                                        : raw instanceof PyList
                                                ? Set.of("list", "tuple")
                                                : raw instanceof PyDict dict && dict.tag.isEmpty()
                                                        ? Set.of("dict")
                                                        : Set.of();
        boolean is = types.stream()
                .anyMatch(type -> type.raw() instanceof Named named
                        ? own.contains(named.name)
                        : raw instanceof PyInstance instance
                                && type.raw() instanceof PyClass wanted
                                && instance.type().lineage().contains(wanted));
        return call.arg(0).doubt() != null
                ? call.arg(0).whyUnsure().spread()
                : is || types.stream().allMatch(type -> type.doubt() == null) ? call.result(is) : call.unknown();
    }

    private static TracedValue unnamed(String name, CallArguments call) {
        if (name.equals("setattr")) {
            BuiltinMethods.forget(
                    call.arg(0).raw() instanceof HasAttributes object ? call.result(object.attributes()) : call.arg(0),
                    call.arg(1).whyUnsure());
        }
        return call.arg(1).whyUnsure().spread();
    }

    private static TracedValue reflect(Interpreter run, String name, String attribute, CallArguments call) {
        if (name.equals("setattr")) {
            run.statements.setAttribute(
                    call.arg(0), attribute, call.arg(2), call.at().fixed());
            return TracedValue.none(call.at());
        }
        Object owner = call.arg(0).raw();
        boolean lacks = owner instanceof PyDict object
                ? object.open == null && object.get(attribute) == null
                : owner instanceof PyInstance instance
                        && instance.attributes().get(attribute) == null
                        && PyClass.member(instance.type().lineage(), attribute) == null
                        && instance.type().libraryBases().findAny().isEmpty();
        TracedValue found = lacks ? call.arg(2) : run.attribute(call.arg(0), attribute, call.at());
        return name.equals("getattr") ? found : lacks || found.doubt() == null ? call.result(!lacks) : call.unknown();
    }

    private static TracedValue parent(CallArguments call, VariableScope scope) {
        PyFunction method = scope.function;
        TracedValue self = method == null || method.parameters().isEmpty()
                ? null
                : scope.variables.get(method.parameters().get(0).name());
        if (method == null || method.owner == null || self == null || !(self.raw() instanceof PyInstance instance)) {
            return call.unknown();
        }
        List<PyClass> lineage = instance.type().lineage();
        List<PyClass> above = lineage.subList(lineage.indexOf(method.owner) + 1, lineage.size());
        return call.result(new PyObject() {
            @Override
            public TracedValue attribute(String name, SyntaxNode at) {
                return instance.inherited(above, name, at);
            }
        });
    }
}
