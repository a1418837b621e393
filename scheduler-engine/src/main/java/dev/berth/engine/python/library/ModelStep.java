package dev.berth.engine.python.library;

import java.util.List;
import java.util.Map;

/** One thing that a library does when it is called. */
sealed interface ModelStep {
    /** Names values for the steps that follow. */
    record Let(Map<String, ModelExpression> variables) implements ModelStep {}

    /** Takes one of two ways, or both as exclusive ways if the condition is unknown. */
    record When(ModelExpression condition, List<ModelStep> then, List<ModelStep> otherwise) implements ModelStep {}

    /** Asks for a workload, whose keys are those of a scenario. */
    record Ask(String kind, ModelExpression name, Map<String, ModelExpression> keys) implements ModelStep {}

    /** Evaluates an expression for what it does, which is usually to call another entry. */
    record Run(ModelExpression call) implements ModelStep {}

    /** Uses GPUs of the calling process, without asking Ray for them. */
    record UseGpus(ModelExpression count) implements ModelStep {}

    /** Raises an error. */
    record Refuse(ModelExpression message) implements ModelStep {}

    /** Does something that the model does not describe. */
    record Unknown(ModelExpression reason) implements ModelStep {}

    /** Ends what the call has asked for, and in a method also what its object has. */
    record End() implements ModelStep {}
}
