package dev.berth.engine.python.interpreter;

import static dev.berth.engine.wording.Words.quote;
import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;
import static java.util.stream.Collectors.joining;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.regex.Pattern;

/** The methods of dicts, lists and strings. */
final class BuiltinMethods {
    private BuiltinMethods() {}

    /** Notes that a dict or a list may have changed in any way. */
    static void forget(TracedValue container, PyUnknown why) {
        if (container.raw() instanceof PyList seq) {
            seq.open = why;
        } else if (container.raw() instanceof PyDict dict) {
            dict.open = why;
            dict.entries.replaceAll(
                    (key, entry) -> new PyDict.Entry(entry.value().or(why), entry.key()));
        }
    }

    static void store(Interpreter run, TracedValue owner, TracedValue key, TracedValue value, ValuePlace at) {
        if (owner.raw() instanceof PyDict dict) {
            if (key.doubt() == null) {
                run.set(dict, key.raw(), new PyDict.Entry(value, at));
            } else {
                dict.open = key.doubt();
            }
        } else if (owner.raw() instanceof PyList seq
                && key.raw() instanceof Long index
                && index >= 0
                && index < run.changing(seq).size()) {
            seq.items.set(index.intValue(), value);
        } else {
            forget(owner, key.whyUnsure());
        }
    }

    static void update(Interpreter run, PyDict dict, TracedValue other) {
        if (other.raw() instanceof PyDict more) {
            run.work(more.entries.size(), other.at());
            new LinkedHashMap<>(more.entries).forEach((key, entry) -> run.set(dict, key, entry));
            if (more.open != null) {
                // What else it holds may replace any entry that was here before.
                dict.entries.replaceAll((key, entry) -> more.entries.containsKey(key)
                        ? entry
                        : new PyDict.Entry(
                                TracedValue.anyOf(
                                        List.of(
                                                entry.value(),
                                                requireNonNull(more.open).spread()),
                                        requireNonNull(more.open)),
                                entry.key()));
                dict.open = more.open;
            }
        } else if (other.raw() instanceof PyList pairs && pairs.open == null && pairs.items.size() < PyList.LONGEST) {
            pairs.items.forEach(pair -> store(
                    run,
                    new TracedValue(dict, other.at()),
                    item(pair, new TracedValue(0L, pair.at()), pair.at()),
                    item(pair, new TracedValue(1L, pair.at()), pair.at()),
                    pair.at().fixed()));
        } else {
            forget(new TracedValue(dict, other.at()), other.whyUnsure());
        }
    }

    static TracedValue item(TracedValue owner, TracedValue key, ValuePlace at) {
        if (owner.raw() instanceof PyDict dict && key.doubt() == null) {
            TracedValue found = dict.get(key.raw());
            return found != null
                    ? found
                    : dict.open != null
                            ? dict.open.spread()
                            : TracedValue.unknown(quote(key.raw().toString()) + ", which is not set", at);
        }
        if (owner.raw() instanceof PyList seq && !seq.items.isEmpty()) {
            if (seq.open == null
                    && key.raw() instanceof Long index
                    && index >= -seq.items.size()
                    && index < seq.items.size()) {
                return seq.items.get(Math.floorMod(index, seq.items.size()));
            }
            PyUnknown why = seq.open != null ? seq.open : key.doubt();
            return why == null
                    ? TracedValue.unknown("an item that is not there", at)
                    : why.among(List.of(seq.items.get(0)));
        }
        return owner.doubt() != null
                ? owner.whyUnsure().spread()
                : key.doubt() != null ? key.whyUnsure().spread() : TracedValue.unknown("an item that is not there", at);
    }

    static TracedValue slice(Interpreter run, TracedValue owner, TracedValue from, TracedValue to, ValuePlace at) {
        if (!(from.raw() instanceof Long first) || !(to.raw() instanceof Long last)) {
            return (from.raw() instanceof Long ? to : from).whyUnsure().spread();
        }
        int size = owner.raw() instanceof String text
                ? text.length()
                : LoopExecutor.items(run, owner).items.size();
        int start = (int) Math.max(0, Math.min(size, first < 0 ? first + size : first));
        int end = (int) Math.max(start, Math.min(size, last < 0 ? last + size : last));
        PyList seq = LoopExecutor.items(run, owner);
        return owner.raw() instanceof String text
                ? new TracedValue(text.substring(start, end), at)
                : run.list(seq.items.subList(start, end), seq.open, at);
    }

    static TracedValue call(Interpreter run, TracedValue owner, String name, CallArguments call) {
        return owner.raw() instanceof PyDict dict
                ? ofDict(run, dict, name, call)
                : owner.raw() instanceof PyList seq
                        ? ofList(run, seq, name, call)
                        : owner.raw() instanceof String text
                                ? ofString(run, text, owner.at(), name, call)
                                : call.unknown();
    }

    private static TracedValue ofDict(Interpreter run, PyDict dict, String name, CallArguments call) {
        TracedValue self = call.result(dict);
        switch (name) {
            case "get", "pop", "setdefault" -> {
                TracedValue key = call.arg(0);
                TracedValue fallback = requireNonNullElse(call.get(1, "default"), TracedValue.none(call.at()));
                TracedValue found = key.doubt() != null ? key.whyUnsure().spread() : dict.get(key.raw());
                TracedValue value = found != null ? found : fallback.or(dict.open);
                if (name.equals("setdefault")) {
                    store(run, self, key, value, call.at().fixed());
                } else if (name.equals("pop")) {
                    run.set(dict, key.raw(), null);
                }
                return value;
            }
            case "update" -> {
                call.args().forEach(other -> update(run, dict, other));
                update(run, dict, call.result(call.keywords()));
            }
            case "copy" -> {
                run.work(dict.entries.size(), call.at());
                return call.result(run.dict("").putAll(dict));
            }
            case "keys", "values", "items" -> {
                List<TracedValue> items = new ArrayList<>();
                dict.entries.forEach((key, entry) -> {
                    TracedValue own = new TracedValue(key, entry.key().fixed());
                    items.add(
                            name.equals("keys")
                                    ? own
                                    : name.equals("values")
                                            ? entry.value()
                                            : TracedValue.list(List.of(own, entry.value()), own.at()));
                });
                return run.list(items, dict.open, call.at());
            }
            default -> {
                forget(self, call.unknown().whyUnsure());
                return call.unknown();
            }
        }
        return TracedValue.none(call.at());
    }

    private static TracedValue ofList(Interpreter run, PyList seq, String name, CallArguments call) {
        switch (name) {
            case "append", "extend" -> {
                PyList more = name.equals("append")
                        ? new PyList(List.of(call.arg(0)), 0)
                        : LoopExecutor.items(run, call.arg(0));
                boolean fits = seq.items.size() + (long) more.items.size() <= PyList.LONGEST;
                run.work(fits ? more.items.size() : 1, call.at());
                run.changing(seq).addAll(fits ? more.items : List.of());
                seq.open = !fits ? new PyUnknown(PyList.TOO_LONG, call.at()) : more.open != null ? more.open : seq.open;
                return TracedValue.none(call.at());
            }
            case "pop" -> {
                TracedValue index = requireNonNullElse(call.get(0, "index"), call.result(-1L));
                TracedValue item = item(call.result(seq), index, call.at());
                List<TracedValue> items = run.changing(seq);
                if (seq.open == null && index.raw() instanceof Long at && !items.isEmpty()) {
                    items.remove(Math.floorMod(at, items.size()));
                }
                return item;
            }
            case "copy" -> {
                return run.list(seq.items, seq.open, call.at());
            }
            default -> {
                seq.open = name.equals("index") || name.equals("count")
                        ? seq.open
                        : call.unknown().whyUnsure();
                return call.unknown();
            }
        }
    }

    private static TracedValue ofString(Interpreter run, String text, ValuePlace at, String name, CallArguments call) {
        String first = call.args().isEmpty() ? null : call.arg(0).as(String.class);
        run.work(text.length() / 100, call.at());
        if (call.args().isEmpty()) {
            return switch (name) {
                case "lower", "upper", "strip" -> {
                    String changed = name.equals("strip")
                            ? text.strip()
                            : name.equals("lower") ? text.toLowerCase(Locale.ROOT) : text.toUpperCase(Locale.ROOT);
                    yield new TracedValue(changed, changed.equals(text) ? at : call.at());
                }
                case "isdigit" -> call.result(text.matches("\\d+"));
                case "split" -> split(run, text.strip(), "\\s+", call);
                default -> call.unknown();
            };
        }
        if (name.equals("join")
                && call.arg(0).raw() instanceof PyList parts
                && parts.open == null
                && parts.items.size() < 1000
                && parts.items.stream().allMatch(each -> each.raw() instanceof String)) {
            return LiteralParser.checked(
                    parts.items.stream().map(each -> (String) each.raw()).collect(joining(text)), call.at());
        }
        if (name.equals("format")
                && call.args().size() == 1
                && text.length() < 1000
                && LiteralParser.str(call.arg(0)) != null
                && text.replace("{}", "").indexOf('{') < 0) {
            return LiteralParser.checked(text.replace("{}", requireNonNull(LiteralParser.str(call.arg(0)))), call.at());
        }
        return first == null
                ? call.unknown()
                : switch (name + call.args().size()) {
                    case "startswith1" -> call.result(text.startsWith(first));
                    case "endswith1" -> call.result(text.endsWith(first));
                    case "split1" -> split(run, text, Pattern.quote(first), call);
                    case "replace2" ->
                        call.arg(1).raw() instanceof String other && (long) other.length() * text.length() < 1_000_000
                                ? LiteralParser.checked(text.replace(first, other), call.at())
                                : call.unknown();
                    default -> call.unknown();
                };
    }

    private static TracedValue split(Interpreter run, String text, String separator, CallArguments call) {
        return run.list(
                Arrays.stream(text.split(separator, -1))
                        .map(part -> new TracedValue(part, call.at().fixed()))
                        .toList(),
                null,
                call.at());
    }
}
