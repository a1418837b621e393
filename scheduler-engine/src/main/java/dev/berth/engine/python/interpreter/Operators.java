package dev.berth.engine.python.interpreter;

import static dev.berth.engine.wording.Words.code;

import java.math.BigInteger;
import java.util.Collections;
import java.util.List;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Arithmetic and comparison. */
final class Operators {
    private Operators() {}

    static @Nullable Number number(TracedValue value) {
        return value.raw() instanceof Boolean flag ? Long.valueOf(flag ? 1 : 0) : value.as(Number.class);
    }

    static TracedValue apply(Interpreter run, String operator, TracedValue left, TracedValue right, ValuePlace at) {
        Number a = number(left);
        Number b = number(right);
        if (a != null && b != null) {
            try {
                Object result = a instanceof Long && b instanceof Long
                        ? whole(operator, a.longValue(), b.longValue())
                        : real(operator, a.doubleValue(), b.doubleValue());
                return result == null
                        ? TracedValue.unknown("the operator " + code(operator), at)
                        : new TracedValue(result, at);
            } catch (ArithmeticException tooLarge) {
                return TracedValue.unknown("a number that is too large, or a division by zero", at);
            }
        }
        if (operator.equals("*") && (left.raw() instanceof PyList || right.raw() instanceof PyList)) {
            return left.raw() instanceof PyList seq
                    ? repeat(run, seq, right, at)
                    : repeat(run, (PyList) right.raw(), left, at);
        }
        if (operator.equals("+") && left.raw() instanceof String first && right.raw() instanceof String second) {
            run.work(first.length() / 100, at);
            return LiteralParser.checked(first + second, at);
        }
        if (operator.equals("+") && (left.raw() instanceof PyList || right.raw() instanceof PyList)) {
            PyList first = LoopExecutor.items(run, left);
            PyList second = LoopExecutor.items(run, right);
            return run.list(
                    Stream.concat(first.items.stream(), second.items.stream())
                            .limit(PyList.LONGEST + 1)
                            .toList(),
                    first.open != null ? first.open : second.open,
                    at);
        }
        if (operator.equals("|") && left.raw() instanceof PyDict first) {
            PyDict both = run.dict("").putAll(first);
            BuiltinMethods.update(run, both, right);
            return new TracedValue(both, at);
        }
        return unsure(left, right, at);
    }

    private static TracedValue unsure(TracedValue left, TracedValue right, ValuePlace at) {
        PyUnknown why = left.doubt() != null ? left.doubt() : right.doubt();
        return why != null ? why.spread() : TracedValue.unknown("an expression that Berth does not evaluate", at);
    }

    private static TracedValue repeat(Interpreter run, PyList seq, TracedValue times, ValuePlace at) {
        if (!(number(times) instanceof Long count)) {
            return run.list(seq.items, times.whyUnsure(), at);
        }
        if (count > PyList.LONGEST || count * seq.items.size() > PyList.LONGEST) {
            return run.list(seq.items, new PyUnknown(PyList.TOO_LONG, at), at);
        }
        return run.list(
                Collections.nCopies((int) Math.max(0, count), seq.items).stream()
                        .flatMap(List::stream)
                        .toList(),
                seq.open,
                at);
    }

    private static @Nullable Object whole(String operator, long a, long b) {
        return switch (operator) {
            case "+" -> Math.addExact(a, b);
            case "-" -> Math.subtractExact(a, b);
            case "*" -> Math.multiplyExact(a, b);
            case "//" -> Math.floorDiv(a, b);
            case "%" -> Math.floorMod(a, b);
            case "**" ->
                b < 0
                        ? real(operator, (double) a, (double) b)
                        : (Object) BigInteger.valueOf(a)
                                .pow((int) Math.min(b, 64 + b % 2))
                                .longValueExact();
            case "<<" -> BigInteger.valueOf(a).shiftLeft((int) Math.min(b, 64)).longValueExact();
            case ">>" -> a >> Math.min(b, 63);
            case "&" -> a & b;
            case "|" -> a | b;
            default -> real(operator, (double) a, (double) b);
        };
    }

    private static @Nullable Object real(String operator, double a, double b) {
        double result = switch (operator) {
            case "+" -> a + b;
            case "-" -> a - b;
            case "*" -> a * b;
            case "/" -> a / b;
            case "//" -> Math.floor(a / b);
            case "%" -> a - b * Math.floor(a / b);
            case "**" -> Math.pow(a, b);
            default -> Double.NaN;
        };
        return Double.isFinite(result) ? (Object) result : null;
    }

    static TracedValue compare(Interpreter run, String operator, TracedValue left, TracedValue right, ValuePlace at) {
        Boolean holds = switch (operator) {
            case "==", "!=", "is", "is not" -> equal(left, right, 0);
            case "in", "not in" -> contains(run, right, left);
            default -> ordered(operator, left, right);
        };
        return holds == null
                ? unsure(left, right, at)
                : new TracedValue(holds != (operator.contains("not") || operator.equals("!=")), at);
    }

    private static @Nullable Boolean ordered(String operator, TracedValue left, TracedValue right) {
        Number a = number(left);
        Number b = number(right);
        if (a == null || b == null) {
            return null;
        }
        return a.doubleValue() == b.doubleValue()
                ? operator.contains("=")
                : (a.doubleValue() < b.doubleValue()) == operator.startsWith("<");
    }

    private static @Nullable Boolean equal(TracedValue left, TracedValue right, int depth) {
        Number a = number(left);
        Number b = number(right);
        if (a != null && b != null) {
            return a.doubleValue() == b.doubleValue();
        }
        if (left.doubt() != null || right.doubt() != null) {
            return null;
        }
        if (left.raw() instanceof PyList first && right.raw() instanceof PyList second) {
            if (first.open != null || second.open != null || depth > 1 || first.items.size() > 100) {
                return null;
            }
            Boolean all = first.items.size() == second.items.size();
            for (int at = 0; at < first.items.size() && Boolean.TRUE.equals(all); at++) {
                all = equal(first.items.get(at), second.items.get(at), depth + 1);
            }
            return all;
        }
        return (left.raw() instanceof PyDict && right.raw() instanceof PyDict)
                ? null
                : (Boolean) left.raw().equals(right.raw());
    }

    private static @Nullable Boolean contains(Interpreter run, TracedValue whole, TracedValue part) {
        if (whole.raw() instanceof String text) {
            return part.raw() instanceof String piece ? (Boolean) text.contains(piece) : null;
        }
        if (whole.raw() instanceof PyDict dict && part.doubt() == null) {
            TracedValue found = dict.get(part.raw());
            // An entry that only one branch made is unknown, with the value that it may have.
            return found == null
                    ? (dict.open == null ? Boolean.FALSE : null)
                    : (found.raw() instanceof PyUnknown open && !open.maybe().isEmpty()) ? null : Boolean.TRUE;
        }
        PyList seq = LoopExecutor.items(run, whole);
        Boolean found = (seq.open == null && seq.items.size() <= PyList.LONGEST) ? Boolean.FALSE : null;
        for (int at = 0; at < seq.items.size() && Boolean.FALSE.equals(found); at++) {
            run.work(1, whole.at());
            found = equal(seq.items.get(at), part, 0);
        }
        return found;
    }
}
