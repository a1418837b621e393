package dev.berth.engine.format.python.eval;

import static dev.berth.engine.source.Words.code;
import static java.util.Objects.requireNonNull;

import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Function;
import java.util.function.Supplier;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** One evaluation of a program: how much work it has done, and how sure it is to be where it is. */
public final class Run {
    /** What watches the program for its requests. */
    public interface Host {
        /** The result of a call into a library; null if the host does not know that function. */
        @Nullable
        Val call(String function, Call call);

        /** Rises with every request. */
        long requests();

        /** The first requests from {@code from} on, up to {@code to}, exclude those that come next. */
        void exclusive(long from, long to);

        /** A call of one of the program's functions has ended. */
        void left(Node function);

        /** Notes code that was not read, and that may ask for more. */
        void gap(Place at, String why);
    }

    /** The program raises or exits here. */
    public static final class Raised extends RuntimeException {
        private static final long serialVersionUID = 1;
        public final transient Place at;
        public final boolean failed;

        Raised(Place at, boolean failed) {
            super(null, null, false, false);
            this.at = at;
            this.failed = failed;
        }
    }

    /** Evaluation has done all the work that it may. */
    public static final class Spent extends RuntimeException {
        private static final long serialVersionUID = 1;
        public final transient Place at;

        Spent(Place at) {
            super(null, null, false, false);
            this.at = at;
        }
    }

    private record Slot(Dict dict, Object key) {}

    /** A way that the program may go, with the old values of what it has changed. */
    private record Arm(long began, Unknown why, Map<Slot, Optional<Dict.Entry>> before) {}

    static final long MOST_STEPS = 4_000_000;
    /** Keeps well inside a thread's stack. */
    static final int MOST_DEPTH = 220;

    public final Host host;
    public final Dict environment;
    public final List<Val> argv;
    public final Modules modules;
    final Expressions expressions = new Expressions(this);
    final Statements statements = new Statements(this);

    /** Why the program may not get here. */
    public @Nullable Unknown possible;
    /** Why it is unknown how often it does. */
    public @Nullable Unknown repeats;
    /** What gives the length of the loop that it is in. */
    public @Nullable Val loopLength;

    long steps;
    int depth;
    private long clock = 1;
    private @Nullable Arm arm;

    /** The finder gives the program's own file at a relative path, if there is one. */
    public Run(Host host, Dict environment, List<Val> argv, Function<String, Optional<Script>> finder) {
        this.host = host;
        this.environment = dict("").putAll(environment);
        this.argv = argv;
        modules = new Modules(this, finder);
    }

    public void work(long amount, Place at) {
        steps += amount;
        if (steps > MOST_STEPS) {
            throw new Spent(at);
        }
    }

    public long steps() {
        return steps;
    }

    public Dict dict(String tag) {
        return new Dict(tag, clock);
    }

    public Val list(List<Val> items, @Nullable Unknown open, Place at) {
        if (items.size() > Seq.LONGEST) {
            return Val.unknown(Seq.TOO_LONG, at);
        }
        work(items.size(), at);
        Seq seq = new Seq(new ArrayList<>(items), clock);
        seq.open = open;
        return new Val(seq, at);
    }

    /** Sets an entry, or with null takes it out. */
    public void set(Dict dict, Object key, Dict.@Nullable Entry entry) {
        Dict.Entry old = entry == null ? dict.entries.remove(key) : dict.entries.put(key, entry);
        if (arm != null && dict.born < arm.began) {
            arm.before.putIfAbsent(new Slot(dict, key), Optional.ofNullable(old));
        }
    }

    /** A list's items, to change. A change that may not happen leaves the list unknown. */
    List<Val> changing(Seq seq) {
        if (arm != null && seq.born < arm.began && seq.open == null) {
            seq.open = arm.why;
        }
        return seq.items instanceof ArrayList ? seq.items : new ArrayList<>();
    }

    /** Takes each of the ways that the program may go, and returns the results of those that do not raise. */
    public <T> List<T> either(Unknown why, List<Supplier<T>> ways) {
        Unknown outer = possible;
        possible = outer != null ? outer : why;
        try {
            return merging(why, ways);
        } finally {
            possible = outer;
        }
    }

    /** Takes once a way that the program goes an unknown number of times. */
    public <T> T repeatedly(Unknown why, Supplier<T> way, T never) {
        Unknown outer = repeats;
        repeats = outer != null ? outer : why;
        try {
            return merging(why, List.of(way, () -> never)).get(0);
        } finally {
            repeats = outer;
        }
    }

    private <T> List<T> merging(Unknown why, List<Supplier<T>> ways) {
        Arm outer = arm;
        List<T> results = new ArrayList<>();
        List<Map<Slot, Optional<Dict.Entry>>> changes = new ArrayList<>();
        List<Long> requests = new ArrayList<>(List.of(host.requests()));
        Raised raised = null;
        for (Supplier<T> way : ways) {
            Arm own = new Arm(++clock, why, new LinkedHashMap<>());
            arm = own;
            try {
                results.add(way.get());
                changes.add(new LinkedHashMap<>(own.before));
                changes.get(changes.size() - 1)
                        .replaceAll((slot, old) -> Optional.ofNullable(slot.dict.entries.get(slot.key)));
            } catch (Raised failed) {
                raised = failed;
            } finally {
                own.before.forEach((slot, old) -> slot.dict.entries.compute(slot.key, (key, now) -> old.orElse(null)));
                arm = outer;
            }
            if (host.requests() > requests.get(requests.size() - 1)) {
                requests.add(host.requests());
            }
        }
        for (int at = 1; at < requests.size() - 1; at++) {
            host.exclusive(requests.get(at - 1), requests.get(at));
        }
        if (results.isEmpty() && raised != null) {
            throw raised;
        }
        changes.stream().flatMap(each -> each.keySet().stream()).distinct().forEach(slot -> merge(slot, changes, why));
        return results;
    }

    private void merge(Slot slot, List<Map<Slot, Optional<Dict.Entry>>> changes, Unknown why) {
        work(1, why.at());
        Optional<Dict.Entry> old = Optional.ofNullable(slot.dict.entries.get(slot.key));
        List<Dict.Entry> entries = changes.stream()
                .flatMap(each -> each.getOrDefault(slot, old).stream())
                .toList();
        List<Val> values = entries.stream().map(Dict.Entry::value).collect(Collectors.toCollection(ArrayList::new));
        // A variable that one way leaves unset is not read after it; a dict's key may be looked for.
        if (entries.size() < changes.size() && slot.dict.tag.isEmpty()) {
            values.add(why.spread());
        }
        set(
                slot.dict,
                slot.key,
                entries.isEmpty()
                        ? null
                        : new Dict.Entry(Val.anyOf(values, why), entries.get(0).key()));
    }

    public Val call(Val callee, Call call) {
        work(1, call.at());
        if (callee.raw() instanceof Thing thing) {
            return thing.call(call);
        }
        if (callee.raw() instanceof Unknown open
                && open.maybe().stream().anyMatch(each -> each.raw() instanceof Thing)) {
            return Val.anyOf(
                    either(
                            open,
                            open.maybe().stream()
                                    .<Supplier<Val>>map(each -> () -> call(each, call))
                                    .toList()),
                    open);
        }
        return unseen(call);
    }

    /** A call of code that Berth cannot see. It may call the functions that it is given, and a decorator returns its own. */
    public Val unseen(Call call) {
        if (call.at().is("decorator")) {
            return call.arg(0);
        }
        Unknown result = requireNonNull(call.unknown().doubt());
        Stream.concat(
                        call.args().stream(),
                        call.keywords().entries.values().stream().map(Dict.Entry::value))
                .filter(each -> each.function() != null)
                .forEach(each -> callBack(
                        each, new Unknown(result.reason().replace("the result of", "what is called by"), call.at())));
        return result.val();
    }

    /** Calls a function as code that Berth cannot see would: with any arguments, any number of times. */
    public void callBack(Val function, Unknown why) {
        Func own = function.function();
        if (own != null) {
            Dict any = new Dict();
            any.open = why;
            repeatedly(why, () -> call(function, new Call(List.of(), any, own.node())), why.val());
        }
    }

    public Val attribute(Val owner, String name, Node at) {
        if (owner.raw() instanceof Thing thing) {
            return thing.attribute(name, at);
        }
        if (owner.raw() instanceof Unknown open) {
            List<Val> maybe = open.maybe().stream()
                    .filter(each -> each.raw() instanceof Thing)
                    .map(each -> attribute(each, name, at))
                    .toList();
            return new Unknown(open.reason(), open.at(), maybe, true).val();
        }
        Val own = owner.raw() instanceof Dict object && !object.tag.isEmpty() ? object.get(name) : null;
        if (own == null && owner.raw() instanceof Dict object && !object.tag.isEmpty()) {
            return (object.open != null ? object.open : new Unknown("the attribute " + code(name), at)).spread();
        }
        return own != null ? own : Thing.builtin(at, call -> Methods.call(this, owner, name, call));
    }
}
