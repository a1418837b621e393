package dev.berth.engine.python.interpreter;

import static dev.berth.engine.wording.Words.code;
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
public final class Interpreter {
    /** What watches the program for its requests. */
    public interface Host {
        /** The result of a call into a library; null if the host does not know that function. */
        @Nullable
        TracedValue call(String function, CallArguments call);

        /** Rises with every request. */
        long requests();

        /** The first requests from {@code from} on, up to {@code to}, exclude those that come next. */
        void exclusive(long from, long to);

        /** A call of one of the program's functions has ended. */
        void left(SyntaxNode function);

        /** Notes code that was not read, and that may ask for more. */
        void gap(ValuePlace at, String why);
    }

    /** The program raises or exits here. */
    public static final class Raised extends RuntimeException {
        private static final long serialVersionUID = 1;
        public final transient ValuePlace at;
        public final boolean failed;

        Raised(ValuePlace at, boolean failed) {
            super(null, null, false, false);
            this.at = at;
            this.failed = failed;
        }
    }

    /** Evaluation has done all the work that it may. */
    public static final class Spent extends RuntimeException {
        private static final long serialVersionUID = 1;
        public final transient ValuePlace at;

        Spent(ValuePlace at) {
            super(null, null, false, false);
            this.at = at;
        }
    }

    private record Slot(PyDict dict, Object key) {}

    /** A way that the program may go, with the old values of what it has changed. */
    private record Arm(long began, PyUnknown why, Map<Slot, Optional<PyDict.Entry>> before) {}

    static final long MOST_STEPS = 4_000_000;
    /** Keeps well inside a thread's stack. */
    static final int MOST_DEPTH = 220;

    public final Host host;
    public final PyDict environment;
    public final List<TracedValue> argv;
    public final ModuleLoader modules;
    final ExpressionEvaluator expressions = new ExpressionEvaluator(this);
    final StatementExecutor statements = new StatementExecutor(this);

    /** Why the program may not get here. */
    public @Nullable PyUnknown possible;
    /** Why it is unknown how often it does. */
    public @Nullable PyUnknown repeats;
    /** What gives the length of the loop that it is in. */
    public @Nullable TracedValue loopLength;

    long steps;
    int depth;
    private long clock = 1;
    private @Nullable Arm arm;

    /** The finder gives the program's own file at a relative path, if there is one. */
    public Interpreter(
            Host host, PyDict environment, List<TracedValue> argv, Function<String, Optional<ParsedScript>> finder) {
        this.host = host;
        this.environment = dict("").putAll(environment);
        this.argv = argv;
        modules = new ModuleLoader(this, finder);
    }

    public void work(long amount, ValuePlace at) {
        steps += amount;
        if (steps > MOST_STEPS) {
            throw new Spent(at);
        }
    }

    public long steps() {
        return steps;
    }

    public PyDict dict(String tag) {
        return new PyDict(tag, clock);
    }

    public TracedValue list(List<TracedValue> items, @Nullable PyUnknown open, ValuePlace at) {
        if (items.size() > PyList.LONGEST) {
            return TracedValue.unknown(PyList.TOO_LONG, at);
        }
        work(items.size(), at);
        PyList seq = new PyList(new ArrayList<>(items), clock);
        seq.open = open;
        return new TracedValue(seq, at);
    }

    /** Sets an entry, or with null takes it out. */
    public void set(PyDict dict, Object key, PyDict.@Nullable Entry entry) {
        PyDict.Entry old = entry == null ? dict.entries.remove(key) : dict.entries.put(key, entry);
        if (arm != null && dict.born < arm.began) {
            arm.before.putIfAbsent(new Slot(dict, key), Optional.ofNullable(old));
        }
    }

    /** A list's items, to change. A change that may not happen leaves the list unknown. */
    List<TracedValue> changing(PyList seq) {
        if (arm != null && seq.born < arm.began && seq.open == null) {
            seq.open = arm.why;
        }
        return seq.items instanceof ArrayList ? seq.items : new ArrayList<>();
    }

    /** Takes each of the ways that the program may go, and returns the results of those that do not raise. */
    public <T> List<T> either(PyUnknown why, List<Supplier<T>> ways) {
        PyUnknown outer = possible;
        possible = outer != null ? outer : why;
        try {
            return merging(why, ways);
        } finally {
            possible = outer;
        }
    }

    /** Takes once a way that the program goes an unknown number of times. */
    public <T> T repeatedly(PyUnknown why, Supplier<T> way, T never) {
        PyUnknown outer = repeats;
        repeats = outer != null ? outer : why;
        try {
            return merging(why, List.of(way, () -> never)).get(0);
        } finally {
            repeats = outer;
        }
    }

    private <T> List<T> merging(PyUnknown why, List<Supplier<T>> ways) {
        Arm outer = arm;
        List<T> results = new ArrayList<>();
        List<Map<Slot, Optional<PyDict.Entry>>> changes = new ArrayList<>();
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

    private void merge(Slot slot, List<Map<Slot, Optional<PyDict.Entry>>> changes, PyUnknown why) {
        work(1, why.at());
        Optional<PyDict.Entry> old = Optional.ofNullable(slot.dict.entries.get(slot.key));
        List<PyDict.Entry> entries = changes.stream()
                .flatMap(each -> each.getOrDefault(slot, old).stream())
                .toList();
        List<TracedValue> values =
                entries.stream().map(PyDict.Entry::value).collect(Collectors.toCollection(ArrayList::new));
        // A variable that one way leaves unset is not read after it; a dict's key may be looked for.
        if (entries.size() < changes.size() && slot.dict.tag.isEmpty()) {
            values.add(why.spread());
        }
        set(
                slot.dict,
                slot.key,
                entries.isEmpty()
                        ? null
                        : new PyDict.Entry(
                                TracedValue.anyOf(values, why), entries.get(0).key()));
    }

    public TracedValue call(TracedValue callee, CallArguments call) {
        work(1, call.at());
        if (callee.raw() instanceof PyObject thing) {
            return thing.call(call);
        }
        if (callee.raw() instanceof PyUnknown open
                && open.maybe().stream().anyMatch(each -> each.raw() instanceof PyObject)) {
            return TracedValue.anyOf(
                    either(
                            open,
                            open.maybe().stream()
                                    .<Supplier<TracedValue>>map(each -> () -> call(each, call))
                                    .toList()),
                    open);
        }
        return unseen(call);
    }

    /** A call of code that Berth cannot see. It may call the functions that it is given, and a decorator returns its own. */
    public TracedValue unseen(CallArguments call) {
        if (call.at().is("decorator")) {
            return call.arg(0);
        }
        PyUnknown result = requireNonNull(call.unknown().doubt());
        Stream.concat(
                        call.args().stream(),
                        call.keywords().entries.values().stream().map(PyDict.Entry::value))
                .filter(each -> each.function() != null)
                .forEach(each -> callBack(
                        each, new PyUnknown(result.reason().replace("the result of", "what is called by"), call.at())));
        return result.val();
    }

    /** Calls a function as code that Berth cannot see would: with any arguments, any number of times. */
    public void callBack(TracedValue function, PyUnknown why) {
        PyFunction own = function.function();
        if (own != null) {
            PyDict any = new PyDict();
            any.open = why;
            repeatedly(why, () -> call(function, new CallArguments(List.of(), any, own.node())), why.val());
        }
    }

    public TracedValue attribute(TracedValue owner, String name, SyntaxNode at) {
        if (owner.raw() instanceof PyObject thing) {
            return thing.attribute(name, at);
        }
        if (owner.raw() instanceof PyUnknown open) {
            List<TracedValue> maybe = open.maybe().stream()
                    .filter(each -> each.raw() instanceof PyObject)
                    .map(each -> attribute(each, name, at))
                    .toList();
            return new PyUnknown(open.reason(), open.at(), maybe, true).val();
        }
        TracedValue own = owner.raw() instanceof PyDict object && !object.tag.isEmpty() ? object.get(name) : null;
        if (own == null && owner.raw() instanceof PyDict object && !object.tag.isEmpty()) {
            return (object.open != null ? object.open : new PyUnknown("the attribute " + code(name), at)).spread();
        }
        return own != null ? own : PyObject.builtin(at, call -> BuiltinMethods.call(this, owner, name, call));
    }
}
