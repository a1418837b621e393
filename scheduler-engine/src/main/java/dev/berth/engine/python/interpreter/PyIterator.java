package dev.berth.engine.python.interpreter;

import dev.berth.engine.python.syntax.SyntaxNode;
import dev.berth.engine.python.value.MutablePyState;
import dev.berth.engine.python.value.PyObject;
import dev.berth.engine.python.value.PyUnknown;
import dev.berth.engine.python.value.TracedValue;
import org.jspecify.annotations.Nullable;

/** An iterator. It yields exact items for as long as it can. Once it is {@link #open}, the rest is unknown, and {@link #anyItem} stands for it. */
public abstract class PyIterator extends MutablePyState implements PyObject {
    protected final Interpreter interpreter;
    protected final SyntaxNode at;

    protected PyIterator(Interpreter interpreter, SyntaxNode at) {
        super(interpreter.branches.now());
        this.interpreter = interpreter;
        this.at = at;
    }

    /** Returns the next item. Returns null at the end, and also when the rest has become unknown, which {@link #open} then says. */
    public final @Nullable TracedValue next() {
        interpreter.work(1, at);
        if (!interpreter.branches.change(this, at)) {
            return null;
        }
        if (!interpreter.descend(at)) {
            return giveUp(new PyUnknown("iterators that are nested too deeply", at));
        }
        try {
            return advance();
        } finally {
            interpreter.ascend();
        }
    }

    protected abstract @Nullable TracedValue advance();

    /** Returns an item that stands for any of those that remain, with the effects of making it. Call it only inside {@link Branches#repeatedly}. */
    public final TracedValue anyItem(PyUnknown why) {
        interpreter.branches.forget(this, why);
        if (!interpreter.descend(at)) {
            return why.spread();
        }
        try {
            return makeAnyItem(why);
        } finally {
            interpreter.ascend();
        }
    }

    protected abstract TracedValue makeAnyItem(PyUnknown why);

    /** Whether it is known, without asking for another item, that there is none. */
    boolean isSurelyExhausted() {
        return false;
    }

    /** Takes the next item of another iterator. If the rest of that is unknown, so is the rest of this one. */
    protected final @Nullable TracedValue pull(PyIterator source) {
        TracedValue item = source.next();
        return item == null && source.open != null ? giveUp(source.open) : item;
    }

    /** Makes the rest unknown, and returns the null that {@link #advance} must then return. */
    protected final @Nullable TracedValue giveUp(PyUnknown why) {
        interpreter.branches.forget(this, why);
        return null;
    }

    @Override
    public boolean isComparedByIdentity() {
        return true;
    }

    @Override
    public TracedValue attribute(String name, SyntaxNode where) {
        return PyObject.builtin(
                where,
                call -> name.equals("__next__")
                        ? interpreter.iteration.next(this, null, call.at())
                        : interpreter.unread.call(null, call.withFirst(call.result(this))));
    }

    @Override
    public void reachesUnreadCode(PyUnknown why, boolean mayChange) {
        interpreter
                .branches
                .repeatedly(why, () -> anyItem(why))
                .forEach(item -> interpreter.unread.escape(item, why, mayChange));
    }
}
