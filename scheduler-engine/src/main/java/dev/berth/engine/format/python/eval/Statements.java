package dev.berth.engine.format.python.eval;

import static java.util.Objects.requireNonNullElse;

import dev.berth.engine.source.Excerpt;
import java.util.List;
import java.util.Optional;
import java.util.function.Function;
import java.util.function.Supplier;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/** Evaluates statements. */
final class Statements {
    /** A comment that gives the value of an assignment which Berth could not know. */
    private static final Pattern GIVEN = Pattern.compile(",?[ \\t]*+#[ \\t]*+berth:[ \\t]*+(.+)");

    private final Run run;

    Statements(Run run) {
        this.run = run;
    }

    private Val value(Node node, Scope scope) {
        return run.expressions.value(node, scope);
    }

    Flow block(Node block, Scope scope) {
        return from(block.children(), scope);
    }

    private Flow from(List<Node> statements, Scope scope) {
        for (int at = 0; at < statements.size(); at++) {
            Flow flow = nested(statements.get(at), scope);
            Unknown maybe = flow.maybe();
            if (flow.exit() != Flow.Exit.NEXT && maybe != null && at + 1 < statements.size()) {
                // The rest runs only where the statement did not leave.
                List<Node> rest = statements.subList(at + 1, statements.size());
                run.depth += 2;
                try {
                    return Flow.anyOf(
                            run.either(maybe, List.of(() -> from(rest, scope), () -> new Flow(flow.exit(), null))),
                            maybe);
                } finally {
                    run.depth -= 2;
                }
            } else if (flow.exit() != Flow.Exit.NEXT) {
                return flow;
            }
        }
        return Flow.NEXT;
    }

    private Flow nested(Node node, Scope scope) {
        run.work(1, node);
        try {
            if (++run.depth > Run.MOST_DEPTH) {
                run.host.gap(node, "it is nested too deeply to follow");
                return Flow.NEXT;
            }
            return statement(node, scope);
        } finally {
            run.depth--;
        }
    }

    private Flow statement(Node node, Scope scope) {
        switch (node.type) {
            case "expression_statement" -> node.children().forEach(each -> value(each, scope));
            case "return_statement" -> {
                scope.returned.add(node.children().isEmpty() ? Val.none(node) : value(node.first(), scope));
                return new Flow(Flow.Exit.RETURN, null);
            }
            case "break_statement", "continue_statement" -> {
                return new Flow(node.is("break_statement") ? Flow.Exit.BREAK : Flow.Exit.CONTINUE, null);
            }
            case "if_statement" -> {
                return branch(
                        Stream.concat(Stream.of(node), node.all("alternative").stream())
                                .toList(),
                        scope);
            }
            case "for_statement", "while_statement" -> {
                return loop(node, scope);
            }
            case "try_statement" -> {
                return attempt(node, scope);
            }
            case "with_statement" -> {
                node.first().children().forEach(item -> value(item.get("value"), scope));
                return block(node.get("body"), scope);
            }
            case "match_statement" -> {
                return match(value(node.get("subject"), scope), node.get("body").children(), scope);
            }
            case "raise_statement" -> throw new Run.Raised(node, true);
            case "import_statement", "import_from_statement" -> run.modules.imports(node, scope);
            case "function_definition" -> {
                Node name = node.header().name();
                scope.bind(run, name.text(), new Val(Func.define(run, node, scope), name));
            }
            case "class_definition", "decorated_definition" -> define(node, scope);
            case "global_statement" -> node.children().forEach(name -> scope.declared.put(name.text(), scope.module()));
            case "nonlocal_statement" ->
                node.children()
                        .forEach(name ->
                                scope.declared.put(name.text(), requireNonNullElse(scope.holder(name.text()), scope)));
            case "delete_statement" -> {
                if (node.first().is("subscript")
                        && value(node.first().get("value"), scope).raw() instanceof Dict dict) {
                    run.set(dict, value(node.first().get("subscript"), scope).raw(), null);
                }
            }
            // What can still be read around a fault of syntax is.
            case "ERROR" ->
                node.children().stream()
                        .filter(each -> each.type.endsWith("_statement") || each.type.endsWith("_definition"))
                        .forEach(each -> nested(each, scope));
            default -> {}
        }
        return Flow.NEXT;
    }

    private Flow branch(List<Node> clauses, Scope scope) {
        for (int at = 0; at < clauses.size(); at++) {
            Node clause = clauses.get(at);
            if (clause.is("else_clause")) {
                return block(clause.get("body"), scope);
            }
            Val condition = value(clause.get("condition"), scope);
            Boolean holds = condition.truth();
            if (holds == null) {
                List<Node> rest = clauses.subList(at + 1, clauses.size());
                Unknown why = condition.whyUnsure();
                return Flow.anyOf(
                        run.either(
                                why, List.of(() -> block(clause.get("consequence"), scope), () -> branch(rest, scope))),
                        why);
            } else if (holds) {
                return block(clause.get("consequence"), scope);
            }
        }
        return Flow.NEXT;
    }

    /** Only literal patterns and {@code _} are decided. */
    private Flow match(Val subject, List<Node> cases, Scope scope) {
        if (cases.isEmpty()) {
            return Flow.NEXT;
        }
        Node first = cases.get(0);
        Supplier<Flow> taken = () -> block(first.get("consequence"), scope);
        Supplier<Flow> others = () -> match(subject, cases.subList(1, cases.size()), scope);
        Node pattern = first.first().first();
        boolean literal = (pattern.is("string") || pattern.is("integer")) && subject.doubt() == null;
        if (first.find("guard") == null && (literal || pattern.text().equals("_"))) {
            return (!literal || value(pattern, scope).raw().equals(subject.raw()) ? taken : others).get();
        }
        Unknown why = requireNonNullElse(subject.doubt(), new Unknown("a `match` pattern", first));
        return Flow.anyOf(run.either(why, List.of(taken, others)), why);
    }

    private Flow loop(Node node, Scope scope) {
        Supplier<Flow> body = () -> block(node.get("body"), scope);
        Function<Val, Flow> turn = item -> {
            assign(node.get("left"), item, scope);
            return body.get();
        };
        Flow flow = node.is("for_statement")
                ? Loops.over(run, value(node.get("right"), scope), node, turn, why -> {})
                : Loops.whileTrue(run, () -> value(node.get("condition"), scope), node, body);
        Node otherwise = node.find("alternative");
        return flow.exit() == Flow.Exit.RETURN
                ? flow
                : otherwise != null && flow.exit() == Flow.Exit.NEXT ? block(otherwise.get("body"), scope) : Flow.NEXT;
    }

    /** A handler is taken only where the program itself raises: what Berth cannot see is taken to succeed. */
    private Flow attempt(Node node, Scope scope) {
        Function<String, Optional<Node>> clause = type -> node.children().stream()
                .filter(each -> each.is(type))
                .findFirst()
                .map(each -> each.children().get(each.children().size() - 1));
        try {
            Flow flow = block(node.get("body"), scope);
            return flow.exit() != Flow.Exit.NEXT
                    ? flow
                    : clause.apply("else_clause")
                            .map(body -> block(body, scope))
                            .orElse(flow);
        } catch (Run.Raised raised) {
            return block(
                    clause.apply("except_clause").filter(body -> raised.failed).orElseThrow(() -> raised), scope);
        } finally {
            clause.apply("finally_clause").ifPresent(body -> block(body, scope));
        }
    }

    private void define(Node node, Scope scope) {
        Node definition = node.is("decorated_definition") ? node.get("definition") : node;
        List<Node> decorators = node.equals(definition)
                ? List.of()
                : node.children().stream().filter(each -> each.is("decorator")).toList();
        List<Val> wrappers =
                decorators.stream().map(each -> value(each.first(), scope)).toList();
        Val defined = new Val(
                definition.is("class_definition")
                        ? Klass.define(run, definition, scope)
                        : Func.define(run, definition, scope),
                definition.get("name"));
        for (int at = wrappers.size() - 1; at >= 0; at--) {
            defined = run.call(wrappers.get(at), Call.of(decorators.get(at), defined));
        }
        scope.bind(run, definition.get("name").text(), defined);
    }

    Val assignment(Node node, Scope scope) {
        Node right = node.find("right");
        if (right == null) {
            return Val.none(node);
        }
        Val value = supplied(node, value(right, scope), scope);
        assign(node.get("left"), value, scope);
        return value;
    }

    /** The value that a comment after an assignment or an argument gives, or else its own. */
    Val supplied(Node node, Val own, Scope scope) {
        Excerpt text = node.script.excerpt;
        Matcher given = GIVEN.matcher(text.text()).region(node.end, text.text().length());
        return given.lookingAt()
                ? value(
                        Script.of(text.part(given.start(1), given.end(1)))
                                .root
                                .first()
                                .first(),
                        scope)
                : own;
    }

    void assign(Node target, Val value, Scope scope) {
        switch (target.type) {
            case "identifier" -> scope.bind(run, target.text(), value);
            case "attribute" ->
                setAttribute(
                        value(target.get("object"), scope),
                        target.get("attribute").text(),
                        value,
                        target);
            case "subscript" ->
                Methods.store(
                        run, value(target.get("value"), scope), value(target.get("subscript"), scope), value, target);
            case "as_pattern_target", "parenthesized_expression", "list_splat_pattern" ->
                target.children().forEach(inner -> assign(inner, value, scope));
            default -> {
                Seq items = Loops.items(run, value);
                List<Node> targets = target.children();
                boolean fits = items.open == null
                        && items.items.size() == targets.size()
                        && targets.stream().noneMatch(each -> each.is("list_splat_pattern"));
                for (int at = 0; at < targets.size(); at++) {
                    assign(
                            targets.get(at),
                            fits ? items.items.get(at) : value.whyUnsure().spread(),
                            scope);
                }
            }
        }
    }

    void setAttribute(Val owner, String name, Val value, Place at) {
        Dict attributes = owner.raw() instanceof HasAttributes object ? object.attributes() : owner.as(Dict.class);
        if (attributes != null) {
            run.set(attributes, name, new Dict.Entry(value, at));
        }
    }
}
