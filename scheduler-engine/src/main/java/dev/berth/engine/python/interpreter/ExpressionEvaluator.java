package dev.berth.engine.python.interpreter;

import static dev.berth.engine.wording.Words.code;
import static dev.berth.engine.wording.Words.quote;
import static java.util.Objects.requireNonNull;

import java.util.ArrayList;
import java.util.List;
import java.util.function.Consumer;
import java.util.function.Supplier;
import java.util.regex.Pattern;

/** Evaluates expressions. */
final class ExpressionEvaluator {
    /** The names of functions that most likely change a dict or a list that they are given. */
    private static final Pattern CHANGES =
            Pattern.compile("(?i).*(update|merge|fill|override|populate|shuffle|apply)\\w*");

    private final Interpreter run;

    ExpressionEvaluator(Interpreter run) {
        this.run = run;
    }

    TracedValue value(SyntaxNode node, VariableScope scope) {
        run.work(1, node);
        try {
            if (++run.depth > Interpreter.MOST_DEPTH) {
                run.host.gap(node, "it is nested too deeply to follow");
                return TracedValue.unknown("code that is nested too deeply to follow", node);
            }
            return evaluate(node, scope);
        } finally {
            run.depth--;
        }
    }

    private TracedValue evaluate(SyntaxNode node, VariableScope scope) {
        return switch (node.type) {
            case "identifier" -> variable(node, scope);
            case "integer", "float" -> LiteralParser.number(node);
            case "true", "false" -> new TracedValue(node.is("true"), node);
            case "none" -> TracedValue.none(node);
            case "string", "concatenated_string" -> LiteralParser.string(node, inner -> value(inner, scope));
            case "parenthesized_expression" -> value(node.first(), scope);
            case "list", "tuple", "set", "expression_list" -> sequence(node, scope);
            case "dictionary" -> dictionary(node, scope);
            case "list_comprehension", "set_comprehension", "generator_expression", "dictionary_comprehension" ->
                comprehension(node, scope);
            case "attribute" ->
                run.attribute(
                        value(node.get("object"), scope), node.get("attribute").text(), node);
            case "subscript" -> subscript(node, scope);
            case "call" -> call(node, scope);
            case "lambda" -> new TracedValue(PyFunction.define(run, node, scope), node);
            case "await" -> ObjectRef.resolve(value(node.first(), scope));
            case "assignment" -> run.statements.assignment(node, scope);
            case "augmented_assignment" -> augment(node, scope);
            case "named_expression" -> assigned(node.get("name"), value(node.get("value"), scope), scope);
            case "as_pattern" -> assigned(node.get("alias"), value(node.first(), scope), scope);
            case "yield" -> {
                scope.yielded.add(node.children().isEmpty() ? TracedValue.none(node) : value(node.first(), scope));
                yield TracedValue.unknown("a generator", node);
            }
            case "conditional_expression" ->
                choose(
                        value(node.children().get(1), scope),
                        () -> value(node.first(), scope),
                        () -> value(node.children().get(node.children().size() - 1), scope));
            case "boolean_operator" -> {
                TracedValue left = value(node.get("left"), scope);
                Supplier<TracedValue> right = () -> value(node.get("right"), scope);
                yield logic(node.get("operator").is("and"), left, right);
            }
            case "not_operator" ->
                choose(
                        value(node.get("argument"), scope),
                        () -> new TracedValue(false, node),
                        () -> new TracedValue(true, node));
            case "comparison_operator" -> compare(node, scope);
            case "unary_operator" ->
                Operators.apply(
                        run,
                        node.get("operator").type,
                        new TracedValue(0L, node),
                        value(node.get("argument"), scope),
                        node);
            case "binary_operator" ->
                Operators.apply(
                        run,
                        node.get("operator").type,
                        value(node.get("left"), scope),
                        value(node.get("right"), scope),
                        node);
            default -> TracedValue.unknown("an expression that Berth does not evaluate", node);
        };
    }

    private TracedValue variable(SyntaxNode node, VariableScope scope) {
        VariableScope holder = scope.holder(node.text());
        TracedValue found =
                holder == null ? BuiltinFunctions.named(run, node, scope) : holder.variables.get(node.text());
        return found != null ? found : TracedValue.unknown("the name " + code(node.text()), node);
    }

    private TracedValue assigned(SyntaxNode target, TracedValue value, VariableScope scope) {
        run.statements.assign(target, value, scope);
        return value;
    }

    private TracedValue choose(TracedValue condition, Supplier<TracedValue> then, Supplier<TracedValue> otherwise) {
        Boolean holds = condition.truth();
        return holds == null
                ? TracedValue.anyOf(run.either(condition.whyUnsure(), List.of(then, otherwise)), condition.whyUnsure())
                : holds ? then.get() : otherwise.get();
    }

    /** An unknown side does not matter where the other decides. */
    private TracedValue logic(boolean and, TracedValue left, Supplier<TracedValue> right) {
        TracedValue result = and ? choose(left, right, () -> left) : choose(left, () -> left, right);
        PyUnknown open = left.truth() == null && left.doubt() != null ? result.as(PyUnknown.class) : null;
        boolean decided = open != null
                && open.maybe().stream().anyMatch(each -> each.raw().equals(!and))
                && requireNonNull(left.doubt()).maybe().isEmpty();
        return decided ? new TracedValue(!and, result.at().fixed()) : result;
    }

    private TracedValue compare(SyntaxNode node, VariableScope scope) {
        List<SyntaxNode> operators = node.all("operators");
        TracedValue left = value(node.first(), scope);
        TracedValue result = new TracedValue(true, node);
        for (int at = 0;
                at < operators.size()
                        && at + 1 < node.children().size()
                        && result.raw().equals(true);
                at++) {
            TracedValue right = value(node.children().get(at + 1), scope);
            result = Operators.compare(run, operators.get(at).type, left, right, node);
            left = right;
        }
        return result;
    }

    private TracedValue augment(SyntaxNode node, VariableScope scope) {
        TracedValue left = value(node.get("left"), scope);
        TracedValue right = value(node.get("right"), scope);
        String operator = node.get("operator").type.replace("=", "");
        if ((left.raw() instanceof PyList && operator.equals("+"))
                || (left.raw() instanceof PyDict && operator.equals("|"))) {
            return BuiltinMethods.call(
                    run, left, operator.equals("+") ? "extend" : "update", CallArguments.of(node, right));
        }
        return assigned(node.get("left"), Operators.apply(run, operator, left, right, node.fixed()), scope);
    }

    private TracedValue sequence(SyntaxNode node, VariableScope scope) {
        List<TracedValue> items = new ArrayList<>();
        PyUnknown open = null;
        for (SyntaxNode item : node.children()) {
            PyList own = item.is("list_splat")
                    ? LoopExecutor.items(run, value(item.first(), scope))
                    : new PyList(List.of(value(item, scope)), 0);
            if (own.items.size() > PyList.LONGEST) {
                return run.list(own.items, null, node);
            }
            items.addAll(own.items);
            open = own.open != null ? own.open : open;
        }
        return run.list(items, open, node);
    }

    private TracedValue dictionary(SyntaxNode node, VariableScope scope) {
        TracedValue dict = new TracedValue(run.dict(""), node);
        for (SyntaxNode entry : node.children()) {
            if (entry.is("pair")) {
                BuiltinMethods.store(
                        run, dict, value(entry.get("key"), scope), value(entry.get("value"), scope), entry);
            } else {
                BuiltinMethods.update(run, (PyDict) dict.raw(), value(entry.first(), scope));
            }
        }
        ((PyDict) dict.raw()).written = node;
        return dict;
    }

    private TracedValue comprehension(SyntaxNode node, VariableScope outer) {
        VariableScope scope = new VariableScope(run, outer, outer.inPackage);
        SyntaxNode body = node.get("body");
        TracedValue result = body.is("pair") ? new TracedValue(run.dict(""), node) : run.list(List.of(), null, node);
        Runnable add = body.is("pair")
                ? () -> BuiltinMethods.store(
                        run, result, value(body.get("key"), scope), value(body.get("value"), scope), body.fixed())
                : () -> BuiltinMethods.call(run, result, "append", CallArguments.of(node, value(body, scope)));
        clauses(
                node.children().subList(1, node.children().size()),
                scope,
                add,
                why -> BuiltinMethods.forget(result, why));
        return result;
    }

    private ControlFlow clauses(
            List<SyntaxNode> clauses, VariableScope scope, Runnable add, Consumer<PyUnknown> onUnknown) {
        if (clauses.isEmpty()) {
            add.run();
            return ControlFlow.NEXT;
        }
        SyntaxNode clause = clauses.get(0);
        Supplier<ControlFlow> inner = () -> clauses(clauses.subList(1, clauses.size()), scope, add, onUnknown);
        if (clause.is("for_in_clause")) {
            return LoopExecutor.over(
                    run,
                    value(clause.get("right"), scope),
                    clause,
                    item -> {
                        run.statements.assign(clause.get("left"), item, scope);
                        return inner.get();
                    },
                    onUnknown);
        }
        choose(
                value(clause.first(), scope),
                () -> new TracedValue(inner.get(), clause),
                () -> new TracedValue(ControlFlow.NEXT, clause));
        return ControlFlow.NEXT;
    }

    private TracedValue subscript(SyntaxNode node, VariableScope scope) {
        TracedValue owner = value(node.get("value"), scope);
        SyntaxNode index = node.get("subscript");
        if (!index.is("slice")) {
            return BuiltinMethods.item(owner, value(index, scope), node);
        }
        int colon = index.children().isEmpty() || index.first().start > index.start ? index.start : index.first().end;
        TracedValue from = colon == index.start ? new TracedValue(0L, node) : value(index.first(), scope);
        List<TracedValue> rest = index.children().stream()
                .filter(each -> each.start > colon)
                .map(each -> value(each, scope))
                .toList();
        boolean plain = rest.size() < 2 && !index.text().contains("::");
        return plain
                ? BuiltinMethods.slice(
                        run,
                        owner,
                        from,
                        rest.isEmpty() ? new TracedValue((long) Integer.MAX_VALUE, node) : rest.get(0),
                        node)
                : TracedValue.unknown("a slice with a step", node);
    }

    private TracedValue call(SyntaxNode node, VariableScope scope) {
        SyntaxNode function = node.get("function");
        TracedValue owner = function.is("attribute") ? value(function.get("object"), scope) : null;
        String method = owner == null ? "" : function.get("attribute").text();
        TracedValue callee = owner == null ? value(function, scope) : run.attribute(owner, method, function);
        CallArguments call = arguments(node, scope);
        // The method of an unknown actor asks for nothing more; an unknown function or class does.
        if (owner != null
                && method.equals("remote")
                && owner.raw() instanceof PyUnknown open
                && !open.member()
                && open.maybe().isEmpty()) {
            run.host.gap(node, "what this `.remote` starts comes from " + open.reason());
        }
        TracedValue result = run.call(callee, call);
        if (callee.doubt() != null
                && result.doubt() != null
                && node.parent != null
                && node.parent.is("expression_statement")
                && CHANGES.matcher(function.text()).matches()) {
            call.args().stream()
                    .limit(1)
                    .forEach(first -> BuiltinMethods.forget(
                            first, new PyUnknown("what " + quote(function.text()) + " does to it", node)));
        }
        return result;
    }

    CallArguments arguments(SyntaxNode node, VariableScope scope) {
        SyntaxNode list = node.get("arguments");
        CallArguments call = new CallArguments(new ArrayList<>(), run.dict(""), node);
        for (SyntaxNode argument : list.is("argument_list") ? list.children() : List.of(list)) {
            if (argument.is("keyword_argument")) {
                call.keywords()
                        .entries
                        .put(
                                argument.get("name").text(),
                                new PyDict.Entry(
                                        run.statements.supplied(argument, value(argument.get("value"), scope), scope),
                                        argument));
            } else if (argument.is("dictionary_splat")) {
                BuiltinMethods.update(run, call.keywords(), value(argument.first(), scope));
            } else if (argument.is("list_splat")) {
                PyList items = LoopExecutor.items(run, value(argument.first(), scope));
                call.args().addAll(items.items.subList(0, Math.min(items.items.size(), PyList.LONGEST)));
                run.work(call.args().size(), argument);
                call.keywords().open = items.open != null ? items.open : call.keywords().open;
            } else {
                call.args().add(value(argument, scope));
            }
        }
        call.keywords().written = list;
        return call;
    }
}
