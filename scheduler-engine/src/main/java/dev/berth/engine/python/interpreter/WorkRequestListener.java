package dev.berth.engine.python.interpreter;

import dev.berth.engine.python.syntax.PyValueLocation;
import dev.berth.engine.python.syntax.SyntaxNode;
import dev.berth.engine.python.value.CallArguments;
import dev.berth.engine.python.value.TracedValue;
import org.jspecify.annotations.Nullable;

/** Watches a program for the work that it asks for. The interpreter itself knows nothing of Ray. */
public interface WorkRequestListener {
    /** Follows the requests of the arms of one branch, of which the program takes only one. */
    interface Fork {
        /** One arm has ended, and the next starts again from the state before the branch. */
        void endWay();

        void join();
    }

    /** Returns the result of a call into a library; null if the host does not model that function. */
    @Nullable
    TracedValue call(String function, CallArguments call);

    /** Hears that the program calls a value of which nothing is known. */
    default void callsUnknown(CallArguments call) {}

    /** Returns the value of a library's constant; null if the host does not model it. */
    @Nullable
    TracedValue constant(String name, SyntaxNode at);

    /** Returns a count that rises with every request for work. */
    long requests();

    Fork fork();

    /** Hears that a call of one of the program's functions has ended. */
    void left(SyntaxNode function);

    /** Notes code that was not read, and that may ask for more work. */
    void gap(PyValueLocation at, String why);
}
