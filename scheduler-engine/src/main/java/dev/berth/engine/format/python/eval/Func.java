package dev.berth.engine.format.python.eval;

import static dev.berth.engine.source.Words.code;
import static java.util.Objects.requireNonNull;

import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** A function of the program. */
public final class Func implements Thing {
    /** A parameter; {@code stars} is 1 for {@code *args} and 2 for {@code **kwargs}. */
    record Parameter(
            String name,
            int stars,
            String annotation,
            @Nullable Val fallback,
            Node at) {}

    /** How many calls of one function may be open at once, where it is unknown whether each is made. */
    private static final int MOST_UNSURE_RECURSION = 2;

    private static final int MOST_RECURSION = 24;

    /** {@code staticmethod}, {@code classmethod} or {@code property}; empty for none. */
    String flavour = "";

    @Nullable
    Klass owner;

    private final Run run;
    private final Node node;
    private final Scope closure;
    private @Nullable List<Parameter> parameters;
    private int open;
    private boolean cut;

    private Func(Run run, Node node, Scope closure) {
        this.run = run;
        this.node = node;
        this.closure = closure;
    }

    static Func define(Run run, Node node, Scope scope) {
        Func function = new Func(run, node, scope);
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
        Node list = node.find("parameters");
        for (Node each : list == null ? List.<Node>of() : list.children()) {
            Node name = each.is("identifier") || each.type.endsWith("pattern") ? each : each.get("name");
            Node type = each.find("type");
            Node fallback = each.find("value");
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

    public Node node() {
        return node;
    }

    public String name() {
        return node.is("lambda") ? "lambda" : node.get("name").text();
    }

    @Override
    public Func function() {
        return this;
    }

    @Override
    public Val attribute(String name, Node at) {
        return name.equals("__name__") ? new Val(name(), at.fixed()) : Thing.super.attribute(name, at);
    }

    /** A mapping as this function's first parameter takes it: as the model that annotates it, if one does. */
    public Val argument(Val mapping, Node at) {
        String type = parameters().isEmpty() ? "" : parameters().get(0).annotation;
        Scope holder = closure.holder(type);
        return holder != null
                        && requireNonNull(holder.variables.get(type)).raw() instanceof Klass model
                        && mapping.raw() instanceof Dict fields
                ? model.call(new Call(List.of(), fields, at))
                : mapping;
    }

    /** This function with its first argument given. */
    Thing boundTo(Val self) {
        return new Partial(run, new Val(this, node), Call.of(node, self));
    }

    @Override
    public Val call(Call call) {
        if (open >= (run.possible != null || run.repeats != null ? MOST_UNSURE_RECURSION : MOST_RECURSION)) {
            cut = true;
            return Val.unknown("a recursion that is too deep to follow", call.at());
        }
        Scope scope = closure.inner(run);
        scope.function = this;
        bind(call, scope);
        long requests = run.host.requests();
        open++;
        try {
            if (node.is("lambda")) {
                return run.expressions.value(node.get("body"), scope);
            }
            Flow flow = run.statements.block(node.get("body"), scope);
            if (flow.exit() != Flow.Exit.RETURN || flow.maybe() != null) {
                scope.returned.add(Val.none(call.at()));
            }
            Unknown why = new Unknown("which way " + code(name()) + " goes", node.get("name"));
            return scope.yielded.isEmpty()
                    ? Val.anyOf(scope.returned, why)
                    : run.list(scope.yielded, new Unknown("a generator", node.get("name")), call.at());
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

    private void bind(Call call, Scope scope) {
        Dict keywords = run.dict("").putAll(call.keywords());
        Deque<Val> positional = new ArrayDeque<>(call.args());
        run.work(positional.size() + keywords.entries.size(), call.at());
        for (Parameter parameter : parameters()) {
            Val value;
            if (parameter.stars > 0) {
                value = parameter.stars == 2
                        ? new Val(keywords, call.at().fixed())
                        : run.list(
                                List.copyOf(positional),
                                keywords.open,
                                call.at().fixed());
                positional.clear();
            } else {
                Dict.Entry named = keywords.entries.remove(parameter.name);
                value = !positional.isEmpty()
                        ? positional.remove()
                        : named != null ? named.value() : absent(parameter, keywords.open);
            }
            scope.variables.put(parameter.name, value);
        }
    }

    private static Val absent(Parameter parameter, @Nullable Unknown others) {
        if (parameter.fallback == null) {
            return others != null
                    ? others.spread()
                    : Val.unknown("the parameter " + code(parameter.name), parameter.at);
        }
        return parameter.fallback.or(others);
    }
}
