package dev.berth.engine.python.interpreter;

import dev.berth.engine.python.syntax.SyntaxNode;
import dev.berth.engine.python.value.MutableState;
import dev.berth.engine.python.value.PyObject;
import dev.berth.engine.python.value.PyUnknown;
import dev.berth.engine.python.value.TracedValue;
import org.jspecify.annotations.Nullable;

/** An iterator. It yields exact items for as long as it can. Once it is {@link #open}, the rest is unknown, and {@link #anyItem} stands for it. */
public abstract class PyIterator extends MutableState implements PyObject {
    protected final Interpreter run;
    protected final SyntaxNode at;

    protected PyIterator(Interpreter run, SyntaxNode at) {
        super(run.branches.now());
        this.run = run;
        this.at = at;
    }

    /** Returns the next item. Returns null at the end, and also when the rest has become unknown, which {@link #open} then says. */
    public final @Nullable TracedValue next() {
        run.work(1, at);
        if (!run.branches.change(this, at)) {
            return null;
        }
        if (!run.descend(at)) {
            return giveUp(new PyUnknown("iterators that are nested too deeply", at));
        }
        try {
            return advance();
        } finally {
            run.ascend();
        }
    }

    protected abstract @Nullable TracedValue advance();

    /** Returns an item that stands for any of those that remain, with the effects of making it. Call it only inside {@link Branches#repeatedly}. */
    public final TracedValue anyItem(PyUnknown why) {
        run.branches.forget(this, why);
        if (!run.descend(at)) {
            return why.spread();
        }
        try {
            return makeAnyItem(why);
        } finally {
            run.ascend();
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
        run.branches.forget(this, why);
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
                        ? run.iteration.next(this, null, call.at())
                        : run.unread.call(null, call.withFirst(call.result(this))));
    }

    @Override
    public void reachesUnreadCode(PyUnknown why, boolean mayChange) {
        run.branches.repeatedly(why, () -> anyItem(why)).forEach(item -> run.unread.escape(item, why, mayChange));
    }
}
