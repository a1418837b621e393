package dev.berth.engine.python.interpreter;

import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;

import dev.berth.engine.python.syntax.SyntaxNode;
import dev.berth.engine.python.value.PyObject;
import dev.berth.engine.python.value.PyUnknown;
import dev.berth.engine.python.value.TracedValue;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/**
 * A call of a generator function. Its body runs up to each {@code yield} and pauses there; the statements around the yield remember where.
 * A yield that may or may not happen cannot pause, so from there on the items are unknown.
 */
public final class PyGenerator extends PyIterator {
    /**
     * Where a statement was when the generator paused inside it.
     *
     * @param index the position in a block
     * @param block the branch of an {@code if}, or the {@code else} of a loop
     * @param managers the context managers that a {@code with} has entered
     */
    record Position(
            int index, @Nullable SyntaxNode block, @Nullable PyIterator iterator, List<TracedValue> managers) {
        static Position at(int index) {
            return new Position(index, null, null, List.of());
        }

        static Position in(SyntaxNode block) {
            return new Position(0, block, null, List.of());
        }

        static Position over(PyIterator iterator) {
            return new Position(0, null, iterator, List.of());
        }
    }

    private final Supplier<ControlFlow> body;
    private final Map<SyntaxNode, Position> positions = new HashMap<>();
    private final List<TracedValue> possibleItems = new ArrayList<>();
    private @Nullable TracedValue yielded;
    private @Nullable TracedValue sent;
    private @Nullable RaisedException thrown;
    private long levelAtResume = -1;
    private boolean running;
    private boolean finished;

    PyGenerator(Interpreter interpreter, SyntaxNode at, Supplier<ControlFlow> body) {
        super(interpreter, at);
        this.body = body;
    }

    @Override
    protected @Nullable TracedValue advance() {
        if (finished || running) {
            return running ? giveUp(new PyUnknown("a generator that calls itself", at)) : null;
        }
        yielded = null;
        levelAtResume = interpreter.branches.branchContextId();
        resume();
        return open == null ? yielded : null;
    }

    private void resume() {
        running = true;
        finished = true;
        try {
            finished = !body.get().isOnly(ControlFlow.Exit.PAUSE);
        } finally {
            running = false;
            levelAtResume = -1;
        }
    }

    @Override
    protected TracedValue makeAnyItem(PyUnknown why) {
        if (!finished && !running) {
            resume();
        }
        return why.among(possibleItems);
    }

    /** Raises an exception at the yield where the generator is paused, and returns its next item. */
    public @Nullable TracedValue throwIn(RaisedException exception) {
        thrown = exception;
        return next();
    }

    @Override
    public TracedValue attribute(String name, SyntaxNode where) {
        if (!name.equals("send")) {
            return super.attribute(name, where);
        }
        return PyObject.builtin(where, call -> {
            sent = call.arg(0);
            return interpreter.iteration.next(this, null, call.at());
        });
    }

    /** Whether the code that runs now is sure to run, so that the generator can stop here and go on later. */
    boolean canPause() {
        return levelAtResume == interpreter.branches.branchContextId();
    }

    /** Whether the rest of the body is being evaluated at once, for all the items that remain. */
    boolean isDraining() {
        return levelAtResume < 0;
    }

    /** Takes a yielded item, and returns whether the generator pauses for it. */
    boolean offer(TracedValue item, SyntaxNode yield) {
        if (canPause() && open == null) {
            yielded = item;
            return true;
        }
        cannotPauseFor(item, yield);
        return false;
    }

    void cannotPauseFor(TracedValue item, SyntaxNode yield) {
        possibleItems.add(item);
        PyUnknown why = interpreter.branches.repeats() != null
                ? interpreter.branches.repeats()
                : interpreter.branches.possible();
        interpreter.branches.forget(this, why != null ? why : new PyUnknown("a generator", yield));
    }

    /** Returns the value of the yield at which the generator goes on, or raises what was thrown into it. */
    TracedValue valueOfYield(SyntaxNode yield) {
        RaisedException exception = thrown;
        TracedValue value = requireNonNullElse(sent, TracedValue.none(yield));
        thrown = null;
        sent = null;
        if (exception != null) {
            throw exception;
        }
        return value.or(open);
    }

    /** Returns where the statement was paused, and forgets it; null if it is starting anew. */
    static @Nullable Position resumed(VariableScope scope, SyntaxNode statement) {
        return scope.generator == null ? null : scope.generator.positions.remove(statement);
    }

    /** Remembers the position if the flow is a pause, and returns the flow. */
    static ControlFlow remember(VariableScope scope, SyntaxNode statement, ControlFlow flow, Position position) {
        if (flow.may(ControlFlow.Exit.PAUSE)) {
            requireNonNull(scope.generator).positions.put(statement, position);
        }
        return flow;
    }
}
