package dev.berth.engine.python.stdlib;

import dev.berth.engine.collect.Lists;
import dev.berth.engine.format.document.DocumentRewriter;
import dev.berth.engine.format.document.DocumentValue;
import dev.berth.engine.python.interpreter.Interpreter;
import dev.berth.engine.python.syntax.ValuePlace;
import dev.berth.engine.python.value.PyDict;
import dev.berth.engine.python.value.TracedValue;
import java.util.function.Function;

/** Turns YAML or JSON into the values that Python would load. */
public final class DocumentValues {
    private DocumentValues() {}

    /** @param place gives each value the place that findings point at */
    public static TracedValue toPython(
            Interpreter interpreter, DocumentValue value, Function<DocumentValue, ValuePlace> place) {
        ValuePlace at = place.apply(value);
        interpreter.work(1, at);
        if (value.isMapping()) {
            PyDict dict = interpreter.dict("");
            value.entries().forEach(entry -> dict.put(entry.key(), toPython(interpreter, entry, place)));
            return new TracedValue(dict, at);
        }
        if (value.isList()) {
            return interpreter.list(Lists.map(value.items(), item -> toPython(interpreter, item, place)), null, at);
        }
        Object plain = DocumentRewriter.toPlainValue(value);
        if (plain instanceof Boolean flag) {
            return TracedValue.of(flag.booleanValue(), at);
        }
        if (plain instanceof Long || plain instanceof Integer) {
            return TracedValue.of(((Number) plain).longValue(), at);
        }
        if (plain instanceof Number number) {
            return TracedValue.of(number.doubleValue(), at);
        }
        return plain == null ? TracedValue.none(at) : TracedValue.of(plain.toString(), at);
    }
}
