package dev.berth.engine.python.interpreter;

import static java.util.Objects.requireNonNull;

import dev.berth.engine.python.syntax.SyntaxNode;
import dev.berth.engine.python.value.CallArguments;
import dev.berth.engine.python.value.MutablePyContainer;
import dev.berth.engine.python.value.PyBool;
import dev.berth.engine.python.value.PyDict;
import dev.berth.engine.python.value.PyFloat;
import dev.berth.engine.python.value.PyInt;
import dev.berth.engine.python.value.PyList;
import dev.berth.engine.python.value.PyObject;
import dev.berth.engine.python.value.PyRange;
import dev.berth.engine.python.value.PySequence;
import dev.berth.engine.python.value.PySet;
import dev.berth.engine.python.value.PyStr;
import dev.berth.engine.python.value.PyTuple;
import dev.berth.engine.python.value.PyUnknown;
import dev.berth.engine.python.value.PyValue;
import dev.berth.engine.python.value.TracedValue;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Python's arithmetic operators and {@code len}, on values of any type. */
public final class OperatorEvaluator {
    private static final Map<String, String> SPECIAL_METHODS = Map.ofEntries(
            Map.entry("+", "add"),
            Map.entry("-", "sub"),
            Map.entry("*", "mul"),
            Map.entry("/", "truediv"),
            Map.entry("//", "floordiv"),
            Map.entry("%", "mod"),
            Map.entry("**", "pow"),
            Map.entry("@", "matmul"),
            Map.entry("<<", "lshift"),
            Map.entry(">>", "rshift"),
            Map.entry("&", "and"),
            Map.entry("|", "or"),
            Map.entry("^", "xor"));

    private final Interpreter interpreter;

    OperatorEvaluator(Interpreter interpreter) {
        this.interpreter = interpreter;
    }

    public TracedValue unary(String operator, TracedValue operand, SyntaxNode at) {
        if (operand.value() instanceof PyFloat real && !operator.equals("~")) {
            return TracedValue.of(operator.equals("-") ? -real.number() : real.number(), at);
        }
        if (operand.whole() != null) {
            return binary(
                    operator.equals("+") ? "+" : "-", TracedValue.of(operator.equals("~") ? -1L : 0L, at), operand, at);
        }
        String method = switch (operator) {
            case "-" -> "__neg__";
            case "+" -> "__pos__";
            default -> "__invert__";
        };
        TracedValue own = operand.value() instanceof PyObject object ? object.special(method, List.of(), at) : null;
        return own != null ? own : interpreter.unknownResult(at, operand);
    }

    public TracedValue binary(String operator, TracedValue left, TracedValue right, SyntaxNode at) {
        TracedValue result = null;
        if (left.value() instanceof PyObject || right.value() instanceof PyObject) {
            result = ofObjects(operator, left, right, at);
        }
        result = result != null ? result : ofPlainValues(operator, left.primitive(), right.primitive(), at);
        if (result != null) {
            return result;
        }
        // The result is unknown. An operator such as `+` may carry over the objects inside its operands, so keep any
        // mutable containers among the operands as candidate values.
        List<TracedValue> containers = Stream.of(left, right)
                .flatMap(each -> each.value() instanceof PyUnknown unknown ? unknown.maybe().stream() : Stream.of(each))
                .filter(each -> each.value() instanceof MutablePyContainer)
                .toList();
        TracedValue unknown = interpreter.unknownResult(at, left, right);
        boolean joinsText = operator.equals("+")
                && containers.isEmpty()
                && Stream.of(left, right)
                        .anyMatch(each -> each.text() != null || !each.pieces().isEmpty());
        return joinsText
                ? interpreter.texts.concatenate(List.of(left, right), at)
                : unknown.whyUnsure().among(containers);
    }

    private @Nullable TracedValue ofObjects(String operator, TracedValue left, TracedValue right, SyntaxNode at) {
        String name = SPECIAL_METHODS.getOrDefault(operator, "");
        TracedValue own =
                left.value() instanceof PyObject object ? object.special("__" + name + "__", List.of(right), at) : null;
        boolean leftMayHandleIt = left.doubt() != null
                || (left.value() instanceof PyInstance instance
                        && instance.type().unreadBase() != null);
        return own == null && !leftMayHandleIt && right.value() instanceof PyObject object
                ? object.special("__r" + name + "__", List.of(left), at)
                : own;
    }

    private @Nullable TracedValue ofPlainValues(String operator, TracedValue left, TracedValue right, SyntaxNode at) {
        if (left.number() != null && right.number() != null) {
            return ofNumbers(operator, left, right, at);
        }
        if (operator.equals("*")) {
            return left.value() instanceof PySequence || left.text() != null
                    ? repeat(left, right, at)
                    : repeat(right, left, at);
        }
        if (left.value() instanceof PyStr template && operator.equals("%")) {
            return interpreter.texts.percent(template.text(), right, at);
        }
        if (left.text() != null && right.text() != null && operator.equals("+")) {
            return interpreter.texts.concatenate(List.of(left, right), at);
        }
        if (left.value() instanceof PySet first && right.value() instanceof PySet second && "|&-^".contains(operator)) {
            return combine(operator, first, second, at);
        }
        if (operator.equals("|") && left.dict() != null && (right.dict() != null || right.doubt() != null)) {
            PyDict both = interpreter.dict("").putAll(requireNonNull(left.dict()));
            interpreter.subscripts.update(both, interpreter.subscripts.asMapping(right, at));
            return new TracedValue(both, at);
        }
        if (operator.equals("+")
                && (left.value() instanceof PyList || left.value() instanceof PyTuple)
                && right.value().getClass() == left.value().getClass()) {
            PySequence first = (PySequence) left.value();
            PySequence second = (PySequence) right.value();
            return like(
                    first,
                    Stream.concat(first.items.stream(), second.items.stream()).toList(),
                    first.open != null ? first.open : second.open,
                    at);
        }
        boolean bothPlain = Stream.of(left, right)
                .allMatch(each -> !(each.value() instanceof PyObject) && each.doubt() == null && !each.isNone());
        if (bothPlain && operator.matches("[-+/]")) {
            throw interpreter.exceptions.raise("TypeError", at);
        }
        return null;
    }

    private @Nullable TracedValue ofNumbers(String operator, TracedValue left, TracedValue right, SyntaxNode at) {
        double first = requireNonNull(left.number());
        double second = requireNonNull(right.number());
        if ((second == 0 && operator.matches("//?|%")) || (first == 0 && second < 0 && operator.equals("**"))) {
            throw interpreter.exceptions.raise("ZeroDivisionError", at);
        }
        Long wholeLeft = left.whole();
        Long wholeRight = right.whole();
        PyValue result = wholeLeft != null && wholeRight != null
                ? Arithmetic.ofIntegers(operator, wholeLeft, wholeRight)
                : Arithmetic.ofFloats(operator, first, second);
        if (result instanceof PyInt bits
                && left.value() instanceof PyBool
                && right.value() instanceof PyBool
                && "&|^".contains(operator)) {
            result = new PyBool(bits.number() != 0);
        }
        return result == null ? null : new TracedValue(result, at);
    }

    private TracedValue like(PySequence model, List<TracedValue> items, @Nullable PyUnknown open, SyntaxNode at) {
        return model instanceof PyList ? interpreter.list(items, open, at) : interpreter.tuple(items, open, at);
    }

    private @Nullable TracedValue repeat(TracedValue repeated, TracedValue times, SyntaxNode at) {
        Long count = times.whole();
        if (repeated.value() instanceof PyStr string) {
            return count == null || (double) count * Math.max(1, string.text().length()) > TextFormatter.LONGEST_STRING
                    ? null
                    : interpreter.texts.checked(string.text().repeat((int) Math.max(0, count)), at);
        }
        if (!(repeated.value() instanceof PySequence sequence)
                || sequence instanceof PyRange
                || (count == null && times.doubt() == null)) {
            return null;
        }
        if (count == null) {
            return like(sequence, sequence.items, times.whyUnsure(), at);
        }
        if ((double) count * Math.max(1, sequence.items.size()) > PySequence.LONGEST) {
            return like(sequence, sequence.items, new PyUnknown(PySequence.TOO_LONG, at), at);
        }
        return like(
                sequence,
                Collections.nCopies((int) Math.max(0, count), sequence.items).stream()
                        .flatMap(List::stream)
                        .toList(),
                sequence.open,
                at);
    }

    /** Returns the union, intersection, difference or symmetric difference of two sets. */
    public TracedValue combine(String operator, PySet first, PySet second, SyntaxNode at) {
        PyUnknown open = first.open != null ? first.open : second.open;
        List<TracedValue> members = new ArrayList<>();
        first.members.forEach((key, member) -> {
            if (open != null || operator.equals("|") || second.members.containsKey(key) == operator.equals("&")) {
                members.add(member);
            }
        });
        second.members.forEach((key, member) -> {
            if (open != null || ("|^".contains(operator) && !first.members.containsKey(key))) {
                members.add(member);
            }
        });
        return interpreter.set(members, open, first.frozen, at);
    }

    /** Evaluates an augmented assignment such as {@code +=}, which mutates a list, set or dict in place. */
    TracedValue inPlace(String operator, TracedValue left, TracedValue right, SyntaxNode at) {
        if (left.value() instanceof PyUnknown unknown
                && unknown.maybe().stream()
                        .anyMatch(each ->
                                each.value() instanceof MutablePyContainer || each.value() instanceof PyInstance)) {
            return interpreter.onEachCandidate(unknown, candidate -> inPlace(operator, candidate, right, at));
        }
        String method = inPlaceMethod(operator, left);
        if (method != null) {
            interpreter.builtins.method(left, method, CallArguments.of(at, right));
            return left;
        }
        TracedValue own = left.value() instanceof PyObject object
                ? object.special("__i" + SPECIAL_METHODS.get(operator) + "__", List.of(right), at)
                : null;
        TracedValue result = own != null ? own : binary(operator, left, right, at);
        return own == null && result.doubt() == null ? new TracedValue(result.value(), at.fixed()) : result;
    }

    private static @Nullable String inPlaceMethod(String operator, TracedValue left) {
        if (left.value() instanceof PyList) {
            return operator.equals("+") ? "extend" : "__imul__";
        }
        if (left.value() instanceof PySet set && !set.frozen) {
            return switch (operator) {
                case "|" -> "update";
                case "&" -> "intersection_update";
                case "-" -> "difference_update";
                default -> "symmetric_difference_update";
            };
        }
        return left.dict() != null ? "update" : null;
    }

    public TracedValue length(TracedValue given, SyntaxNode at) {
        PyValue value = given.value();
        if (value instanceof PyStr string) {
            return TracedValue.of(string.text().codePoints().count(), at);
        }
        if (value instanceof PySequence sequence && sequence.open == null) {
            return TracedValue.of((long) sequence.items.size(), at);
        }
        if (value instanceof PySet set && set.open == null) {
            return TracedValue.of((long) set.members.size(), at);
        }
        if (value instanceof PyDict dict
                && dict.isRealDict()
                && dict.keyDoubt() == null
                && !dict.equals(interpreter.environment)) {
            return TracedValue.of((long) dict.entries.size(), at);
        }
        if (value instanceof PyInt && given.at() instanceof SyntaxNode node && node.isInComment()) {
            return given;
        }
        TracedValue own = value instanceof PyObject object ? object.special("__len__", List.of(), at) : null;
        return own != null ? own : interpreter.unknownResult(at, given);
    }
}
