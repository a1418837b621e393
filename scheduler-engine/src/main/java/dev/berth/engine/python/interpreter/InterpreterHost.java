package dev.berth.engine.python.interpreter;

import dev.berth.engine.python.syntax.PyValueLocation;
import dev.berth.engine.python.syntax.SyntaxNode;
import dev.berth.engine.python.value.CallArguments;
import dev.berth.engine.python.value.TracedValue;
import org.jspecify.annotations.Nullable;

/**
 * Receives the interpreter's library calls and branches, in order to record the work that a Python program requests.
 * This keeps Ray's API out of the interpreter.
 */
public interface InterpreterHost {
    /** Keeps apart the requests made in the arms of one branch, since the program runs only one of those arms. */
    interface Fork {
        /**
         * Called after the interpreter has evaluated one arm of a branch whose condition is unknown. The next arm
         * starts from the state before the branch.
         */
        void endWay();

        void join();
    }

    /** Returns the result of a call into a library; null if this listener does not model that function. */
    @Nullable
    TracedValue call(String function, CallArguments call);

    /** Called when the program calls a value that is completely unknown. */
    default void callsUnknown(CallArguments call) {}

    /** Called when the body of one of the program's classes defines a method. */
    default void definesMethod(PyFunction method) {}

    /**
     * Called when the program imports a library's module or member that it cannot run without. An import directly
     * inside a {@code try} is taken to be optional, and is not reported.
     */
    default void requires(String dottedName, SyntaxNode at) {}

    /** Returns whether a library is known not to have this module or member, so that importing it raises an error. */
    boolean lacks(String dottedName);

    /** Called for the first syntax error of a file that the program imports or runs. */
    void invalid(SyntaxNode at);

    /** Returns the value of a library's constant; null if this listener does not model it. */
    @Nullable
    TracedValue constant(String name, SyntaxNode at);

    /** Returns how many calls that request Ray work, such as a task, actor or placement group, have been recorded so far. */
    long requests();

    Fork fork();

    /**
     * Called when one of the program's own functions returns or raises, so that actors whose handles only its local
     * variables hold can be ended.
     */
    void left(SyntaxNode function);

    /** Reports code that Berth could not evaluate and that may request more work. The user sees {@code why} in a warning. */
    void gap(PyValueLocation at, String why);
}
