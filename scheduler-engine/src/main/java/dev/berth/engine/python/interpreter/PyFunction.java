package dev.berth.engine.python.interpreter;

import static dev.berth.engine.wording.Words.code;
import static java.util.Objects.requireNonNull;

import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** A function of the program. */
public final class PyFunction implements PyObject {
    /** A parameter; {@code stars} is 1 for {@code *args} and 2 for {@code **kwargs}. */
    record Parameter(
            String name,
            int stars,
            String annotation,
            @Nullable TracedValue fallback,
            SyntaxNode at) {}

    /** How many calls of one function may be open at once, where it is unknown whether each is made. */
    private static final int MOST_UNSURE_RECURSION = 2;

    private static final int MOST_RECURSION = 24;

    /** {@code staticmethod}, {@code classmethod} or {@code property}; empty for none. */
    String flavour = "";

    @Nullable
    PyClass owner;

    private final Interpreter run;
    private final SyntaxNode node;
    private final VariableScope closure;
    private @Nullable List<Parameter> parameters;
    private int open;
    private boolean cut;

    private PyFunction(Interpreter run, SyntaxNode node, VariableScope closure) {
        this.run = run;
        this.node = node;
        this.closure = closure;
    }

    static PyFunction define(Interpreter run, SyntaxNode node, VariableScope scope) {
        PyFunction function = new PyFunction(run, node, scope);
        // Python evaluates defaults now. Plain ones can wait for a call, which most functions of a program never get.
        if (node.header().computesDefaults()) {
            function.parameters = function.readParameters();
        }
        return function;
    }

    List<Parameter> parameters() {
        if (parameters == null) {
            parameters = readParameters();
        }
        return parameters;
    }

    private List<Parameter> readParameters() {
        List<Parameter> read = new ArrayList<>();
        SyntaxNode list = node.find("parameters");
        for (SyntaxNode each : list == null ? List.<SyntaxNode>of() : list.children()) {
            SyntaxNode name = each.is("identifier") || each.type.endsWith("pattern") ? each : each.get("name");
            SyntaxNode type = each.find("type");
            SyntaxNode fallback = each.find("value");
            int stars = name.is("dictionary_splat_pattern")
                    ? 2
                    : name.is("list_splat_pattern") || each.is("keyword_separator") ? 1 : 0;
            if (!each.is("positional_separator")) {
                read.add(new Parameter(
                        name.text().replace("*", ""),
                        stars,
                        type == null ? "" : type.text(),
                        fallback == null ? null : run.expressions.value(fallback, closure),
                        each));
            }
        }
        return read;
    }

    public SyntaxNode node() {
        return node;
    }

    public String name() {
        return node.is("lambda") ? "lambda" : node.get("name").text();
    }

    @Override
    public PyFunction function() {
        return this;
    }

    @Override
    public TracedValue attribute(String name, SyntaxNode at) {
        return name.equals("__name__") ? new TracedValue(name(), at.fixed()) : PyObject.super.attribute(name, at);
    }

    /** A mapping as this function's first parameter takes it: as the model that annotates it, if one does. */
    public TracedValue argument(TracedValue mapping, SyntaxNode at) {
        String type = parameters().isEmpty() ? "" : parameters().get(0).annotation;
        VariableScope holder = closure.holder(type);
        return holder != null
                        && requireNonNull(holder.variables.get(type)).raw() instanceof PyClass model
                        && mapping.raw() instanceof PyDict fields
                ? model.call(new CallArguments(List.of(), fields, at))
                : mapping;
    }

    /** This function with its first argument given. */
    PyObject boundTo(TracedValue self) {
        return new PyPartial(run, new TracedValue(this, node), CallArguments.of(node, self));
    }

    @Override
    public TracedValue call(CallArguments call) {
        if (open >= (run.possible != null || run.repeats != null ? MOST_UNSURE_RECURSION : MOST_RECURSION)) {
            cut = true;
            return TracedValue.unknown("a recursion that is too deep to follow", call.at());
        }
        VariableScope scope = closure.inner(run);
        scope.function = this;
        bind(call, scope);
        long requests = run.host.requests();
        open++;
        try {
            if (node.is("lambda")) {
                return run.expressions.value(node.get("body"), scope);
            }
            ControlFlow flow = run.statements.block(node.get("body"), scope);
            if (flow.exit() != ControlFlow.Exit.RETURN || flow.maybe() != null) {
                scope.returned.add(TracedValue.none(call.at()));
            }
            PyUnknown why = new PyUnknown("which way " + code(name()) + " goes", node.get("name"));
            return scope.yielded.isEmpty()
                    ? TracedValue.anyOf(scope.returned, why)
                    : run.list(scope.yielded, new PyUnknown("a generator", node.get("name")), call.at());
        } finally {
            if (--open == 0 && cut && run.host.requests() > requests) {
                run.host.gap(call.at(), code(name()) + " calls itself too often to follow");
            }
            cut &= open > 0;
            if (open == 0) {
                run.host.left(node);
            }
        }
    }

    private void bind(CallArguments call, VariableScope scope) {
        PyDict keywords = run.dict("").putAll(call.keywords());
        Deque<TracedValue> positional = new ArrayDeque<>(call.args());
        run.work(positional.size() + keywords.entries.size(), call.at());
        for (Parameter parameter : parameters()) {
            TracedValue value;
            if (parameter.stars > 0) {
                value = parameter.stars == 2
                        ? new TracedValue(keywords, call.at().fixed())
                        : run.list(
                                List.copyOf(positional),
                                keywords.open,
                                call.at().fixed());
                positional.clear();
            } else {
                PyDict.Entry named = keywords.entries.remove(parameter.name);
                value = !positional.isEmpty()
                        ? positional.remove()
                        : named != null ? named.value() : absent(parameter, keywords.open);
            }
            scope.variables.put(parameter.name, value);
        }
    }

    private static TracedValue absent(Parameter parameter, @Nullable PyUnknown others) {
        if (parameter.fallback == null) {
            return others != null
                    ? others.spread()
                    : TracedValue.unknown("the parameter " + code(parameter.name), parameter.at);
        }
        return parameter.fallback.or(others);
    }
}
