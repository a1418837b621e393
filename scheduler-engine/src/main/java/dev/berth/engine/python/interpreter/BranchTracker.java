package dev.berth.engine.python.interpreter;

import dev.berth.engine.collect.Lists;
import dev.berth.engine.python.syntax.PyValueLocation;
import dev.berth.engine.python.value.MutablePyState;
import dev.berth.engine.python.value.PyDict;
import dev.berth.engine.python.value.PyUnknown;
import dev.berth.engine.python.value.TracedValue;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Deque;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/**
 * Tracks how sure the program is to be where the interpreter is. It takes each arm of an undecided branch from the same state, and merges
 * what they change. Every change to the program's state goes through here.
 */
public final class BranchTracker {
    /** A loop's body is evaluated again until it makes nothing more unknown. That takes two or three passes in real programs. */
    private static final int MOST_PASSES = 8;

    private record Slot(PyDict dict, Object key) {}

    /** An arm that is being taken, with the earlier entries of the slots that it has changed. */
    private record BranchArm(long began, PyUnknown why, Map<Slot, Optional<PyDict.Entry>> before) {}

    /** A change inside a {@code try}: of a dict's entry, or with a null slot, of a list, set or iterator. */
    private record Change(MutablePyState state, @Nullable Slot slot, PyDict.@Nullable Entry before) {}

    /** The body of a {@code try} that has handlers. */
    static final class Attempt {
        private final boolean catchesAll;
        private @Nullable PyUnknown mayHaveRaised;
        private int firstUncertainChange;

        private Attempt(boolean catchesAll) {
            this.catchesAll = catchesAll;
        }

        /** Returns why the body may have raised so far; null if it surely has not. */
        @Nullable
        PyUnknown mayHaveRaised() {
            return mayHaveRaised;
        }
    }

    private final Interpreter interpreter;
    private final Deque<Attempt> attempts = new ArrayDeque<>();
    private final List<Change> changesInAttempts = new ArrayList<>();
    private @Nullable BranchArm way;
    private @Nullable PyUnknown undecidedBranch;
    private @Nullable PyUnknown mayHaveExited;
    private @Nullable PyUnknown repeats;
    private long clock = 1;
    private int process;
    private int processes;
    private boolean replaying;

    /** The birth of the oldest state that has become less known during the present pass of a loop. */
    private long oldestLoss = Long.MAX_VALUE;

    /**
     * The birth of the oldest dict in which the latest merge made an entry unknown. A loop looks only at the merge of
     * its own pass, because a body that resets a variable and then branches makes it unknown anew in every pass.
     */
    private long oldestMergeLoss = Long.MAX_VALUE;

    BranchTracker(Interpreter interpreter) {
        this.interpreter = interpreter;
    }

    public MutablePyState.Birth now() {
        return new MutablePyState.Birth(clock, process);
    }

    /** Returns why the program may not get here; null if it surely does. */
    public @Nullable PyUnknown possible() {
        if (undecidedBranch != null) {
            return undecidedBranch;
        }
        for (Attempt attempt : attempts) {
            if (attempt.mayHaveRaised != null) {
                return attempt.mayHaveRaised;
            }
        }
        return mayHaveExited;
    }

    /** Returns why it is unknown how often the program gets here; null if it is known. */
    public @Nullable PyUnknown repeats() {
        return repeats;
    }

    /** Whether a loop's body is being evaluated once more, so that the requests which it has already made must not be counted again. */
    public boolean isReplaying() {
        return replaying;
    }

    /** Identifies the present arm of an undecided branch, and how often an enclosing {@code try} body may have raised. Compare it only for equality. */
    public long branchContextId() {
        long doubtful = attempts.stream()
                .filter(attempt -> attempt.mayHaveRaised != null)
                .count();
        return (way == null ? 0 : way.began) * 1024 + doubtful;
    }

    /** Sets an entry of a dict that the program can reach, or with null removes it. */
    public void set(PyDict dict, Object key, PyDict.@Nullable Entry entry) {
        PyDict.Entry old = dict.entries.get(key);
        boolean surelyHappened = isLocal(dict);
        PyDict.Entry either = entry != null ? entry : old;
        PyDict.Entry written =
                surelyHappened ? entry : merged(dict, Arrays.asList(old, entry), inAnotherProcess(either));
        if (written == null) {
            dict.entries.remove(key);
        } else {
            dict.entries.put(key, written);
        }
        if (way != null && dict.birth.moment() < way.began) {
            way.before.putIfAbsent(new Slot(dict, key), Optional.ofNullable(old));
            if (written == null && old != null) {
                // Undoing the removal will not restore the order of the keys.
                dict.uncertainKeys = way.why;
            }
        }
        if (!attempts.isEmpty()) {
            changesInAttempts.add(new Change(dict, new Slot(dict, key), old));
        }
    }

    private boolean isLocal(MutablePyState state) {
        return state.birth.process() == process || state.birth.process() < 0;
    }

    private PyUnknown inAnotherProcess(PyDict.@Nullable Entry entry) {
        return new PyUnknown(
                "a change that is made in another process",
                entry == null ? interpreter.argv.items.get(0).at() : entry.key());
    }

    /** Call this before changing a list, set or iterator. If the change may not happen, the content becomes unknown. Returns whether it is still known. */
    public boolean change(MutablePyState state, PyValueLocation at) {
        if (state.open != null) {
            return false;
        }
        if (way != null && state.birth.moment() < way.began) {
            forget(state, way.why);
        } else if (!isLocal(state)) {
            forget(state, new PyUnknown("a change that is made in another process", at));
        } else if (!attempts.isEmpty()) {
            changesInAttempts.add(new Change(state, null, null));
        }
        return state.open == null;
    }

    /** Notes that the state may have changed in any way. This is never undone. */
    public void forget(MutablePyState state, PyUnknown why) {
        if (state instanceof PyDict dict) {
            interpreter.work(dict.entries.size(), why.at());
            dict.entries.replaceAll((key, entry) -> {
                if (entry.value().doubt() == null) {
                    lose(dict);
                }
                return new PyDict.Entry(
                        entry.value().doubt() == null ? entry.value().or(why) : entry.value(),
                        entry.key(),
                        entry.keyValue(),
                        false);
            });
        }
        if (state.open == null) {
            state.open = why;
            lose(state);
        }
    }

    private void lose(MutablePyState state) {
        oldestLoss = Math.min(oldestLoss, state.birth.moment());
    }

    /** Takes each arm of an undecided branch, and returns the results of those that do not raise. */
    public <T> List<T> either(PyUnknown why, List<Supplier<T>> ways) {
        PyUnknown outer = undecidedBranch;
        undecidedBranch = outer != null ? outer : why;
        try {
            return takeAndMerge(why, ways);
        } finally {
            undecidedBranch = outer;
        }
    }

    /** Evaluates code that the program may or may not run. */
    public void possibly(PyUnknown why, Runnable code) {
        either(
                why,
                List.of(
                        () -> {
                            code.run();
                            return true;
                        },
                        () -> false));
    }

    /** Evaluates code that the program runs any number of times, or never. Returns the results of its passes. */
    public <T> List<T> repeatedly(PyUnknown why, Supplier<T> body) {
        PyUnknown outerRepeats = repeats;
        boolean outerReplaying = replaying;
        long outerLoss = oldestLoss;
        long began = ++clock;
        repeats = outerRepeats != null ? outerRepeats : why;
        List<T> results = new ArrayList<>();
        try {
            for (int pass = 0; pass == 0 || Math.min(oldestLoss, oldestMergeLoss) < began; pass++) {
                if (pass == MOST_PASSES) {
                    interpreter.host.gap(why.at(), "a loop changes more than Berth follows");
                    break;
                }
                outerLoss = Math.min(outerLoss, oldestLoss);
                oldestLoss = Long.MAX_VALUE;
                takeAndMerge(why, List.of(() -> results.add(body.get()), () -> false));
                replaying = true;
            }
            return results;
        } finally {
            repeats = outerRepeats;
            replaying = outerReplaying;
            oldestLoss = Math.min(outerLoss, oldestLoss);
        }
    }

    private <T> List<T> takeAndMerge(PyUnknown why, List<Supplier<T>> ways) {
        BranchArm outer = way;
        int firstChange = changesInAttempts.size();
        List<T> results = new ArrayList<>();
        List<Map<Slot, Optional<PyDict.Entry>>> endStates = new ArrayList<>();
        WorkRequestListener.Fork fork = interpreter.host.fork();
        RaisedException raised = null;
        boolean exits = false;
        try {
            for (Supplier<T> code : ways) {
                interpreter.work(1, why.at());
                BranchArm own = new BranchArm(++clock, why, new LinkedHashMap<>());
                way = own;
                try {
                    results.add(code.get());
                    Map<Slot, Optional<PyDict.Entry>> end = new LinkedHashMap<>();
                    own.before
                            .keySet()
                            .forEach(slot -> end.put(slot, Optional.ofNullable(slot.dict.entries.get(slot.key))));
                    endStates.add(end);
                } catch (RaisedException stopped) {
                    raised = stopped;
                    exits |= !stopped.failed;
                    // A handler may see what this arm has changed, although the changes are undone below.
                    own.before.keySet().forEach(slot -> noteForHandlers(slot));
                } finally {
                    own.before.forEach(
                            (slot, old) -> slot.dict.entries.compute(slot.key, (key, now) -> old.orElse(null)));
                    way = outer;
                    fork.endWay();
                }
            }
        } finally {
            fork.join();
        }
        if (raised != null) {
            mayRaise(why, firstChange);
            if (results.isEmpty()) {
                throw ways.size() == 1 ? raised : new RaisedException(why.traced(), raised.at, raised.failed);
            }
        }
        mayHaveExited = exits && mayHaveExited == null ? why : mayHaveExited;
        oldestMergeLoss = Long.MAX_VALUE;
        endStates.stream()
                .flatMap(end -> end.keySet().stream())
                .distinct()
                .forEach(slot -> merge(slot, endStates, why));
        return results;
    }

    private void noteForHandlers(Slot slot) {
        if (!attempts.isEmpty()) {
            changesInAttempts.add(new Change(slot.dict, slot, slot.dict.entries.get(slot.key)));
        }
    }

    private void merge(Slot slot, List<Map<Slot, Optional<PyDict.Entry>>> endStates, PyUnknown why) {
        Optional<PyDict.Entry> old = Optional.ofNullable(slot.dict.entries.get(slot.key));
        List<PyDict.@Nullable Entry> entries = new ArrayList<>();
        endStates.forEach(end -> entries.add(end.getOrDefault(slot, old).orElse(null)));
        PyDict.Entry entry = merged(slot.dict, entries, why);
        boolean newlyUnknown = entry != null
                && old.map(was -> was.value().doubt() == null && entry.value().doubt() != null)
                        .orElse(!slot.dict.className.equals(PyDict.SCOPE));
        if (newlyUnknown) {
            oldestMergeLoss = Math.min(oldestMergeLoss, slot.dict.birth.moment());
        }
        set(slot.dict, slot.key, entry);
    }

    /** Returns one entry that stands for any of these, of which a null one is absent. */
    private PyDict.@Nullable Entry merged(PyDict dict, List<PyDict.@Nullable Entry> alternatives, PyUnknown why) {
        List<PyDict.Entry> present = new ArrayList<>();
        for (PyDict.Entry entry : alternatives) {
            if (entry != null) {
                present.add(entry);
            }
        }
        if (present.isEmpty()) {
            return null;
        }
        boolean certain =
                present.size() == alternatives.size() && present.stream().allMatch(PyDict.Entry::certain);
        TracedValue value = TracedValue.anyOf(Lists.map(present, PyDict.Entry::value), why);
        if (!certain) {
            dict.uncertainKeys = why;
            // A variable or attribute that is unset cannot be read, but a dict's user falls back on a default.
            value = dict.isRealDict() ? value.or(why) : value;
        }
        interpreter.work(
                1L
                        + (value.value() instanceof PyUnknown unknown
                                ? unknown.maybe().size()
                                : 0),
                why.at());
        return new PyDict.Entry(value, present.get(0).key(), present.get(0).keyValue(), certain);
    }

    /** Notes that the present operation may raise, which makes the rest of each enclosing {@code try} body uncertain. */
    public void mayRaise(PyUnknown why) {
        mayRaise(why, changesInAttempts.size());
    }

    private void mayRaise(PyUnknown why, int firstUncertainChange) {
        for (Attempt attempt : attempts) {
            attempt.firstUncertainChange = attempt.mayHaveRaised == null
                    ? firstUncertainChange
                    : Math.min(attempt.firstUncertainChange, firstUncertainChange);
            attempt.mayHaveRaised = attempt.mayHaveRaised == null ? why : attempt.mayHaveRaised;
            if (attempt.catchesAll) {
                return;
            }
        }
    }

    Attempt beginAttempt(boolean catchesAll) {
        attempts.push(new Attempt(catchesAll));
        return attempts.element();
    }

    /** Ends a {@code try} body. Returns what brings the state to one that stands for every point at which the body may have raised. */
    Runnable endAttempt(Attempt attempt) {
        attempts.pop();
        PyUnknown why = attempt.mayHaveRaised;
        List<Change> uncertain = why == null
                ? List.of()
                : List.copyOf(changesInAttempts.subList(attempt.firstUncertainChange, changesInAttempts.size()));
        if (attempts.isEmpty()) {
            changesInAttempts.clear();
        }
        return () -> {
            if (why != null) {
                undoPossibly(uncertain, why);
            }
        };
    }

    private void undoPossibly(List<Change> changes, PyUnknown why) {
        Map<Slot, List<PyDict.@Nullable Entry>> earlier = new LinkedHashMap<>();
        for (Change change : changes) {
            if (change.slot == null) {
                forget(change.state, why);
            } else {
                earlier.computeIfAbsent(change.slot, slot -> new ArrayList<>()).add(change.before);
            }
        }
        earlier.forEach((slot, entries) -> {
            entries.add(0, slot.dict.entries.get(slot.key));
            set(slot.dict, slot.key, merged(slot.dict, entries, why));
        });
    }

    /** Returns the number of a new process, such as a task's or an actor's. */
    public int newProcess() {
        return ++processes;
    }

    /** Evaluates code as that process. Whatever it changes of another process's state becomes unknown. */
    public <T> T inProcess(int other, Supplier<T> code) {
        int outer = process;
        PyUnknown outerExit = mayHaveExited;
        process = other;
        try {
            return code.get();
        } finally {
            process = outer;
            mayHaveExited = outerExit;
        }
    }
}
