package dev.berth.engine.python.value;

import static dev.berth.engine.wording.Words.code;

import dev.berth.engine.python.syntax.PyValueLocation;
import dev.berth.engine.python.syntax.SyntaxNode;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Any value that is not plain data: a function, class, module or instance, or an object of a library that Berth models. Whatever it does not override is unknown. */
public non-sealed interface PyObject extends PyValue {
    default TracedValue attribute(String name, SyntaxNode at) {
        return new PyUnknown("the attribute " + code(name), at).asMember();
    }

    /** Sets an attribute. An object whose behaviour depends on its attributes must override this. */
    default void setAttribute(String name, TracedValue value, SyntaxNode at) {}

    default TracedValue call(CallArguments call) {
        return call.unknown();
    }

    /** Returns {@code self[key]}; null if that is not modelled. */
    default @Nullable TracedValue item(TracedValue key, SyntaxNode at) {
        return null;
    }

    default void setItem(TracedValue key, TracedValue value, SyntaxNode at) {
        reachesUnreadCode(new PyUnknown("an item that is assigned to it", at), true);
    }

    /** Returns the result of a special method that takes no argument or one, such as {@code __len__}; null if that is not modelled. */
    default @Nullable TracedValue special(String method, List<TracedValue> arguments, SyntaxNode at) {
        return null;
    }

    /** Returns how it counts in an {@code if}; null if that is unknown. */
    default @Nullable Boolean truth() {
        return true;
    }

    /** Whether {@code ==} on it is known to mean {@code is}. */
    default boolean isComparedByIdentity() {
        return false;
    }

    /** For an instance of a subclass of {@code int} or {@code str}, such as an enum's member, returns the plain value. */
    default @Nullable TracedValue primitive() {
        return null;
    }

    /** Returns why it must be treated as an unknown value, as a name from an unread library must. */
    default @Nullable PyUnknown doubt(PyValueLocation at) {
        return null;
    }

    /**
     * Hears that it was passed to code which Berth has not read, and which may call it or go through it.
     *
     * @param mayChange false if that code is known only to read its arguments
     */
    default void reachesUnreadCode(PyUnknown why, boolean mayChange) {}

    /** A function that is written in Java. */
    @FunctionalInterface
    interface Builtin extends PyObject {
        @Override
        TracedValue call(CallArguments call);
    }

    static TracedValue builtin(PyValueLocation at, Builtin body) {
        return new TracedValue(body, at);
    }
}
