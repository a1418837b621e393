package dev.berth.engine.python.interpreter;

import static java.util.Objects.requireNonNullElse;

import dev.berth.engine.text.Excerpt;
import java.util.List;
import java.util.Optional;
import java.util.function.Function;
import java.util.function.Supplier;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/** Evaluates statements. */
final class StatementExecutor {
    /** A comment that gives the value of an assignment which Berth could not know. */
    private static final Pattern GIVEN = Pattern.compile(",?[ \\t]*+#[ \\t]*+berth:[ \\t]*+(.+)");

    private final Interpreter run;

    StatementExecutor(Interpreter run) {
        this.run = run;
    }

    private TracedValue value(SyntaxNode node, VariableScope scope) {
        return run.expressions.value(node, scope);
    }

    ControlFlow block(SyntaxNode block, VariableScope scope) {
        return from(block.children(), scope);
    }

    private ControlFlow from(List<SyntaxNode> statements, VariableScope scope) {
        for (int at = 0; at < statements.size(); at++) {
            ControlFlow flow = nested(statements.get(at), scope);
            PyUnknown maybe = flow.maybe();
            if (flow.exit() != ControlFlow.Exit.NEXT && maybe != null && at + 1 < statements.size()) {
                // The rest runs only where the statement did not leave.
                List<SyntaxNode> rest = statements.subList(at + 1, statements.size());
                run.depth += 2;
                try {
                    return ControlFlow.anyOf(
                            run.either(
                                    maybe, List.of(() -> from(rest, scope), () -> new ControlFlow(flow.exit(), null))),
                            maybe);
                } finally {
                    run.depth -= 2;
                }
            } else if (flow.exit() != ControlFlow.Exit.NEXT) {
                return flow;
            }
        }
        return ControlFlow.NEXT;
    }

    private ControlFlow nested(SyntaxNode node, VariableScope scope) {
        run.work(1, node);
        try {
            if (++run.depth > Interpreter.MOST_DEPTH) {
                run.host.gap(node, "it is nested too deeply to follow");
                return ControlFlow.NEXT;
            }
            return statement(node, scope);
        } finally {
            run.depth--;
        }
    }

    private ControlFlow statement(SyntaxNode node, VariableScope scope) {
        switch (node.type) {
            case "expression_statement" -> node.children().forEach(each -> value(each, scope));
            case "return_statement" -> {
                scope.returned.add(node.children().isEmpty() ? TracedValue.none(node) : value(node.first(), scope));
                return new ControlFlow(ControlFlow.Exit.RETURN, null);
            }
            case "break_statement", "continue_statement" -> {
                return new ControlFlow(
                        node.is("break_statement") ? ControlFlow.Exit.BREAK : ControlFlow.Exit.CONTINUE, null);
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
            case "raise_statement" -> throw new Interpreter.Raised(node, true);
            case "import_statement", "import_from_statement" -> run.modules.imports(node, scope);
            case "function_definition" -> {
                SyntaxNode name = node.header().name();
                scope.bind(run, name.text(), new TracedValue(PyFunction.define(run, node, scope), name));
            }
            case "class_definition", "decorated_definition" -> define(node, scope);
            case "global_statement" -> node.children().forEach(name -> scope.declared.put(name.text(), scope.module()));
            case "nonlocal_statement" ->
                node.children()
                        .forEach(name ->
                                scope.declared.put(name.text(), requireNonNullElse(scope.holder(name.text()), scope)));
            case "delete_statement" -> {
                if (node.first().is("subscript")
                        && value(node.first().get("value"), scope).raw() instanceof PyDict dict) {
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
        return ControlFlow.NEXT;
    }

    private ControlFlow branch(List<SyntaxNode> clauses, VariableScope scope) {
        for (int at = 0; at < clauses.size(); at++) {
            SyntaxNode clause = clauses.get(at);
            if (clause.is("else_clause")) {
                return block(clause.get("body"), scope);
            }
            TracedValue condition = value(clause.get("condition"), scope);
            Boolean holds = condition.truth();
            if (holds == null) {
                List<SyntaxNode> rest = clauses.subList(at + 1, clauses.size());
                PyUnknown why = condition.whyUnsure();
                return ControlFlow.anyOf(
                        run.either(
                                why, List.of(() -> block(clause.get("consequence"), scope), () -> branch(rest, scope))),
                        why);
            } else if (holds) {
                return block(clause.get("consequence"), scope);
            }
        }
        return ControlFlow.NEXT;
    }

    /** Only literal patterns and {@code _} are decided. */
    private ControlFlow match(TracedValue subject, List<SyntaxNode> cases, VariableScope scope) {
        if (cases.isEmpty()) {
            return ControlFlow.NEXT;
        }
        SyntaxNode first = cases.get(0);
        Supplier<ControlFlow> taken = () -> block(first.get("consequence"), scope);
        Supplier<ControlFlow> others = () -> match(subject, cases.subList(1, cases.size()), scope);
        SyntaxNode pattern = first.first().first();
        boolean literal = (pattern.is("string") || pattern.is("integer")) && subject.doubt() == null;
        if (first.find("guard") == null && (literal || pattern.text().equals("_"))) {
            return (!literal || value(pattern, scope).raw().equals(subject.raw()) ? taken : others).get();
        }
        PyUnknown why = requireNonNullElse(subject.doubt(), new PyUnknown("a `match` pattern", first));
        return ControlFlow.anyOf(run.either(why, List.of(taken, others)), why);
    }

    private ControlFlow loop(SyntaxNode node, VariableScope scope) {
        Supplier<ControlFlow> body = () -> block(node.get("body"), scope);
        Function<TracedValue, ControlFlow> turn = item -> {
            assign(node.get("left"), item, scope);
            return body.get();
        };
        ControlFlow flow = node.is("for_statement")
                ? LoopExecutor.over(run, value(node.get("right"), scope), node, turn, why -> {})
                : LoopExecutor.whileTrue(run, () -> value(node.get("condition"), scope), node, body);
        SyntaxNode otherwise = node.find("alternative");
        return flow.exit() == ControlFlow.Exit.RETURN
                ? flow
                : otherwise != null && flow.exit() == ControlFlow.Exit.NEXT
                        ? block(otherwise.get("body"), scope)
                        : ControlFlow.NEXT;
    }

    /** A handler is taken only where the program itself raises: what Berth cannot see is taken to succeed. */
    private ControlFlow attempt(SyntaxNode node, VariableScope scope) {
        Function<String, Optional<SyntaxNode>> clause = type -> node.children().stream()
                .filter(each -> each.is(type))
                .findFirst()
                .map(each -> each.children().get(each.children().size() - 1));
        try {
            ControlFlow flow = block(node.get("body"), scope);
            return flow.exit() != ControlFlow.Exit.NEXT
                    ? flow
                    : clause.apply("else_clause")
                            .map(body -> block(body, scope))
                            .orElse(flow);
        } catch (Interpreter.Raised raised) {
            return block(
                    clause.apply("except_clause").filter(body -> raised.failed).orElseThrow(() -> raised), scope);
        } finally {
            clause.apply("finally_clause").ifPresent(body -> block(body, scope));
        }
    }

    private void define(SyntaxNode node, VariableScope scope) {
        SyntaxNode definition = node.is("decorated_definition") ? node.get("definition") : node;
        List<SyntaxNode> decorators = node.equals(definition)
                ? List.of()
                : node.children().stream().filter(each -> each.is("decorator")).toList();
        List<TracedValue> wrappers =
                decorators.stream().map(each -> value(each.first(), scope)).toList();
        TracedValue defined = new TracedValue(
                definition.is("class_definition")
                        ? PyClass.define(run, definition, scope)
                        : PyFunction.define(run, definition, scope),
                definition.get("name"));
        for (int at = wrappers.size() - 1; at >= 0; at--) {
            defined = run.call(wrappers.get(at), CallArguments.of(decorators.get(at), defined));
        }
        scope.bind(run, definition.get("name").text(), defined);
    }

    TracedValue assignment(SyntaxNode node, VariableScope scope) {
        SyntaxNode right = node.find("right");
        if (right == null) {
            return TracedValue.none(node);
        }
        TracedValue value = supplied(node, value(right, scope), scope);
        assign(node.get("left"), value, scope);
        return value;
    }

    /** The value that a comment after an assignment or an argument gives, or else its own. */
    TracedValue supplied(SyntaxNode node, TracedValue own, VariableScope scope) {
        Excerpt text = node.script.excerpt;
        Matcher given = GIVEN.matcher(text.text()).region(node.end, text.text().length());
        return given.lookingAt()
                ? value(
                        ParsedScript.of(text.part(given.start(1), given.end(1)))
                                .root
                                .first()
                                .first(),
                        scope)
                : own;
    }

    void assign(SyntaxNode target, TracedValue value, VariableScope scope) {
        switch (target.type) {
            case "identifier" -> scope.bind(run, target.text(), value);
            case "attribute" ->
                setAttribute(
                        value(target.get("object"), scope),
                        target.get("attribute").text(),
                        value,
                        target);
            case "subscript" ->
                BuiltinMethods.store(
                        run, value(target.get("value"), scope), value(target.get("subscript"), scope), value, target);
            case "as_pattern_target", "parenthesized_expression", "list_splat_pattern" ->
                target.children().forEach(inner -> assign(inner, value, scope));
            default -> {
                PyList items = LoopExecutor.items(run, value);
                List<SyntaxNode> targets = target.children();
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

    void setAttribute(TracedValue owner, String name, TracedValue value, ValuePlace at) {
        PyDict attributes = owner.raw() instanceof HasAttributes object ? object.attributes() : owner.as(PyDict.class);
        if (attributes != null) {
            run.set(attributes, name, new PyDict.Entry(value, at));
        }
    }
}
