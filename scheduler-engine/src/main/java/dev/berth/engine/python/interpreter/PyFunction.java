package dev.berth.engine.python.interpreter;

import static dev.berth.engine.wording.Words.code;

import dev.berth.engine.python.syntax.SyntaxNode;
import dev.berth.engine.python.value.CallArguments;
import dev.berth.engine.python.value.PyDict;
import dev.berth.engine.python.value.PyUnknown;
import dev.berth.engine.python.value.PyValue;
import dev.berth.engine.python.value.TracedValue;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** A function or lambda of the program. */
public final class PyFunction implements HasSettableAttributes {
    /** How a parameter takes its argument. */
    public enum ParameterKind {
        POSITIONAL_ONLY,
        ORDINARY,
        KEYWORD_ONLY,
        EXTRA_POSITIONAL,
        EXTRA_KEYWORDS
    }

    /** One parameter, with the value of its default if it has one. */
    public record Parameter(
            String name,
            ParameterKind kind,
            String annotation,
            @Nullable TracedValue fallback,
            SyntaxNode at) {}

    /**
     * How many levels of recursion are followed when an unknown condition guards the recursive call. Deeper levels
     * would only repeat the same branches.
     */
    private static final int MOST_UNCERTAIN_RECURSION = 2;

    /** The class that defines this method, where {@code super()} starts its search; null for a plain function. */
    @Nullable
    PyClass owner;

    private final Interpreter interpreter;
    private final SyntaxNode node;
    private final VariableScope closure;
    private final PyDict attributes;
    private @Nullable List<Parameter> parameters;

    /**
     * For each call of this function that has not returned yet, the {@code branchContextId} at its start. That id
     * changes on entering a branch whose condition is unknown, so differing ids reveal recursion under unknown
     * conditions.
     */
    private final Deque<Long> openCalls = new ArrayDeque<>(0);

    /** The number of open calls when the summary of the deeper levels began; -1 while none is being evaluated. */
    private int summaryDepth = -1;

    private long requestsAtOutermostCall;
    private boolean recursionWasCut;
    private boolean called;

    private PyFunction(Interpreter interpreter, SyntaxNode node, VariableScope closure) {
        this.interpreter = interpreter;
        this.node = node;
        this.closure = closure;
        attributes = interpreter.dict("function");
    }

    static PyFunction define(Interpreter interpreter, SyntaxNode node, VariableScope scope) {
        PyFunction function = new PyFunction(interpreter, node, scope);
        if (scope.kind == VariableScope.Kind.CLASS) {
            scope.functionsDefined.add(function);
            interpreter.host.definesMethod(function);
        }
        // Python evaluates parameter defaults at definition time. To save time, constant defaults are evaluated at the
        // first call instead, since most functions are never called.
        if (node.header().computesDefaults()) {
            function.parameters();
        }
        return function;
    }

    /** Returns the user-defined function that a value is, unwrapping partials, bound methods and caches; null if there is none. */
    public static @Nullable PyFunction behind(TracedValue value) {
        return value.value() instanceof FunctionWrapper wrapper
                ? behind(wrapper.wrapped())
                : value.as(PyFunction.class);
    }

    public List<Parameter> parameters() {
        if (parameters == null) {
            parameters = readParameters();
        }
        return parameters;
    }

    private List<Parameter> readParameters() {
        List<Parameter> read = new ArrayList<>();
        SyntaxNode list = node.find("parameters");
        ParameterKind usual = ParameterKind.ORDINARY;
        for (SyntaxNode each : list == null ? List.<SyntaxNode>of() : list.children()) {
            if (each.is("positional_separator")) {
                read.replaceAll(earlier -> new Parameter(
                        earlier.name, ParameterKind.POSITIONAL_ONLY, earlier.annotation, earlier.fallback, earlier.at));
                continue;
            }
            SyntaxNode name = each.is("identifier") || each.type.endsWith("pattern") ? each : each.get("name");
            ParameterKind kind = name.is("dictionary_splat_pattern") ? ParameterKind.EXTRA_KEYWORDS : usual;
            if (name.is("list_splat_pattern") || each.is("keyword_separator")) {
                kind = ParameterKind.EXTRA_POSITIONAL;
                usual = ParameterKind.KEYWORD_ONLY;
            }
            SyntaxNode type = each.find("type");
            SyntaxNode fallback = each.find("value");
            if (!each.is("keyword_separator")) {
                read.add(new Parameter(
                        name.text().replace("*", ""),
                        kind,
                        type == null ? "" : type.text(),
                        fallback == null ? null : interpreter.expressions.value(fallback, closure),
                        each));
            }
        }
        return read;
    }

    public SyntaxNode node() {
        return node;
    }

    public String name() {
        return node.is("lambda") ? "lambda" : node.header().name().text();
    }

    public @Nullable PyClass owner() {
        return owner;
    }

    boolean isMethod() {
        return closure.kind == VariableScope.Kind.CLASS;
    }

    public boolean wasCalled() {
        return called;
    }

    /** Looks up a name in the scope where the function was defined, for example to resolve a type annotation. */
    public @Nullable TracedValue lookUp(String name) {
        return closure.lookUp(name);
    }

    @Override
    public PyDict attributes() {
        return attributes;
    }

    @Override
    public TracedValue attribute(String name, SyntaxNode at) {
        TracedValue own = attributes.get(name);
        if (own != null) {
            return own;
        }
        if (name.equals("__name__")) {
            return TracedValue.of(node.is("lambda") ? "<lambda>" : name(), at.fixed());
        }
        return HasSettableAttributes.super.attribute(name, at);
    }

    @Override
    public void setAttribute(String name, TracedValue value, SyntaxNode at) {
        if (name.matches("__(kw)?defaults__|__code__")) {
            interpreter.host.gap(at, "it assigns to a function's `__defaults__`, `__kwdefaults__` or `__code__`");
        }
        interpreter.branches.set(attributes, name, new PyDict.Entry(value, at));
    }

    @Override
    public boolean isComparedByIdentity() {
        return true;
    }

    @Override
    public void reachesUnreadCode(PyUnknown why, boolean mayChange) {
        interpreter.unread.callBack(new TracedValue(this, node), why);
    }

    @Override
    public TracedValue call(CallArguments call) {
        called = true;
        VariableScope scope = closure.inner(interpreter, VariableScope.Kind.FUNCTION);
        scope.function = this;
        bind(call, scope);
        if (node.isGeneratorFunction()) {
            scope.generator =
                    new PyGenerator(interpreter, node, () -> interpreter.statements.block(node.get("body"), scope));
            return call.result(scope.generator);
        }
        return node.isAsync()
                ? call.result(new PyCoroutine(interpreter, () -> execute(call, scope)))
                : execute(call, scope);
    }

    private TracedValue execute(CallArguments call, VariableScope scope) {
        long level = interpreter.branches.branchContextId();
        boolean isTooDeep = summaryDepth < 0
                ? openCalls.stream()
                                .filter(earlier -> earlier != level)
                                .distinct()
                                .count()
                        >= MOST_UNCERTAIN_RECURSION
                : openCalls.size() > summaryDepth;
        if (isTooDeep) {
            return cutRecursion(call);
        }
        if (openCalls.isEmpty()) {
            requestsAtOutermostCall = interpreter.host.requests();
        }
        openCalls.push(level);
        try {
            if (node.is("lambda")) {
                return interpreter.expressions.value(node.get("body"), scope);
            }
            if (!interpreter.statements.block(node.get("body"), scope).isOnly(PossibleStatementExits.Exit.RETURN)) {
                scope.returned.add(call.none());
            }
            return scope.returned.size() == 1
                    ? scope.returned.get(0)
                    : TracedValue.anyOf(
                            scope.returned,
                            new PyUnknown(
                                    "which `return` in " + code(name()) + " is reached",
                                    node.header().name()));
        } finally {
            openCalls.pop();
            if (openCalls.isEmpty()) {
                if (recursionWasCut && interpreter.host.requests() > requestsAtOutermostCall) {
                    interpreter.host.gap(call.at(), code(name()) + " calls itself too often to follow");
                }
                recursionWasCut = false;
                interpreter.host.left(node);
            }
        }
    }

    /**
     * Stops following a recursion. If it has started work, the deeper levels are summarised: the body is evaluated once
     * more, with unknown arguments and as if repeated. A method is not, since it would lose its {@code self}.
     */
    private TracedValue cutRecursion(CallArguments call) {
        PyUnknown why = new PyUnknown("a recursion that is too deep to follow", call.at());
        call.values().forEach(argument -> interpreter.unread.escape(argument, why, true));
        if (summaryDepth >= 0) {
            return why.traced();
        }
        if (interpreter.host.requests() == requestsAtOutermostCall || isMethod()) {
            recursionWasCut = true;
            return why.traced();
        }
        summaryDepth = openCalls.size();
        try {
            PyDict anything = new PyDict();
            anything.open = why;
            interpreter.branches.repeatedly(
                    why, () -> Awaitable.resolve(interpreter, call(new CallArguments(List.of(), anything, node))));
        } finally {
            summaryDepth = -1;
        }
        return why.traced();
    }

    private void bind(CallArguments call, VariableScope scope) {
        PyDict keywords = interpreter.dict("").putAll(call.keywords());
        Deque<TracedValue> positional = new ArrayDeque<>(call.args());
        interpreter.work(positional.size() + (long) keywords.entries.size(), call.at());
        boolean takesExtraKeywords = false;
        for (Parameter parameter : parameters()) {
            TracedValue value;
            if (parameter.kind == ParameterKind.EXTRA_KEYWORDS) {
                takesExtraKeywords = true;
                value = new TracedValue(keywords, call.at().fixed());
            } else if (parameter.kind == ParameterKind.EXTRA_POSITIONAL) {
                value = interpreter.tuple(
                        Stream.concat(
                                        positional.stream(),
                                        Stream.ofNullable(keywords.open).map(PyUnknown::traced))
                                .toList(),
                        keywords.open,
                        call.at().fixed());
                positional.clear();
            } else if (parameter.kind != ParameterKind.KEYWORD_ONLY && !positional.isEmpty()) {
                value = positional.remove();
            } else {
                value = byKeyword(parameter, keywords, call.at());
            }
            scope.variables.put(parameter.name, value);
        }
        if (!positional.isEmpty()
                || (!takesExtraKeywords && keywords.entries.values().stream().anyMatch(PyDict.Entry::certain))) {
            throw interpreter.exceptions.raise("TypeError", call.at());
        }
    }

    private TracedValue byKeyword(Parameter parameter, PyDict keywords, SyntaxNode call) {
        PyDict.Entry named =
                parameter.kind == ParameterKind.POSITIONAL_ONLY ? null : keywords.entries.remove(parameter.name);
        if (named != null) {
            return named.certain() || parameter.fallback == null
                    ? named.value()
                    : named.value().whyUnsure().among(List.of(named.value(), parameter.fallback));
        }
        if (parameter.fallback != null) {
            return parameter.fallback.or(keywords.open);
        }
        if (keywords.open == null) {
            throw interpreter.exceptions.raise("TypeError", call);
        }
        return keywords.open.traced();
    }

    /**
     * Returns whether a function or a {@code functools.partial} still needs a positional argument; null for any other
     * value. As in {@code inspect.signature}, when a partial sets a parameter by keyword, that parameter and all later
     * ones become keyword-only. For example, with {@code def f(a, b)}, {@code partial(f, a=1)} needs no positional
     * argument, because {@code b} can now only be passed by keyword.
     */
    public static @Nullable Boolean needsPositionalArgument(TracedValue callable) {
        int given = 0;
        Set<Object> keywords = new HashSet<>();
        PyValue inner = callable.value();
        while (inner instanceof PyPartial partial) {
            given += partial.given().args().size();
            keywords.addAll(partial.given().keywords().entries.keySet());
            inner = partial.wrapped().value();
        }
        if (!(inner instanceof PyFunction function)) {
            return null;
        }
        for (Parameter parameter : function.parameters()) {
            if (parameter.kind == ParameterKind.EXTRA_POSITIONAL) {
                return true;
            }
            if (parameter.kind == ParameterKind.KEYWORD_ONLY
                    || parameter.kind == ParameterKind.EXTRA_KEYWORDS
                    || keywords.contains(parameter.name)) {
                return false;
            }
            if (given-- <= 0) {
                return parameter.fallback == null;
            }
        }
        return false;
    }
}
