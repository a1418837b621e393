package dev.berth.engine.format.python.eval;

import static dev.berth.engine.source.Words.code;

import java.math.BigInteger;
import java.util.Collections;
import java.util.List;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Arithmetic and comparison. */
final class Operators {
    private Operators() {}

    static @Nullable Number number(Val value) {
        return value.raw() instanceof Boolean flag ? Long.valueOf(flag ? 1 : 0) : value.as(Number.class);
    }

    static Val apply(Run run, String operator, Val left, Val right, Place at) {
        Number a = number(left);
        Number b = number(right);
        if (a != null && b != null) {
            try {
                Object result = a instanceof Long && b instanceof Long
                        ? whole(operator, a.longValue(), b.longValue())
                        : real(operator, a.doubleValue(), b.doubleValue());
                return result == null ? Val.unknown("the operator " + code(operator), at) : new Val(result, at);
            } catch (ArithmeticException tooLarge) {
                return Val.unknown("a number that is too large, or a division by zero", at);
            }
        }
        if (operator.equals("*") && (left.raw() instanceof Seq || right.raw() instanceof Seq)) {
            return left.raw() instanceof Seq seq
                    ? repeat(run, seq, right, at)
                    : repeat(run, (Seq) right.raw(), left, at);
        }
        if (operator.equals("+") && left.raw() instanceof String first && right.raw() instanceof String second) {
            run.work(first.length() / 100, at);
            return Literals.checked(first + second, at);
        }
        if (operator.equals("+") && (left.raw() instanceof Seq || right.raw() instanceof Seq)) {
            Seq first = Loops.items(run, left);
            Seq second = Loops.items(run, right);
            return run.list(
                    Stream.concat(first.items.stream(), second.items.stream())
                            .limit(Seq.LONGEST + 1)
                            .toList(),
                    first.open != null ? first.open : second.open,
                    at);
        }
        if (operator.equals("|") && left.raw() instanceof Dict first) {
            Dict both = run.dict("").putAll(first);
            Methods.update(run, both, right);
            return new Val(both, at);
        }
        return unsure(left, right, at);
    }

    private static Val unsure(Val left, Val right, Place at) {
        Unknown why = left.doubt() != null ? left.doubt() : right.doubt();
        return why != null ? why.spread() : Val.unknown("an expression that Berth does not evaluate", at);
    }

    private static Val repeat(Run run, Seq seq, Val times, Place at) {
        if (!(number(times) instanceof Long count)) {
            return run.list(seq.items, times.whyUnsure(), at);
        }
        if (count > Seq.LONGEST || count * seq.items.size() > Seq.LONGEST) {
            return run.list(seq.items, new Unknown(Seq.TOO_LONG, at), at);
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

    static Val compare(Run run, String operator, Val left, Val right, Place at) {
        Boolean holds = switch (operator) {
            case "==", "!=", "is", "is not" -> equal(left, right, 0);
            case "in", "not in" -> contains(run, right, left);
            default -> ordered(operator, left, right);
        };
        return holds == null
                ? unsure(left, right, at)
                : new Val(holds != (operator.contains("not") || operator.equals("!=")), at);
    }

    private static @Nullable Boolean ordered(String operator, Val left, Val right) {
        Number a = number(left);
        Number b = number(right);
        if (a == null || b == null) {
            return null;
        }
        return a.doubleValue() == b.doubleValue()
                ? operator.contains("=")
                : (a.doubleValue() < b.doubleValue()) == operator.startsWith("<");
    }

    private static @Nullable Boolean equal(Val left, Val right, int depth) {
        Number a = number(left);
        Number b = number(right);
        if (a != null && b != null) {
            return a.doubleValue() == b.doubleValue();
        }
        if (left.doubt() != null || right.doubt() != null) {
            return null;
        }
        if (left.raw() instanceof Seq first && right.raw() instanceof Seq second) {
            if (first.open != null || second.open != null || depth > 1 || first.items.size() > 100) {
                return null;
            }
            Boolean all = first.items.size() == second.items.size();
            for (int at = 0; at < first.items.size() && Boolean.TRUE.equals(all); at++) {
                all = equal(first.items.get(at), second.items.get(at), depth + 1);
            }
            return all;
        }
        return (left.raw() instanceof Dict && right.raw() instanceof Dict)
                ? null
                : (Boolean) left.raw().equals(right.raw());
    }

    private static @Nullable Boolean contains(Run run, Val whole, Val part) {
        if (whole.raw() instanceof String text) {
            return part.raw() instanceof String piece ? (Boolean) text.contains(piece) : null;
        }
        if (whole.raw() instanceof Dict dict && part.doubt() == null) {
            Val found = dict.get(part.raw());
            // An entry that only one branch made is unknown, with the value that it may have.
            return found == null
                    ? (dict.open == null ? Boolean.FALSE : null)
                    : (found.raw() instanceof Unknown open && !open.maybe().isEmpty()) ? null : Boolean.TRUE;
        }
        Seq seq = Loops.items(run, whole);
        Boolean found = (seq.open == null && seq.items.size() <= Seq.LONGEST) ? Boolean.FALSE : null;
        for (int at = 0; at < seq.items.size() && Boolean.FALSE.equals(found); at++) {
            run.work(1, whole.at());
            found = equal(seq.items.get(at), part, 0);
        }
        return found;
    }
}
