package dev.berth.engine.python.stdlib;

import static java.util.Objects.requireNonNullElse;

import dev.berth.engine.collect.Lists;
import dev.berth.engine.python.builtin.LazyIterators;
import dev.berth.engine.python.interpreter.Interpreter;
import dev.berth.engine.python.interpreter.PyIterator;
import dev.berth.engine.python.syntax.SyntaxNode;
import dev.berth.engine.python.value.CallArguments;
import dev.berth.engine.python.value.PySequence;
import dev.berth.engine.python.value.PyUnknown;
import dev.berth.engine.python.value.TracedValue;
import java.util.Collections;
import java.util.List;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** The common iterators of {@code itertools}. */
record ItertoolsModel(Interpreter interpreter) implements JavaLibraryModel {
    private static final int MOST_FACTORS = 8;

    @Override
    public @Nullable TracedValue call(String function, CallArguments call) {
        return switch (function) {
            case "itertools.count" ->
                call.fits(0, 2, "start", "step")
                        ? call.result(LazyIterators.counting(
                                interpreter,
                                requireNonNullElse(call.get(0, "start"), call.result(0L)),
                                requireNonNullElse(call.get(1, "step"), call.result(1L)),
                                call.at()))
                        : null;
            case "itertools.repeat" -> call.fits(1, 2) ? repeat(call) : null;
            case "itertools.cycle" -> call.fits(1, 1) ? cycle(call) : null;
            case "itertools.islice" -> call.fits(2, 3) ? slice(call) : null;
            case "itertools.chain" ->
                call.fits(0, Integer.MAX_VALUE)
                        ? call.result(new Chain(
                                interpreter, interpreter.iteration.over(call.args(), null, call.at()), call.at()))
                        : null;
            case "itertools.chain.from_iterable" ->
                call.fits(1, 1)
                        ? call.result(new Chain(
                                interpreter, interpreter.iteration.iterator(call.arg(0), call.at()), call.at()))
                        : null;
            case "itertools.product" -> call.fits(1, MOST_FACTORS, "repeat") ? product(call) : null;
            case "itertools.accumulate" -> call.fits(1, 1) ? runningSums(call) : null;
            default -> null;
        };
    }

    private PyIterator numbers(CallArguments call) {
        return LazyIterators.counting(interpreter, call.result(0L), call.result(1L), call.at());
    }

    private TracedValue repeat(CallArguments call) {
        TracedValue endless = LazyIterators.combining(interpreter, call, List.of(numbers(call)), turn -> call.arg(0));
        return call.args().size() == 1
                ? endless
                : requireNonNullElse(
                        slice(CallArguments.of(call.at(), endless, call.arg(1))),
                        call.arg(0).or(call.arg(1).whyUnsure()));
    }

    private @Nullable TracedValue cycle(CallArguments call) {
        if (!(call.arg(0).value() instanceof PySequence all) || all.open != null || all.items.isEmpty()) {
            return null;
        }
        TracedValue length = call.result((long) all.items.size());
        return LazyIterators.combining(
                interpreter,
                call,
                List.of(numbers(call)),
                turn -> interpreter.subscripts.get(
                        call.arg(0), interpreter.operators.binary("%", turn.get(0), length, call.at()), call.at()));
    }

    private @Nullable TracedValue slice(CallArguments call) {
        Long start = call.args().size() == 3 ? call.arg(1).whole() : Long.valueOf(0);
        Long stop = call.arg(call.args().size() - 1).whole();
        if (start == null || stop == null || start < 0 || stop < start) {
            return null;
        }
        PyIterator source = interpreter.iteration.iterator(call.arg(0), call.at());
        return call.result(new PyIterator(interpreter, call.at()) {
            private long taken;

            @Override
            protected @Nullable TracedValue advance() {
                while (taken < stop) {
                    TracedValue item = pull(source);
                    if (item == null || ++taken > start) {
                        return item;
                    }
                }
                return null;
            }

            @Override
            protected TracedValue makeAnyItem(PyUnknown why) {
                return source.anyItem(why);
            }
        });
    }

    private TracedValue runningSums(CallArguments call) {
        PyIterator source = interpreter.iteration.iterator(call.arg(0), call.at());
        return call.result(new PyIterator(interpreter, call.at()) {
            private @Nullable TracedValue sum;

            @Override
            protected @Nullable TracedValue advance() {
                TracedValue item = pull(source);
                if (item == null) {
                    return null;
                }
                sum = sum == null ? item : interpreter.operators.binary("+", sum, item, at);
                return sum;
            }

            @Override
            protected TracedValue makeAnyItem(PyUnknown why) {
                return why.among(List.of(source.anyItem(why), why.traced()));
            }
        });
    }

    private @Nullable TracedValue product(CallArguments call) {
        Long repeat = requireNonNullElse(call.keywords().get("repeat"), call.result(1L))
                .whole();
        if (repeat == null || repeat < 1 || repeat > MOST_FACTORS) {
            return null;
        }
        List<PySequence> given = Lists.map(call.args(), iterable -> interpreter.iteration.collect(iterable, call.at()));
        List<PySequence> factors = Collections.nCopies(repeat.intValue(), given).stream()
                .flatMap(List::stream)
                .toList();
        PyUnknown open = factors.stream()
                .flatMap(factor -> Stream.ofNullable(factor.open))
                .findFirst()
                .orElse(null);
        double size =
                factors.stream().mapToDouble(factor -> factor.items.size()).reduce(1, (left, right) -> left * right);
        if (open != null || size > PySequence.LONGEST) {
            PyUnknown why = open != null ? open : new PyUnknown(PySequence.TOO_LONG, call.at());
            return call.result(interpreter.iteration.over(
                    List.of(TracedValue.tuple(
                            Lists.map(
                                    factors,
                                    factor -> interpreter
                                            .iteration
                                            .over(factor.items, why, call.at())
                                            .anyItem(why)),
                            call.at())),
                    why,
                    call.at()));
        }
        interpreter.work(((long) size) * factors.size(), call.at());
        List<List<TracedValue>> rows = List.of(List.of());
        for (PySequence factor : factors) {
            rows = rows.stream()
                    .flatMap(row -> factor.items.stream()
                            .map(item ->
                                    Stream.concat(row.stream(), Stream.of(item)).toList()))
                    .toList();
        }
        return call.result(interpreter.iteration.over(
                Lists.map(rows, row -> TracedValue.tuple(row, call.at().fixed())), null, call.at()));
    }

    /** Goes through several iterables, one after another. */
    private static final class Chain extends PyIterator {
        private final PyIterator iterables;
        private @Nullable PyIterator current;

        Chain(Interpreter interpreter, PyIterator iterables, SyntaxNode at) {
            super(interpreter, at);
            this.iterables = iterables;
        }

        @Override
        protected @Nullable TracedValue advance() {
            while (open == null) {
                TracedValue item = current == null ? null : pull(current);
                if (item != null || open != null) {
                    return item;
                }
                TracedValue next = pull(iterables);
                if (next == null) {
                    return null;
                }
                current = interpreter.iteration.iterator(next, at);
            }
            return null;
        }

        @Override
        protected TracedValue makeAnyItem(PyUnknown why) {
            TracedValue later =
                    interpreter.iteration.iterator(iterables.anyItem(why), at).anyItem(why);
            return current == null ? later : why.among(List.of(current.anyItem(why), later));
        }
    }
}
