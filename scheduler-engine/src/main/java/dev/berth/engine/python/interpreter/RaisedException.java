package dev.berth.engine.python.interpreter;

import dev.berth.engine.python.syntax.PyValueLocation;
import dev.berth.engine.python.value.TracedValue;
import org.jspecify.annotations.Nullable;

/** A Python exception on its way to a handler. {@code sys.exit} raises one too. */
public final class RaisedException extends RuntimeException {
    private static final long serialVersionUID = 1;

    public final transient TracedValue exception;
    public final transient PyValueLocation at;

    /** Whether the exception is a failure. False only if it is the program exiting with status 0. */
    public final boolean failed;

    /** Why the program's own parser refuses its command line, if that is what raised this. */
    public @Nullable String usageError;

    public RaisedException(TracedValue exception, PyValueLocation at, boolean failed) {
        super(null, null, false, false);
        this.exception = exception;
        this.at = at;
        this.failed = failed;
    }
}
