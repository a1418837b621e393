package dev.berth.engine.python.shell;

import static java.util.Objects.requireNonNullElse;

import dev.berth.engine.collect.Lists;
import dev.berth.engine.python.syntax.PyValueLocation;
import dev.berth.engine.python.syntax.SyntaxNode;
import dev.berth.engine.python.value.PyDict;
import dev.berth.engine.python.value.PyTuple;
import dev.berth.engine.python.value.PyUnknown;
import dev.berth.engine.python.value.TracedValue;
import java.util.List;
import java.util.function.Function;
import java.util.stream.Stream;

/** Evaluates the assignments and declarations of a shell script in one state of its variables. */
record ShellAssignments(ShellState state, WordExpander words, Function<SyntaxNode, PyValueLocation> place) {
    private static final int MOST_ARRAY_ITEMS = 20_000;

    void assign(SyntaxNode node) {
        SyntaxNode target = node.get("name");
        SyntaxNode written = node.find("value");
        TracedValue value =
                written == null ? TracedValue.of("", place.apply(node).fixed()) : valueOf(written);
        if (node.text().startsWith("+=", target.end - node.start)) {
            TracedValue old = requireNonNullElse(
                    state.variables.get(target.text()),
                    value.value() instanceof PyTuple
                            ? TracedValue.tuple(List.of(), value.at())
                            : TracedValue.of("", value.at()));
            if (old.value() instanceof PyTuple first && value.value() instanceof PyTuple more) {
                value = TracedValue.tuple(
                        Stream.concat(first.items.stream(), more.items.stream())
                                .limit(MOST_ARRAY_ITEMS)
                                .toList(),
                        value.at());
            } else {
                value = old.text() == null || value.text() == null
                        ? words.unknown(node)
                        : TracedValue.of(old.text() + value.text(), value.at().fixed());
            }
        }
        state.set(
                target.is("subscript") ? target.first().text() : target.text(),
                target.is("subscript") ? words.unknown(node) : value);
    }

    private TracedValue valueOf(SyntaxNode written) {
        return written.is("array")
                ? TracedValue.tuple(expand(written.children()), place.apply(written))
                : words.joined(written);
    }

    List<TracedValue> expand(List<SyntaxNode> written) {
        return written.stream().flatMap(word -> words.split(word).stream()).toList();
    }

    void declare(SyntaxNode node) {
        boolean exports = node.text().matches("(?s)export\\b.*|declare\\s+-\\w*x.*");
        for (SyntaxNode part : node.children()) {
            if (part.is("variable_assignment")) {
                assign(part);
            } else if (!part.is("variable_name") && !part.text().startsWith("-")) {
                forgetAll(words.unknown(part).whyUnsure());
            }
            if (exports) {
                state.exported.add(
                        part.is("variable_assignment") ? part.get("name").text() : part.text());
            }
        }
    }

    void forgetAll(PyUnknown why) {
        state.variables.entries.replaceAll((name, entry) ->
                name.equals("BASH_SOURCE") ? entry : entry.with(entry.value().or(why)));
        state.variables.open = why;
    }

    /** Returns a command's environment: the exported variables, plus prefix assignments as in {@code A=1 python x.py}. */
    PyDict environmentFor(List<List<SyntaxNode>> command) {
        PyDict environment = state.environment();
        for (List<SyntaxNode> word : Lists.filter(command, ShellAssignments::isAssignment)) {
            environment.put(word.get(0).get("name").text(), assignedValue(word));
        }
        return environment;
    }

    /**
     * Evaluates a variable assignment that tree-sitter may have split into several nodes, such as
     * {@code URL=$host:$port/path}. If it was split, only the form {@code NAME=value} is modelled. Appending
     * ({@code NAME+=value}) or setting an array item ({@code NAME[0]=value}) then makes the variable unknown.
     */
    void assignRegrouped(List<SyntaxNode> word) {
        SyntaxNode first = word.get(0);
        if (word.size() == 1) {
            assign(first);
        } else {
            String name = first.text().replaceFirst("(?s)\\W.*", "");
            state.set(name, first.text().startsWith(name + "=") ? assignedValue(word) : words.unknown(first));
        }
    }

    static boolean isAssignment(List<SyntaxNode> word) {
        return word.get(0).is("variable_assignment");
    }

    private TracedValue assignedValue(List<SyntaxNode> word) {
        List<SyntaxNode> pieces = Stream.concat(
                        Stream.ofNullable(word.get(0).find("value")),
                        word.stream().skip(1))
                .toList();
        return pieces.isEmpty() ? TracedValue.of("", place.apply(word.get(0)).fixed()) : words.joined(pieces);
    }
}
