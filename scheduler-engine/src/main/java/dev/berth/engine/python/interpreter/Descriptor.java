package dev.berth.engine.python.interpreter;

import dev.berth.engine.python.syntax.SyntaxNode;
import dev.berth.engine.python.value.PyObject;
import dev.berth.engine.python.value.TracedValue;
import org.jspecify.annotations.Nullable;

/** A member of a class that decides what reading it through the class or an instance gives, as a property or a class method does. */
public interface Descriptor extends PyObject {
    /** Returns what reading the member gives. The instance is null when it is read from the class itself. */
    TracedValue get(@Nullable TracedValue instance, PyClass type, SyntaxNode at);

    /** Whether it comes before the instance's own attribute of that name, and takes assignments. */
    default boolean controlsAssignment() {
        return false;
    }

    default void set(TracedValue instance, TracedValue value, SyntaxNode at) {}
}
