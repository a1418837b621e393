package dev.berth.engine.python.library;

import java.util.List;
import java.util.Map;

/** One thing that a library does when it is called. */
sealed interface LibraryModelStep {
    /** Names values for the steps that follow. */
    record Let(Map<String, LibraryModelExpression> variables) implements LibraryModelStep {}

    /** Takes one of two lists of steps, or both as arms that exclude each other if the condition is unknown. */
    record When(LibraryModelExpression condition, List<LibraryModelStep> then, List<LibraryModelStep> otherwise)
            implements LibraryModelStep {}

    /** Asks for a workload, whose keys are those of a scenario. */
    record Ask(String kind, LibraryModelExpression name, Map<String, LibraryModelExpression> keys)
            implements LibraryModelStep {}

    /** Evaluates an expression for what it does, which is usually to call another entry. */
    record Run(LibraryModelExpression call) implements LibraryModelStep {}

    /** Uses GPUs of the calling process, without asking Ray for them. */
    record UseGpus(LibraryModelExpression count) implements LibraryModelStep {}

    /** Raises an error. */
    record Refuse(LibraryModelExpression message) implements LibraryModelStep {}

    /** Does something that the model does not describe. */
    record Unknown(LibraryModelExpression reason) implements LibraryModelStep {}

    /** Ends what the call has asked for, and in a method also what its object has. */
    record End() implements LibraryModelStep {}
}
