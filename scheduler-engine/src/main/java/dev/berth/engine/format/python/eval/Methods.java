package dev.berth.engine.format.python.eval;

import static dev.berth.engine.source.Words.quote;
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
final class Methods {
    private Methods() {}

    /** Notes that a dict or a list may have changed in any way. */
    static void forget(Val container, Unknown why) {
        if (container.raw() instanceof Seq seq) {
            seq.open = why;
        } else if (container.raw() instanceof Dict dict) {
            dict.open = why;
            dict.entries.replaceAll((key, entry) -> new Dict.Entry(entry.value().or(why), entry.key()));
        }
    }

    static void store(Run run, Val owner, Val key, Val value, Place at) {
        if (owner.raw() instanceof Dict dict) {
            if (key.doubt() == null) {
                run.set(dict, key.raw(), new Dict.Entry(value, at));
            } else {
                dict.open = key.doubt();
            }
        } else if (owner.raw() instanceof Seq seq
                && key.raw() instanceof Long index
                && index >= 0
                && index < run.changing(seq).size()) {
            seq.items.set(index.intValue(), value);
        } else {
            forget(owner, key.whyUnsure());
        }
    }

    static void update(Run run, Dict dict, Val other) {
        if (other.raw() instanceof Dict more) {
            run.work(more.entries.size(), other.at());
            new LinkedHashMap<>(more.entries).forEach((key, entry) -> run.set(dict, key, entry));
            if (more.open != null) {
                // What else it holds may replace any entry that was here before.
                dict.entries.replaceAll((key, entry) -> more.entries.containsKey(key)
                        ? entry
                        : new Dict.Entry(
                                Val.anyOf(
                                        List.of(
                                                entry.value(),
                                                requireNonNull(more.open).spread()),
                                        requireNonNull(more.open)),
                                entry.key()));
                dict.open = more.open;
            }
        } else if (other.raw() instanceof Seq pairs && pairs.open == null && pairs.items.size() < Seq.LONGEST) {
            pairs.items.forEach(pair -> store(
                    run,
                    new Val(dict, other.at()),
                    item(pair, new Val(0L, pair.at()), pair.at()),
                    item(pair, new Val(1L, pair.at()), pair.at()),
                    pair.at().fixed()));
        } else {
            forget(new Val(dict, other.at()), other.whyUnsure());
        }
    }

    static Val item(Val owner, Val key, Place at) {
        if (owner.raw() instanceof Dict dict && key.doubt() == null) {
            Val found = dict.get(key.raw());
            return found != null
                    ? found
                    : dict.open != null
                            ? dict.open.spread()
                            : Val.unknown(quote(key.raw().toString()) + ", which is not set", at);
        }
        if (owner.raw() instanceof Seq seq && !seq.items.isEmpty()) {
            if (seq.open == null
                    && key.raw() instanceof Long index
                    && index >= -seq.items.size()
                    && index < seq.items.size()) {
                return seq.items.get(Math.floorMod(index, seq.items.size()));
            }
            Unknown why = seq.open != null ? seq.open : key.doubt();
            return why == null ? Val.unknown("an item that is not there", at) : why.among(List.of(seq.items.get(0)));
        }
        return owner.doubt() != null
                ? owner.whyUnsure().spread()
                : key.doubt() != null ? key.whyUnsure().spread() : Val.unknown("an item that is not there", at);
    }

    static Val slice(Run run, Val owner, Val from, Val to, Place at) {
        if (!(from.raw() instanceof Long first) || !(to.raw() instanceof Long last)) {
            return (from.raw() instanceof Long ? to : from).whyUnsure().spread();
        }
        int size = owner.raw() instanceof String text
                ? text.length()
                : Loops.items(run, owner).items.size();
        int start = (int) Math.max(0, Math.min(size, first < 0 ? first + size : first));
        int end = (int) Math.max(start, Math.min(size, last < 0 ? last + size : last));
        Seq seq = Loops.items(run, owner);
        return owner.raw() instanceof String text
                ? new Val(text.substring(start, end), at)
                : run.list(seq.items.subList(start, end), seq.open, at);
    }

    static Val call(Run run, Val owner, String name, Call call) {
        return owner.raw() instanceof Dict dict
                ? ofDict(run, dict, name, call)
                : owner.raw() instanceof Seq seq
                        ? ofList(run, seq, name, call)
                        : owner.raw() instanceof String text
                                ? ofString(run, text, owner.at(), name, call)
                                : call.unknown();
    }

    private static Val ofDict(Run run, Dict dict, String name, Call call) {
        Val self = call.result(dict);
        switch (name) {
            case "get", "pop", "setdefault" -> {
                Val key = call.arg(0);
                Val fallback = requireNonNullElse(call.get(1, "default"), Val.none(call.at()));
                Val found = key.doubt() != null ? key.whyUnsure().spread() : dict.get(key.raw());
                Val value = found != null ? found : fallback.or(dict.open);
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
                List<Val> items = new ArrayList<>();
                dict.entries.forEach((key, entry) -> {
                    Val own = new Val(key, entry.key().fixed());
                    items.add(
                            name.equals("keys")
                                    ? own
                                    : name.equals("values")
                                            ? entry.value()
                                            : Val.list(List.of(own, entry.value()), own.at()));
                });
                return run.list(items, dict.open, call.at());
            }
            default -> {
                forget(self, call.unknown().whyUnsure());
                return call.unknown();
            }
        }
        return Val.none(call.at());
    }

    private static Val ofList(Run run, Seq seq, String name, Call call) {
        switch (name) {
            case "append", "extend" -> {
                Seq more = name.equals("append") ? new Seq(List.of(call.arg(0)), 0) : Loops.items(run, call.arg(0));
                boolean fits = seq.items.size() + (long) more.items.size() <= Seq.LONGEST;
                run.work(fits ? more.items.size() : 1, call.at());
                run.changing(seq).addAll(fits ? more.items : List.of());
                seq.open = !fits ? new Unknown(Seq.TOO_LONG, call.at()) : more.open != null ? more.open : seq.open;
                return Val.none(call.at());
            }
            case "pop" -> {
                Val index = requireNonNullElse(call.get(0, "index"), call.result(-1L));
                Val item = item(call.result(seq), index, call.at());
                List<Val> items = run.changing(seq);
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

    private static Val ofString(Run run, String text, Place at, String name, Call call) {
        String first = call.args().isEmpty() ? null : call.arg(0).as(String.class);
        run.work(text.length() / 100, call.at());
        if (call.args().isEmpty()) {
            return switch (name) {
                case "lower", "upper", "strip" -> {
                    String changed = name.equals("strip")
                            ? text.strip()
                            : name.equals("lower") ? text.toLowerCase(Locale.ROOT) : text.toUpperCase(Locale.ROOT);
                    yield new Val(changed, changed.equals(text) ? at : call.at());
                }
                case "isdigit" -> call.result(text.matches("\\d+"));
                case "split" -> split(run, text.strip(), "\\s+", call);
                default -> call.unknown();
            };
        }
        if (name.equals("join")
                && call.arg(0).raw() instanceof Seq parts
                && parts.open == null
                && parts.items.size() < 1000
                && parts.items.stream().allMatch(each -> each.raw() instanceof String)) {
            return Literals.checked(
                    parts.items.stream().map(each -> (String) each.raw()).collect(joining(text)), call.at());
        }
        if (name.equals("format")
                && call.args().size() == 1
                && text.length() < 1000
                && Literals.str(call.arg(0)) != null
                && text.replace("{}", "").indexOf('{') < 0) {
            return Literals.checked(text.replace("{}", requireNonNull(Literals.str(call.arg(0)))), call.at());
        }
        return first == null
                ? call.unknown()
                : switch (name + call.args().size()) {
                    case "startswith1" -> call.result(text.startsWith(first));
                    case "endswith1" -> call.result(text.endsWith(first));
                    case "split1" -> split(run, text, Pattern.quote(first), call);
                    case "replace2" ->
                        call.arg(1).raw() instanceof String other && (long) other.length() * text.length() < 1_000_000
                                ? Literals.checked(text.replace(first, other), call.at())
                                : call.unknown();
                    default -> call.unknown();
                };
    }

    private static Val split(Run run, String text, String separator, Call call) {
        return run.list(
                Arrays.stream(text.split(separator, -1))
                        .map(part -> new Val(part, call.at().fixed()))
                        .toList(),
                null,
                call.at());
    }
}
