package dev.berth.engine.python.interpreter;

import dev.berth.engine.collect.Lists;
import dev.berth.engine.python.syntax.SyntaxNode;
import dev.berth.engine.python.value.CallArguments;
import dev.berth.engine.python.value.MutablePyContainer;
import dev.berth.engine.python.value.PyDict;
import dev.berth.engine.python.value.PyList;
import dev.berth.engine.python.value.PyObject;
import dev.berth.engine.python.value.PyRange;
import dev.berth.engine.python.value.PySequence;
import dev.berth.engine.python.value.PySet;
import dev.berth.engine.python.value.PyUnknown;
import dev.berth.engine.python.value.PyValue;
import dev.berth.engine.python.value.TracedValue;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Collections;
import java.util.Deque;
import java.util.IdentityHashMap;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Applies worst-case effects for a call into code that Berth has not read: the call may raise, mutate its arguments,
 * and call any function among them.
 */
public final class UnreadCodeEffects {
    /**
     * The libraries whose functions are assumed never to raise, so that logging inside a {@code try} does not make the
     * rest of its body uncertain.
     */
    private static final Pattern NEVER_RAISES = Pattern.compile("logging|loguru|warnings|time");

    /** Matches a call of a logger that Berth lost track of. It only prints its arguments. */
    private static final Pattern LOGS =
            Pattern.compile("(?i)`(self\\.)?_*log(ger)?\\.(debug|info|warn(ing)?|error|exception|critical)`");

    private final Interpreter interpreter;
    private Set<PyValue> escaping = Collections.newSetFromMap(new IdentityHashMap<>());
    private final List<Runnable> atEnd = new ArrayList<>();
    private final Deque<PyValue> openCallbacks = new ArrayDeque<>();

    UnreadCodeEffects(Interpreter interpreter) {
        this.interpreter = interpreter;
    }

    /**
     * Applies the possible effects of a call into code that Berth has not read, and returns its unknown result.
     * {@code function} is the callee's dotted name or package, or null if neither is known.
     */
    public TracedValue call(@Nullable String function, CallArguments call) {
        String library = function == null ? null : function.split("\\.", 2)[0];
        PyUnknown result = call.unknown().whyUnsure().madeBy(library);
        if (call.at().is("decorator")) {
            return decorate(call.arg(0), result);
        }
        if (library == null || !NEVER_RAISES.matcher(library).matches()) {
            interpreter.branches.mayRaise(result);
        }
        List<TracedValue> given = call.values();
        if (given.stream().allMatch(TracedValue::isScalar)) {
            return result.traced();
        }
        if (library == null
                && LOGS.matcher(call.functionName()).matches()
                && given.stream().noneMatch(each -> PyFunction.behind(each) != null)) {
            return result.traced();
        }
        boolean mayChange = function == null
                || !interpreter.builtins.onlyReads(function + (function.contains(".") ? "" : "." + call.functionName()))
                || given.stream().anyMatch(each -> PyFunction.behind(each) != null);
        PyUnknown why = new PyUnknown("what " + call.functionName() + " does with its arguments", call.at());
        given.forEach(each -> escape(each, why, mayChange));
        // A function that only reads its arguments may still return an object that it was given, or one inside it. So
        // keep the mutable items of its list and tuple arguments as candidates for the unknown result.
        return mayChange ? result.traced() : result.among(mutableParts(given));
    }

    private static List<TracedValue> mutableParts(List<TracedValue> given) {
        return given.stream()
                .flatMap(each -> each.value() instanceof PySequence sequence && !(sequence instanceof PyRange)
                        ? sequence.items.stream()
                        : Stream.empty())
                .filter(each -> !each.isScalar() && each.doubt() == null)
                .toList();
    }

    /**
     * Applies a decorator whose source Berth has not read. The decorated function is assumed to behave as it would
     * without the decorator. If the decorator's name suggests a cache, however, each call may or may not run the
     * function.
     *
     * <p>Any other decorator may register the function for its library to call later, as a web framework does with a
     * route. So if the program never calls the function, and it is not a method, {@link #finish} evaluates it.
     */
    private TracedValue decorate(TracedValue decorated, PyUnknown why) {
        PyFunction function = PyFunction.behind(decorated);
        if (function == null) {
            if (decorated.value() instanceof PyClass type) {
                type.mayHaveMoreMembers = true;
            }
            return decorated;
        }
        if (why.reason().matches("(?is).*(cache|memo|dispatch|once|singleton).*")) {
            return new TracedValue(new PossiblyCalled(interpreter, decorated, why), decorated.at());
        }
        if (!function.isMethod()) {
            atEnd.add(() -> {
                if (!function.wasCalled()) {
                    callBack(
                            decorated,
                            new PyUnknown("when a library's decorator calls the decorated function", why.at()));
                }
            });
        }
        return decorated;
    }

    /**
     * A function wrapped by a decorator that Berth has not read and whose name suggests a cache or the like. Calling it
     * may or may not run the original function.
     */
    private record PossiblyCalled(Interpreter interpreter, TracedValue wrapped, PyUnknown why)
            implements FunctionWrapper {
        @Override
        public TracedValue call(CallArguments call) {
            return why.among(
                    interpreter.branches.either(why, List.of(() -> interpreter.call(wrapped, call), why::spread)));
        }

        @Override
        public boolean bindsAsMethod() {
            return true;
        }

        @Override
        public void reachesUnreadCode(PyUnknown reason, boolean mayChange) {
            interpreter.unread.escape(wrapped, reason, mayChange);
        }
    }

    /** Evaluates code once the program's top-level code has run, as a web server does with its start-up hook. */
    public void runAtEnd(Runnable code) {
        atEnd.add(code);
    }

    /**
     * Evaluates the program's functions that a library's decorator may call later, such as a web server's routes, since
     * they may start work. Call it after the program's top-level code.
     */
    public void finish() {
        for (int next = 0; next < atEnd.size(); next++) {
            atEnd.get(next).run();
        }
        atEnd.clear();
    }

    /**
     * Treats a value and everything inside it as passed to code that Berth has not read. That code may call any
     * function in the value. If {@code mayChange} is set, the contents of the value's lists, dicts and other containers
     * become unknown.
     */
    public void escape(TracedValue given, PyUnknown why, boolean mayChange) {
        PyValue value = given.value();
        if (given.isScalar() || value instanceof PyRange || !escaping.add(value)) {
            return;
        }
        boolean outermost = escaping.size() == 1;
        try {
            if (!interpreter.descend(why.at() instanceof SyntaxNode node ? node : interpreter.modules.anyNode())) {
                return;
            }
            try {
                escapeParts(value, why, mayChange);
            } finally {
                interpreter.ascend();
            }
        } finally {
            if (outermost) {
                // Replace the set of visited values instead of clearing it, because `clear` takes time proportional to
                // the largest size that the set ever had.
                escaping = Collections.newSetFromMap(new IdentityHashMap<>(4));
            }
        }
    }

    private void escapeParts(PyValue value, PyUnknown why, boolean mayChange) {
        List<TracedValue> parts = List.of();
        if (value instanceof PyObject object) {
            object.reachesUnreadCode(why, mayChange);
        } else if (value instanceof PyUnknown unknown) {
            parts = unknown.maybe();
        } else if (value instanceof PySequence sequence) {
            parts = List.copyOf(sequence.items);
        } else if (value instanceof PySet set) {
            parts = List.copyOf(set.members.values());
        } else if (value instanceof PyDict dict) {
            parts = Lists.map(dict.entries.values(), PyDict.Entry::value);
        }
        interpreter.work(parts.size() / 10, why.at());
        parts.forEach(part -> escape(part, why, mayChange));
        if (mayChange
                && (value instanceof PyList
                        || value instanceof PyDict
                        || (value instanceof PySet set && !set.frozen))) {
            interpreter.branches.forget((MutablePyContainer) value, why);
        }
    }

    /** Evaluates a user function as a callback from unknown library code: with unknown arguments, and an unknown number of times. */
    public void callBack(TracedValue function, PyUnknown why) {
        PyFunction own = PyFunction.behind(function);
        if (own == null) {
            return;
        }
        // A callback that registers itself again, as a crawler's does, is covered by the repeats that are under way.
        if (openCallbacks.stream().anyMatch(open -> isSameCallback(open, function.value()))) {
            return;
        }
        PyDict anything = new PyDict();
        anything.open = why;
        openCallbacks.push(function.value());
        try {
            interpreter.branches.repeatedly(why, () -> {
                TracedValue result = interpreter.call(function, new CallArguments(List.of(), anything, own.node()));
                if (result.value() instanceof PyCoroutine || result.value() instanceof PyGenerator) {
                    ((PyObject) result.value()).reachesUnreadCode(why, false);
                }
                return result;
            });
        } finally {
            openCallbacks.pop();
        }
    }

    /** Returns whether two values are one function, or one method of one object. */
    private static boolean isSameCallback(PyValue first, PyValue second) {
        if (first instanceof PyPartial one && second instanceof PyPartial other) {
            return one.wrapped().value().equals(other.wrapped().value())
                    && receiverOf(one).isPresent()
                    && receiverOf(one).equals(receiverOf(other));
        }
        return first instanceof PyFunction && first.equals(second);
    }

    private static Optional<PyInstance> receiverOf(PyPartial method) {
        List<TracedValue> given = method.given().values();
        return given.size() == 1 ? Optional.ofNullable(given.get(0).as(PyInstance.class)) : Optional.empty();
    }
}
