package dev.berth.engine.python.builtin;

import dev.berth.engine.collect.Lists;
import dev.berth.engine.python.interpreter.Interpreter;
import dev.berth.engine.python.syntax.PyValueLocation;
import dev.berth.engine.python.syntax.SyntaxNode;
import dev.berth.engine.python.value.PyDict;
import dev.berth.engine.python.value.PyObject;
import dev.berth.engine.python.value.PyUnknown;
import dev.berth.engine.python.value.TracedValue;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** The {@code keys()}, {@code values()} or {@code items()} of a dict. It shows the dict as it is when the view is used. */
record DictView(Interpreter interpreter, PyDict dict, String part) implements PyObject {
    private TracedValue content(PyValueLocation at) {
        return interpreter.tuple(
                Lists.map(dict.entries.entrySet(), entry -> switch (part) {
                    case "keys" -> PyDict.keyOf(entry);
                    case "values" -> entry.getValue().value();
                    default ->
                        TracedValue.tuple(
                                List.of(PyDict.keyOf(entry), entry.getValue().value()),
                                entry.getValue().key().fixed());
                }),
                dict.keyDoubt(),
                at);
    }

    @Override
    public @Nullable TracedValue special(String method, List<TracedValue> arguments, SyntaxNode at) {
        return switch (method) {
            case "__iter__" -> content(at);
            case "__len__" -> interpreter.operators.length(new TracedValue(dict, at), at);
            case "__contains__" ->
                interpreter.comparisons.compare(
                        "in", arguments.get(0), part.equals("keys") ? new TracedValue(dict, at) : content(at), at);
            default -> null;
        };
    }

    @Override
    public @Nullable Boolean truth() {
        return new TracedValue(dict, interpreter.modules.anyNode()).truth();
    }

    @Override
    public void reachesUnreadCode(PyUnknown why, boolean mayChange) {
        interpreter.unread.escape(content(why.at()), why, mayChange);
    }
}
