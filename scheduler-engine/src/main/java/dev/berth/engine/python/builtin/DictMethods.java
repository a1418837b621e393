package dev.berth.engine.python.builtin;

import static java.util.Objects.requireNonNullElse;

import dev.berth.engine.python.interpreter.Interpreter;
import dev.berth.engine.python.interpreter.PyIterator;
import dev.berth.engine.python.value.CallArguments;
import dev.berth.engine.python.value.HashKeys;
import dev.berth.engine.python.value.PyDict;
import dev.berth.engine.python.value.PyObject;
import dev.berth.engine.python.value.PySequence;
import dev.berth.engine.python.value.TracedValue;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** The methods of a dict. */
record DictMethods(Interpreter run, PyDict dict, CallArguments call) {
    /** Returns null for a method or arguments that are not modelled. */
    @Nullable
    TracedValue call(String name) {
        return switch (name) {
            case "get" -> call.fits(1, 2, "default") ? get() : null;
            case "setdefault" -> call.fits(1, 2) ? setDefault() : null;
            case "pop" -> call.fits(1, 2) ? pop() : null;
            case "update" -> update();
            case "keys", "values", "items" -> call.result(new DictView(run, dict, name));
            case "copy" -> {
                run.work(dict.entries.size(), call.at());
                PyDict copy = run.dict("").putAll(dict);
                copy.defaultFactory = dict.defaultFactory;
                yield call.result(copy);
            }
            case "clear" -> {
                List.copyOf(dict.entries.keySet()).forEach(key -> run.branches.set(dict, key, null));
                yield call.none();
            }
            default -> null;
        };
    }

    private TracedValue get() {
        TracedValue found = run.subscripts.lookUp(dict, call.arg(0));
        TracedValue fallback = requireNonNullElse(call.get(1, "default"), call.none());
        if (found == null) {
            return fallback;
        }
        return Boolean.TRUE.equals(run.comparisons.hasKey(dict, call.arg(0)))
                ? found
                : found.whyUnsure().among(List.of(found, fallback));
    }

    private TracedValue setDefault() {
        TracedValue value = get();
        if (!Boolean.TRUE.equals(run.comparisons.hasKey(dict, call.arg(0)))) {
            run.subscripts.set(call.result(dict), call.arg(0), value, call.at().fixed(), call.at());
        }
        return value;
    }

    private TracedValue pop() {
        Boolean present = run.comparisons.hasKey(dict, call.arg(0));
        if (Boolean.FALSE.equals(present) && call.args().size() == 1) {
            throw run.exceptions.raise("KeyError", call.at());
        }
        TracedValue value = get();
        Object key = HashKeys.of(call.arg(0));
        if (present == null && call.args().size() == 1) {
            run.branches.mayRaise(value.whyUnsure());
        }
        if (key == null) {
            run.branches.forget(dict, call.arg(0).whyUnsure());
        } else {
            run.branches.set(dict, key, null);
        }
        return value;
    }

    private TracedValue update() {
        for (TracedValue other : call.args()) {
            boolean isMapping = other.dict() != null
                    || other.doubt() != null
                    || (other.value() instanceof PyObject
                            && !(other.value() instanceof PyIterator)
                            && !(other.value() instanceof DictView));
            if (isMapping) {
                run.subscripts.update(dict, run.subscripts.asMapping(other, call.at()));
            } else {
                addPairs(run.iteration.collect(other, call.at()));
            }
        }
        run.subscripts.update(dict, call.keywords());
        return call.none();
    }

    private void addPairs(PySequence pairs) {
        for (TracedValue pair : List.copyOf(pairs.items.subList(0, Math.min(pairs.items.size(), PySequence.LONGEST)))) {
            run.work(1, call.at());
            run.subscripts.set(
                    call.result(dict),
                    run.subscripts.get(pair, call.result(0L), call.at()),
                    run.subscripts.get(pair, call.result(1L), call.at()),
                    pair.at().fixed(),
                    call.at());
        }
        if (pairs.open != null) {
            run.branches.forget(dict, pairs.open);
        }
    }
}
