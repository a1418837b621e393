package dev.berth.engine.format.python.eval;

import static dev.berth.engine.source.Words.quote;
import static java.util.Objects.requireNonNullElse;

import dev.berth.engine.source.Lists;
import java.util.AbstractList;
import java.util.Collections;
import java.util.HashSet;
import java.util.List;
import java.util.Objects;
import java.util.Set;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** Python's built-in functions. */
final class Builtins {
    private static final Set<String> NAMES = Set.of(
            ("int float str bool len range min max sum abs round list tuple set sorted reversed dict enumerate zip any all map"
                            + " isinstance getattr hasattr setattr vars print super exit quit property staticmethod classmethod")
                    .split(" "));

    /** A built-in function, which may stand for a type too. */
    record Named(Run run, String name, Scope scope) implements Thing {
        @Override
        public Val call(Call call) {
            return Builtins.call(run, name, call, scope);
        }
    }

    private Builtins() {}

    static @Nullable Val named(Run run, Node name, Scope scope) {
        return NAMES.contains(name.text()) ? new Val(new Named(run, name.text(), scope), name) : null;
    }

    private static Val call(Run run, String name, Call call, Scope scope) {
        return switch (name) {
            case "int", "float", "str", "bool" -> convert(name, call.arg(0), call.at());
            case "len" -> length(run, call);
            case "range" -> range(call);
            case "min", "max", "sum", "any", "all" -> fold(run, name, call);
            case "abs", "round" ->
                call.args().size() == 1
                        ? StandardLibrary.rounded(
                                call, name.equals("abs") ? Math::abs : Math::rint, name.equals("round"))
                        : call.unknown();
            case "list", "tuple", "set", "sorted", "reversed", "enumerate", "zip", "map" -> sequence(run, name, call);
            case "dict" -> {
                Dict dict = run.dict("");
                Methods.call(run, call.result(dict), "update", call);
                dict.written = call.keywords().written;
                yield call.result(dict);
            }
            case "isinstance" -> isInstance(call);
            case "getattr", "hasattr", "setattr" ->
                call.arg(1).raw() instanceof String attribute
                        ? reflect(run, name, attribute, call)
                        : unnamed(name, call);
            case "vars" -> {
                Dict attributes = call.arg(0).raw() instanceof HasAttributes object
                        ? object.attributes()
                        : call.arg(0).as(Dict.class);
                yield attributes == null
                        ? call.unknown()
                        : call.result(run.dict("").putAll(attributes));
            }
            case "super" -> parent(call, scope);
            case "exit", "quit" -> throw StandardLibrary.exit(call);
            case "property", "staticmethod", "classmethod" -> {
                if (call.arg(0).raw() instanceof Func method) {
                    method.flavour = name;
                }
                yield call.arg(0);
            }
            default -> Val.none(call.at());
        };
    }

    /** A value that was text keeps its place, so that a fix changes the text. */
    static Val convert(String type, Val value, Place at) {
        if (value.raw() instanceof Unknown open) {
            return open.among(open.maybe().stream()
                    .map(each -> convert(type, each, at))
                    .filter(each -> each.doubt() == null)
                    .toList());
        }
        if (value.isNone() && value.at() instanceof Node source && (type.equals("int") || type.equals("float"))) {
            return Val.unknown(quote(source.text()) + ", which is not set", source);
        }
        Number number = Operators.number(value);
        try {
            Object result = switch (type) {
                case "bool" -> value.truth();
                case "str" -> Literals.str(value);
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
            return result == null ? value.whyUnsure().spread() : new Val(result, type.equals("bool") ? at : value.at());
        } catch (NumberFormatException noNumber) {
            return Val.unknown(quote(value.raw().toString()) + ", which is no " + type, value.at());
        }
    }

    private static Val length(Run run, Call call) {
        Seq items = Loops.items(run, call.arg(0));
        return call.arg(0).raw() instanceof String text
                ? call.result((long) text.length())
                : items.open != null ? items.open.spread() : call.result((long) items.items.size());
    }

    private static Val range(Call call) {
        for (Val bound : call.args()) {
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
            return Val.unknown("a range that is too long to follow", call.at());
        }
        Place at = call.at().fixed();
        Seq range = new Seq(
                new AbstractList<>() {
                    @Override
                    public Val get(int index) {
                        return new Val(from + index * step, at);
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

    private static Val fold(Run run, String name, Call call) {
        Seq seq =
                call.args().size() > 1 && !name.equals("sum") ? new Seq(call.args(), 0) : Loops.items(run, call.arg(0));
        if (seq.open != null
                || seq.items.size() > Seq.LONGEST
                || !call.keywords().entries.isEmpty()
                || (seq.items.isEmpty() && name.startsWith("m"))) {
            return seq.open != null ? seq.open.spread() : call.unknown();
        }
        run.work(seq.items.size(), call.at());
        Val result = name.startsWith("m")
                ? seq.items.get(0)
                : name.equals("sum")
                        ? requireNonNullElse(call.get(1, "start"), call.result(0L))
                        : call.result(name.equals("all"));
        for (Val item : seq.items) {
            Val test = name.startsWith("m")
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

    private static Val sequence(Run run, String name, Call call) {
        List<Seq> sources = call.args().stream()
                .skip(name.equals("map") ? 1 : 0)
                .limit(name.equals("zip") ? Long.MAX_VALUE : 1)
                .map(each -> Loops.items(run, each))
                .toList();
        Unknown open = sources.stream()
                .map(each -> each.open)
                .filter(Objects::nonNull)
                .findFirst()
                .orElse(null);
        int length = sources.stream().mapToInt(each -> each.items.size()).min().orElse(0);
        if (length > Seq.LONGEST) {
            return Val.unknown(Seq.TOO_LONG, call.at());
        }
        if (name.equals("map")) {
            Val mapped = run.list(List.of(), null, call.at());
            Loops.over(
                    run,
                    call.arg(1),
                    call.at(),
                    item -> {
                        Methods.call(
                                run,
                                mapped,
                                "append",
                                Call.of(call.at(), run.call(call.arg(0), Call.of(call.at(), item))));
                        return Flow.NEXT;
                    },
                    why -> Methods.forget(mapped, why));
            return mapped;
        }
        Place at = call.at().fixed();
        long first = requireNonNullElse(call.get(1, "start"), call.result(0L)).raw() instanceof Long start ? start : 0;
        List<Val> items = IntStream.range(0, length)
                .mapToObj(index -> switch (name) {
                    case "enumerate" ->
                        Val.list(
                                List.of(
                                        new Val(first + index, at),
                                        sources.get(0).items.get(index)),
                                at);
                    case "zip" -> Val.list(Lists.map(sources, each -> each.items.get(index)), at);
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
                            : Val.anyOf(items, call.unknown().whyUnsure()));
        }
        return run.list(items, open, call.at());
    }

    private static Val isInstance(Call call) {
        Object raw = call.arg(0).raw();
        List<Val> types = call.arg(1).raw() instanceof Seq several ? several.items : List.of(call.arg(1));
        Set<String> own = raw instanceof Boolean
                ? Set.of("bool", "int")
                : raw instanceof Long
                        ? Set.of("int")
                        : raw instanceof Double
                                ? Set.of("float")
                                : raw instanceof String
                                        ? Set.of("str")
                                        : raw instanceof Seq
                                                ? Set.of("list", "tuple")
                                                : raw instanceof Dict dict && dict.tag.isEmpty()
                                                        ? Set.of("dict")
                                                        : Set.of();
        boolean is = types.stream()
                .anyMatch(type -> type.raw() instanceof Named named
                        ? own.contains(named.name)
                        : raw instanceof Instance instance
                                && type.raw() instanceof Klass wanted
                                && instance.type().lineage().contains(wanted));
        return call.arg(0).doubt() != null
                ? call.arg(0).whyUnsure().spread()
                : is || types.stream().allMatch(type -> type.doubt() == null) ? call.result(is) : call.unknown();
    }

    private static Val unnamed(String name, Call call) {
        if (name.equals("setattr")) {
            Methods.forget(
                    call.arg(0).raw() instanceof HasAttributes object ? call.result(object.attributes()) : call.arg(0),
                    call.arg(1).whyUnsure());
        }
        return call.arg(1).whyUnsure().spread();
    }

    private static Val reflect(Run run, String name, String attribute, Call call) {
        if (name.equals("setattr")) {
            run.statements.setAttribute(
                    call.arg(0), attribute, call.arg(2), call.at().fixed());
            return Val.none(call.at());
        }
        Object owner = call.arg(0).raw();
        boolean lacks = owner instanceof Dict object
                ? object.open == null && object.get(attribute) == null
                : owner instanceof Instance instance
                        && instance.attributes().get(attribute) == null
                        && Klass.member(instance.type().lineage(), attribute) == null
                        && instance.type().libraryBases().findAny().isEmpty();
        Val found = lacks ? call.arg(2) : run.attribute(call.arg(0), attribute, call.at());
        return name.equals("getattr") ? found : lacks || found.doubt() == null ? call.result(!lacks) : call.unknown();
    }

    private static Val parent(Call call, Scope scope) {
        Func method = scope.function;
        Val self = method == null || method.parameters().isEmpty()
                ? null
                : scope.variables.get(method.parameters().get(0).name());
        if (method == null || method.owner == null || self == null || !(self.raw() instanceof Instance instance)) {
            return call.unknown();
        }
        List<Klass> lineage = instance.type().lineage();
        List<Klass> above = lineage.subList(lineage.indexOf(method.owner) + 1, lineage.size());
        return call.result(new Thing() {
            @Override
            public Val attribute(String name, Node at) {
                return instance.inherited(above, name, at);
            }
        });
    }
}
