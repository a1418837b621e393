package dev.berth.engine.python.interpreter;

import dev.berth.engine.collect.Lists;
import dev.berth.engine.python.syntax.PyValueLocation;
import dev.berth.engine.python.value.MutablePyContainer;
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
 * Handles branches whose condition Berth cannot evaluate: it runs each arm from the same starting state and merges
 * their changes. It also tracks whether the current code is certain to run. Every change to the Python program's state
 * goes through this class, so that it can be undone.
 */
public final class UncertainBranchExecutor {
    /**
     * The most times that the body of a loop with an unknown iteration count is evaluated. Evaluation repeats until no
     * further value becomes unknown, which takes two or three passes in real programs.
     */
    private static final int MOST_PASSES = 8;

    private record Slot(PyDict dict, Object key) {}

    /**
     * The branch arm being evaluated. {@code before} holds the old value of each dict entry or variable that the arm
     * has changed, so that the arm can be undone.
     */
    private record BranchArm(long began, PyUnknown why, Map<Slot, Optional<PyDict.Entry>> before) {}

    /**
     * One change to a container inside a Python {@code try} body. For a dict, {@code slot} identifies the changed entry
     * and {@code before} is its old value; {@code slot} is null for a list, set or iterator.
     */
    private record Change(
            MutablePyContainer state, @Nullable Slot slot, PyDict.@Nullable Entry before) {}

    /**
     * The state of a Python {@code try} body with {@code except} clauses while it is evaluated: whether it may have
     * raised so far, and which of its changes are therefore uncertain.
     */
    static final class Attempt {
        private final boolean catchesAll;
        private @Nullable PyUnknown mayHaveRaised;
        private int firstUncertainChange;

        private Attempt(boolean catchesAll) {
            this.catchesAll = catchesAll;
        }

        /** Returns why this {@code try} body may have raised an exception by now; null if it surely has not. */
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

    /**
     * The creation time of the oldest Python object whose content became unknown in the current evaluation of a loop
     * body. If that object existed before the loop, the next iteration would see the change, so the body must be
     * evaluated again.
     */
    private long oldestLoss = Long.MAX_VALUE;

    /**
     * Tells {@link #repeatedly} whether to evaluate a loop body again. Merging the arms of a branch can make dict
     * entries unknown, including variables, which are stored in dicts. This field holds the creation time of the oldest
     * dict to which the latest merge did that. If that dict existed before the loop, the next iteration would see the
     * unknown value, so the body needs another pass.
     *
     * <p>Each merge resets this field, so the loop sees only the merge that ends a pass. If merges inside the body
     * counted too, a body such as {@code x = 0; if unknown: x = 1} would make {@code x} unknown anew in every pass, and
     * would always force another one.
     */
    private long oldestMergeLoss = Long.MAX_VALUE;

    UncertainBranchExecutor(Interpreter interpreter) {
        this.interpreter = interpreter;
    }

    public MutablePyContainer.Birth now() {
        return new MutablePyContainer.Birth(clock, process);
    }

    /** Returns the unknown condition that decides whether the code being evaluated runs; null if it is certain to run. */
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

    /**
     * Returns why it is unknown how many times the code being evaluated runs, such as a loop over an unknown list; null
     * if the count is known.
     */
    public @Nullable PyUnknown repeats() {
        return repeats;
    }

    /**
     * Returns whether this is a second or later pass over the body of a loop whose iteration count is unknown. Ray work
     * that an earlier pass requested must not be counted again.
     */
    public boolean isReplaying() {
        return replaying;
    }

    /**
     * Returns an id that changes when evaluation enters an arm of a branch with an unknown condition, or when an
     * enclosing {@code try} body may have raised. Compare it only for equality.
     */
    public long branchContextId() {
        long doubtful = attempts.stream()
                .filter(attempt -> attempt.mayHaveRaised != null)
                .count();
        return (way == null ? 0 : way.began) * 1024 + doubtful;
    }

    /**
     * Sets an entry of a dict that the Python program can access, or removes it if {@code entry} is null. The old entry
     * is saved where needed, so that the change can be undone for another branch.
     */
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
                // The removal is undone when this branch ends, but that does not restore the key's position, so mark
                // the order of the keys as unknown.
                dict.uncertainKeys = way.why;
            }
        }
        if (!attempts.isEmpty()) {
            changesInAttempts.add(new Change(dict, new Slot(dict, key), old));
        }
    }

    private boolean isLocal(MutablePyContainer state) {
        return state.birth.process() == process || state.birth.process() < 0;
    }

    private PyUnknown inAnotherProcess(PyDict.@Nullable Entry entry) {
        return new PyUnknown(
                "a change that is made in another process",
                entry == null ? interpreter.argv.items.get(0).at() : entry.key());
    }

    /**
     * Call this before changing a list, set or iterator; it returns whether the content is still known. The content
     * becomes unknown if the program may not see the change: it is made under an unknown condition, or in another
     * process.
     */
    public boolean change(MutablePyContainer state, PyValueLocation at) {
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

    /**
     * Marks the content of a dict, list, set or iterator as unknown, because it may have changed in any way. Leaving a
     * branch does not undo this.
     */
    public void forget(MutablePyContainer state, PyUnknown why) {
        if (state instanceof PyDict dict) {
            interpreter.work(dict.entries.size(), why.at());
            dict.entries.replaceAll((key, entry) -> {
                if (entry.value().isKnownAtLeastInPart()) {
                    lose(dict);
                }
                return new PyDict.Entry(
                        entry.value().isKnownAtLeastInPart() ? entry.value().or(why) : entry.value(),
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

    private void lose(MutablePyContainer state) {
        oldestLoss = Math.min(oldestLoss, state.birth.moment());
    }

    /**
     * Evaluates every arm of a branch whose condition is unknown, and merges their changes. Returns the results of the
     * arms that do not raise.
     */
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

    /**
     * Evaluates code that the program runs any number of times, or never, by repeating it until no further value
     * becomes unknown. Returns the result of each evaluation.
     */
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
                    interpreter.host.gap(why.at(), "a loop keeps changing more variables than Berth can track");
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
        InterpreterHost.Fork fork = interpreter.host.fork();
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
                    // This arm of the branch raised an exception. Record the values that it changed before they are
                    // undone below, because an enclosing `except` block may see them.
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
                && old.map(was -> was.value().isKnownAtLeastInPart()
                                && !entry.value().isKnownAtLeastInPart())
                        .orElse(!slot.dict.className.equals(PyDict.SCOPE));
        if (newlyUnknown) {
            oldestMergeLoss = Math.min(oldestMergeLoss, slot.dict.birth.moment());
        }
        set(slot.dict, slot.key, entry);
    }

    /**
     * Merges the values that one dict entry has on different execution paths. A null alternative means that the key is
     * absent on that path.
     */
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
            // The key exists on only some execution paths. If it is a variable or an attribute, keep its value: reading
            // a missing one raises, so any successful read gives this value. In a Python dict the value becomes
            // unknown, because `dict.get` could return a default instead.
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

    /**
     * Records that the Python operation being evaluated may raise an exception, so the rest of each enclosing
     * {@code try} body may not run.
     */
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

    /** Records that the process may exit here, so that whatever it starts afterwards is not certain. */
    public void mayExit(PyUnknown why) {
        mayHaveExited = mayHaveExited == null ? why : mayHaveExited;
    }

    Attempt beginAttempt(boolean catchesAll) {
        attempts.push(new Attempt(catchesAll));
        return attempts.element();
    }

    /**
     * Ends a {@code try} body. Returns an action to run before an {@code except} handler, which makes unknown whatever
     * the body changed after the first point where it may have raised.
     */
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

    /**
     * Returns a new id for a simulated Python process, such as a task's or an actor's, to pass to {@link #inProcess}.
     */
    public int newProcess() {
        return ++processes;
    }

    /**
     * Evaluates code as if it ran in the process numbered {@code other}, such as a Ray task's. A process has only
     * copies of another's objects, whereas Berth keeps one of each, so anything that the code changes in another
     * process's objects becomes unknown.
     */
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

    /**
     * When a branch's condition is unknown, Berth evaluates each of its arms in turn. Returns an id of the innermost
     * such arm that is being evaluated now, or 0 if there is none.
     */
    public long armId() {
        return way == null ? 0 : way.began;
    }
}
