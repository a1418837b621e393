package dev.berth.engine.format.python.eval;

import static dev.berth.engine.source.Words.code;
import static dev.berth.engine.source.Words.quote;
import static java.util.Objects.requireNonNull;

import java.util.ArrayList;
import java.util.List;
import java.util.function.Consumer;
import java.util.function.Supplier;
import java.util.regex.Pattern;

/** Evaluates expressions. */
final class Expressions {
    /** The names of functions that most likely change a dict or a list that they are given. */
    private static final Pattern CHANGES =
            Pattern.compile("(?i).*(update|merge|fill|override|populate|shuffle|apply)\\w*");

    private final Run run;

    Expressions(Run run) {
        this.run = run;
    }

    Val value(Node node, Scope scope) {
        run.work(1, node);
        try {
            if (++run.depth > Run.MOST_DEPTH) {
                run.host.gap(node, "it is nested too deeply to follow");
                return Val.unknown("code that is nested too deeply to follow", node);
            }
            return evaluate(node, scope);
        } finally {
            run.depth--;
        }
    }

    private Val evaluate(Node node, Scope scope) {
        return switch (node.type) {
            case "identifier" -> variable(node, scope);
            case "integer", "float" -> Literals.number(node);
            case "true", "false" -> new Val(node.is("true"), node);
            case "none" -> Val.none(node);
            case "string", "concatenated_string" -> Literals.string(node, inner -> value(inner, scope));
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
            case "lambda" -> new Val(Func.define(run, node, scope), node);
            case "await" -> Promise.resolve(value(node.first(), scope));
            case "assignment" -> run.statements.assignment(node, scope);
            case "augmented_assignment" -> augment(node, scope);
            case "named_expression" -> assigned(node.get("name"), value(node.get("value"), scope), scope);
            case "as_pattern" -> assigned(node.get("alias"), value(node.first(), scope), scope);
            case "yield" -> {
                scope.yielded.add(node.children().isEmpty() ? Val.none(node) : value(node.first(), scope));
                yield Val.unknown("a generator", node);
            }
            case "conditional_expression" ->
                choose(
                        value(node.children().get(1), scope),
                        () -> value(node.first(), scope),
                        () -> value(node.children().get(node.children().size() - 1), scope));
            case "boolean_operator" -> {
                Val left = value(node.get("left"), scope);
                Supplier<Val> right = () -> value(node.get("right"), scope);
                yield logic(node.get("operator").is("and"), left, right);
            }
            case "not_operator" ->
                choose(value(node.get("argument"), scope), () -> new Val(false, node), () -> new Val(true, node));
            case "comparison_operator" -> compare(node, scope);
            case "unary_operator" ->
                Operators.apply(
                        run, node.get("operator").type, new Val(0L, node), value(node.get("argument"), scope), node);
            case "binary_operator" ->
                Operators.apply(
                        run,
                        node.get("operator").type,
                        value(node.get("left"), scope),
                        value(node.get("right"), scope),
                        node);
            default -> Val.unknown("an expression that Berth does not evaluate", node);
        };
    }

    private Val variable(Node node, Scope scope) {
        Scope holder = scope.holder(node.text());
        Val found = holder == null ? Builtins.named(run, node, scope) : holder.variables.get(node.text());
        return found != null ? found : Val.unknown("the name " + code(node.text()), node);
    }

    private Val assigned(Node target, Val value, Scope scope) {
        run.statements.assign(target, value, scope);
        return value;
    }

    private Val choose(Val condition, Supplier<Val> then, Supplier<Val> otherwise) {
        Boolean holds = condition.truth();
        return holds == null
                ? Val.anyOf(run.either(condition.whyUnsure(), List.of(then, otherwise)), condition.whyUnsure())
                : holds ? then.get() : otherwise.get();
    }

    /** An unknown side does not matter where the other decides. */
    private Val logic(boolean and, Val left, Supplier<Val> right) {
        Val result = and ? choose(left, right, () -> left) : choose(left, () -> left, right);
        Unknown open = left.truth() == null && left.doubt() != null ? result.as(Unknown.class) : null;
        boolean decided = open != null
                && open.maybe().stream().anyMatch(each -> each.raw().equals(!and))
                && requireNonNull(left.doubt()).maybe().isEmpty();
        return decided ? new Val(!and, result.at().fixed()) : result;
    }

    private Val compare(Node node, Scope scope) {
        List<Node> operators = node.all("operators");
        Val left = value(node.first(), scope);
        Val result = new Val(true, node);
        for (int at = 0;
                at < operators.size()
                        && at + 1 < node.children().size()
                        && result.raw().equals(true);
                at++) {
            Val right = value(node.children().get(at + 1), scope);
            result = Operators.compare(run, operators.get(at).type, left, right, node);
            left = right;
        }
        return result;
    }

    private Val augment(Node node, Scope scope) {
        Val left = value(node.get("left"), scope);
        Val right = value(node.get("right"), scope);
        String operator = node.get("operator").type.replace("=", "");
        if ((left.raw() instanceof Seq && operator.equals("+"))
                || (left.raw() instanceof Dict && operator.equals("|"))) {
            return Methods.call(run, left, operator.equals("+") ? "extend" : "update", Call.of(node, right));
        }
        return assigned(node.get("left"), Operators.apply(run, operator, left, right, node.fixed()), scope);
    }

    private Val sequence(Node node, Scope scope) {
        List<Val> items = new ArrayList<>();
        Unknown open = null;
        for (Node item : node.children()) {
            Seq own = item.is("list_splat")
                    ? Loops.items(run, value(item.first(), scope))
                    : new Seq(List.of(value(item, scope)), 0);
            if (own.items.size() > Seq.LONGEST) {
                return run.list(own.items, null, node);
            }
            items.addAll(own.items);
            open = own.open != null ? own.open : open;
        }
        return run.list(items, open, node);
    }

    private Val dictionary(Node node, Scope scope) {
        Val dict = new Val(run.dict(""), node);
        for (Node entry : node.children()) {
            if (entry.is("pair")) {
                Methods.store(run, dict, value(entry.get("key"), scope), value(entry.get("value"), scope), entry);
            } else {
                Methods.update(run, (Dict) dict.raw(), value(entry.first(), scope));
            }
        }
        ((Dict) dict.raw()).written = node;
        return dict;
    }

    private Val comprehension(Node node, Scope outer) {
        Scope scope = new Scope(run, outer, outer.inPackage);
        Node body = node.get("body");
        Val result = body.is("pair") ? new Val(run.dict(""), node) : run.list(List.of(), null, node);
        Runnable add = body.is("pair")
                ? () -> Methods.store(
                        run, result, value(body.get("key"), scope), value(body.get("value"), scope), body.fixed())
                : () -> Methods.call(run, result, "append", Call.of(node, value(body, scope)));
        clauses(node.children().subList(1, node.children().size()), scope, add, why -> Methods.forget(result, why));
        return result;
    }

    private Flow clauses(List<Node> clauses, Scope scope, Runnable add, Consumer<Unknown> onUnknown) {
        if (clauses.isEmpty()) {
            add.run();
            return Flow.NEXT;
        }
        Node clause = clauses.get(0);
        Supplier<Flow> inner = () -> clauses(clauses.subList(1, clauses.size()), scope, add, onUnknown);
        if (clause.is("for_in_clause")) {
            return Loops.over(
                    run,
                    value(clause.get("right"), scope),
                    clause,
                    item -> {
                        run.statements.assign(clause.get("left"), item, scope);
                        return inner.get();
                    },
                    onUnknown);
        }
        choose(value(clause.first(), scope), () -> new Val(inner.get(), clause), () -> new Val(Flow.NEXT, clause));
        return Flow.NEXT;
    }

    private Val subscript(Node node, Scope scope) {
        Val owner = value(node.get("value"), scope);
        Node index = node.get("subscript");
        if (!index.is("slice")) {
            return Methods.item(owner, value(index, scope), node);
        }
        int colon = index.children().isEmpty() || index.first().start > index.start ? index.start : index.first().end;
        Val from = colon == index.start ? new Val(0L, node) : value(index.first(), scope);
        List<Val> rest = index.children().stream()
                .filter(each -> each.start > colon)
                .map(each -> value(each, scope))
                .toList();
        boolean plain = rest.size() < 2 && !index.text().contains("::");
        return plain
                ? Methods.slice(
                        run, owner, from, rest.isEmpty() ? new Val((long) Integer.MAX_VALUE, node) : rest.get(0), node)
                : Val.unknown("a slice with a step", node);
    }

    private Val call(Node node, Scope scope) {
        Node function = node.get("function");
        Val owner = function.is("attribute") ? value(function.get("object"), scope) : null;
        String method = owner == null ? "" : function.get("attribute").text();
        Val callee = owner == null ? value(function, scope) : run.attribute(owner, method, function);
        Call call = arguments(node, scope);
        // The method of an unknown actor asks for nothing more; an unknown function or class does.
        if (owner != null
                && method.equals("remote")
                && owner.raw() instanceof Unknown open
                && !open.member()
                && open.maybe().isEmpty()) {
            run.host.gap(node, "what this `.remote` starts comes from " + open.reason());
        }
        Val result = run.call(callee, call);
        if (callee.doubt() != null
                && result.doubt() != null
                && node.parent != null
                && node.parent.is("expression_statement")
                && CHANGES.matcher(function.text()).matches()) {
            call.args().stream()
                    .limit(1)
                    .forEach(first ->
                            Methods.forget(first, new Unknown("what " + quote(function.text()) + " does to it", node)));
        }
        return result;
    }

    Call arguments(Node node, Scope scope) {
        Node list = node.get("arguments");
        Call call = new Call(new ArrayList<>(), run.dict(""), node);
        for (Node argument : list.is("argument_list") ? list.children() : List.of(list)) {
            if (argument.is("keyword_argument")) {
                call.keywords()
                        .entries
                        .put(
                                argument.get("name").text(),
                                new Dict.Entry(
                                        run.statements.supplied(argument, value(argument.get("value"), scope), scope),
                                        argument));
            } else if (argument.is("dictionary_splat")) {
                Methods.update(run, call.keywords(), value(argument.first(), scope));
            } else if (argument.is("list_splat")) {
                Seq items = Loops.items(run, value(argument.first(), scope));
                call.args().addAll(items.items.subList(0, Math.min(items.items.size(), Seq.LONGEST)));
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
