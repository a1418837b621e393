package dev.berth.engine.python.shell;

import static dev.berth.engine.wording.Words.quote;
import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;
import static java.util.stream.Collectors.joining;

import dev.berth.engine.collect.Lists;
import dev.berth.engine.python.syntax.ParsedScript;
import dev.berth.engine.python.syntax.PyValueLocation;
import dev.berth.engine.python.syntax.ShellOrConfigValueLocation;
import dev.berth.engine.python.syntax.SyntaxNode;
import dev.berth.engine.python.value.PyDict;
import dev.berth.engine.python.value.PyUnknown;
import dev.berth.engine.python.value.TracedValue;
import dev.berth.engine.text.SourceMappedText;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.BiFunction;
import java.util.function.Supplier;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Evaluates a shell script without running it. A statement's result is whether it succeeds, or null if that is unknown.
 * An external command is assumed to succeed, except in a condition, where its result is unknown.
 */
public final class ShellInterpreter {
    private static final int MOST_STATEMENTS = 20_000;
    private static final int MOST_DEPTH = 100;

    /** Scripts that only activate an environment. They are seldom in the repository, and start nothing. */
    private static final Pattern ACTIVATION = Pattern.compile(".*(activate|conda\\.sh|bashrc|profile)[\"']?");

    /** Thrown for the shell's {@code exit}, {@code return}, {@code break} and {@code continue}. */
    private static final class Jump extends RuntimeException {
        private static final long serialVersionUID = 1;

        final String keyword;
        final boolean fails;

        Jump(String keyword, boolean fails) {
            super(null, null, false, false);
            this.keyword = keyword;
            this.fails = fails;
        }
    }

    private final ShellCommandListener runner;
    private final Map<ParsedScript, BiFunction<Integer, Integer, PyValueLocation>> placers = new HashMap<>();
    private ShellState state;
    private @Nullable PyUnknown possible;
    private @Nullable PyUnknown repeats;

    /** What the commands of a {@code $(...)} have printed; null outside one. */
    private @Nullable List<TracedValue> output;

    private boolean inBackground;
    private boolean inCondition;
    private int statements;
    private int depth;

    /**
     * Creates a shell with the environment and directory of the command {@code start}, whose words become {@code $0},
     * {@code $1} and so on.
     */
    public ShellInterpreter(ShellCommandListener runner, ShellCommandListener.Command start) {
        this.runner = runner;
        state = new ShellState(start.environment(), start.words(), start.directory());
        possible = start.possible();
        repeats = start.repeats();
        inBackground = start.inBackground();
    }

    /** Evaluates a script. {@code place} maps a start and end offset in the script to a location in the user's files. */
    public void run(SourceMappedText script, BiFunction<Integer, Integer, PyValueLocation> place) {
        state.variables.put("BASH_SOURCE", state.arguments.get(0));
        try {
            evaluate(script, place);
        } catch (Jump left) {
            if (left.fails && possible == null) {
                runner.gap(
                        place.apply(0, 1),
                        "the script stops with an error, with the arguments and variables that Berth was given");
            }
        }
    }

    private void evaluate(SourceMappedText text, BiFunction<Integer, Integer, PyValueLocation> place) {
        ParsedScript script = ParsedScript.ofShell(text);
        placers.put(script, place);
        if (!script.isValid() || script.isTooLarge()) {
            runner.gap(
                    placeOf(script.root().fault().orElse(script.root())), "Berth cannot parse this as a shell script");
        }
        sequence(script.root().children());
    }

    private PyValueLocation placeOf(SyntaxNode node) {
        return requireNonNull(placers.get(node.script)).apply(node.start, node.end);
    }

    private ShellAssignments assignments() {
        return new ShellAssignments(state, words(), this::placeOf);
    }

    private ShellFileWrites writes() {
        return new ShellFileWrites(runner, words(), this::placeOf);
    }

    private WordExpander words() {
        return new WordExpander(state, this::placeOf, this::substitute);
    }

    private @Nullable Boolean sequence(List<SyntaxNode> all) {
        Boolean result = true;
        for (SyntaxNode statement : all) {
            boolean outer = inBackground;
            inBackground |= statement
                    .script
                    .excerpt()
                    .text()
                    .substring(
                            statement.end,
                            Math.min(
                                    statement.end + 8,
                                    statement.script.excerpt().text().length()))
                    .matches("(?s)[ \\t]*&(?!&).*");
            try {
                result = statement(statement);
            } finally {
                inBackground = outer;
            }
        }
        return result;
    }

    private @Nullable Boolean statement(SyntaxNode node) {
        if (++statements > MOST_STATEMENTS || depth >= MOST_DEPTH) {
            runner.gap(placeOf(node), "the script runs more statements, or nests them deeper, than Berth follows");
            throw new Jump("exit", false);
        }
        depth++;
        try {
            return execute(node);
        } finally {
            depth--;
        }
    }

    private @Nullable Boolean execute(SyntaxNode node) {
        switch (node.type) {
            case "command" -> {
                return command(node);
            }
            case "variable_assignment" -> assignments().assign(node);
            case "variable_assignments", "compound_statement", "do_group" -> {
                return node.text().startsWith("((") ? arithmeticCommand(node.first()) : sequence(node.children());
            }
            case "declaration_command" -> assignments().declare(node);
            case "unset_command" -> node.children().forEach(name -> state.variables.entries.remove(name.text()));
            case "redirected_statement" -> {
                writes().forgetOverwrittenFiles(node, state.directory);
                Boolean succeeds = node.find("body") == null ? Boolean.TRUE : statement(node.get("body"));
                for (SyntaxNode next : HereDocument.commandsAfterMarker(node)) {
                    either(node, () -> statement(next), () -> {});
                }
                return succeeds;
            }
            case "subshell" -> {
                return inSubshell(() -> sequence(node.children()));
            }
            case "pipeline" -> {
                node.children().forEach(part -> inSubshell(() -> statement(part)));
                Optional.ofNullable(output).ifPresent(printed -> printed.add(words().unknown(node)));
                return inCondition ? null : Boolean.TRUE;
            }
            case "list" -> {
                return list(node);
            }
            case "negated_command" -> {
                return ShellArithmeticAndConditions.not(condition(List.of(node.first())));
            }
            case "test_command" -> {
                return node.text().startsWith("((")
                        ? arithmeticCommand(node.first())
                        : new ShellArithmeticAndConditions(words()).test(node);
            }
            case "if_statement" ->
                conditional(node, Lists.filter(node.children(), part -> part.type.endsWith("_clause")));
            case "case_statement" ->
                choose(
                        words().orEmptyIfUnset(node.get("value")),
                        Lists.filter(node.children(), part -> part.is("case_item")));
            case "for_statement" -> forEach(node);
            case "while_statement", "c_style_for_statement" -> whileLoop(node);
            case "function_definition" -> state.functions.put(node.get("name").text(), node.get("body"));
            default -> runner.gap(placeOf(node), "Berth does not follow this part of the script");
        }
        return true;
    }

    private @Nullable Boolean arithmeticCommand(SyntaxNode expression) {
        Long value = new ShellArithmeticAndConditions(words()).value(expression);
        return value == null ? null : Boolean.valueOf(value != 0);
    }

    private @Nullable Boolean inSubshell(Supplier<@Nullable Boolean> body) {
        ShellState outer = state;
        state = state.copy();
        try {
            return body.get();
        } catch (Jump left) {
            return !left.fails;
        } finally {
            state = outer;
        }
    }

    private TracedValue substitute(SyntaxNode node) {
        List<TracedValue> outer = output;
        List<TracedValue> printed = new ArrayList<>();
        output = printed;
        try {
            inSubshell(() -> sequence(node.children()));
        } finally {
            output = outer;
        }
        return printed.size() == 1
                        && printed.get(0).text() != null
                        && !node.text().contains(">&")
                ? new TracedValue(printed.get(0).value(), placeOf(node).fixed())
                : words().unknown(node);
    }

    private @Nullable Boolean condition(List<SyntaxNode> commands) {
        boolean outer = inCondition;
        inCondition = true;
        try {
            return sequence(commands);
        } finally {
            inCondition = outer;
        }
    }

    private @Nullable Boolean list(SyntaxNode node) {
        boolean isAnd = node.text()
                .substring(node.first().end - node.start, node.last().start - node.start)
                .contains("&&");
        Boolean first = (isAnd || node.first().text().startsWith("cd "))
                ? statement(node.first())
                : condition(List.of(node.first()));
        if (first != null) {
            return first == isAnd ? statement(node.last()) : first;
        }
        either(node.first(), () -> statement(node.last()), () -> {});
        return (inCondition || isAnd) ? null : Boolean.TRUE;
    }

    /**
     * Evaluates both arms of a branch whose condition is unknown, and merges their variables. An arm that exits with an
     * error is dropped, because the script is assumed to succeed.
     */
    private void either(SyntaxNode condition, Runnable then, Runnable otherwise) {
        PyUnknown why = new PyUnknown("the condition " + quote(condition.text()), placeOf(condition));
        PyUnknown outer = possible;
        ShellState before = state;
        List<ShellState> ends = new ArrayList<>();
        Jump skipsRest = null;
        for (Runnable way : List.of(then, otherwise)) {
            possible = requireNonNullElse(outer, why);
            state = before.copy();
            try {
                way.run();
                ends.add(state);
            } catch (Jump left) {
                if (!left.fails) {
                    skipsRest = left;
                    ends.add(state);
                }
            }
        }
        possible = skipsRest == null ? outer : possible;
        if (ends.isEmpty()) {
            throw new Jump("exit", true);
        }
        state = ends.get(0);
        ends.forEach(end -> state.mergeWith(end, why));
        Optional.ofNullable(output).ifPresent(printed -> printed.add(why.traced()));
    }

    /**
     * Evaluates a shell {@code if} statement, starting at one of its clauses.
     *
     * @param clause the {@code if} itself, or one of its {@code elif} and {@code else} clauses
     * @param later the clauses that follow it
     */
    private void conditional(SyntaxNode clause, List<SyntaxNode> later) {
        List<SyntaxNode> parts = Lists.filter(clause.children(), part -> !part.type.endsWith("_clause"));
        if (clause.is("else_clause")) {
            sequence(parts);
            return;
        }
        int conditions = 1;
        while (conditions < parts.size()
                && !clause.text()
                        .substring(
                                parts.get(conditions - 1).end - clause.start,
                                parts.get(conditions).start - clause.start)
                        .contains("then")) {
            conditions++;
        }
        List<SyntaxNode> body = parts.subList(Math.min(conditions, parts.size()), parts.size());
        Runnable otherwise = () -> {
            if (!later.isEmpty()) {
                conditional(later.get(0), later.subList(1, later.size()));
            }
        };
        Boolean holds = condition(parts.subList(0, Math.min(conditions, parts.size())));
        if (holds == null) {
            either(parts.get(0), () -> sequence(body), otherwise);
        } else if (holds) {
            sequence(body);
        } else {
            otherwise.run();
        }
    }

    private void choose(TracedValue subject, List<SyntaxNode> items) {
        for (int index = 0; index < items.size(); index++) {
            List<SyntaxNode> patterns = items.get(index).all("value");
            List<SyntaxNode> body = Lists.filter(items.get(index).children(), part -> !patterns.contains(part));
            List<SyntaxNode> later = items.subList(index + 1, items.size());
            String text = subject.text();
            if (text == null
                    || patterns.stream().anyMatch(pattern -> pattern.text().matches("(?s).*[$\\[(?].*"))) {
                either(items.get(index).first(), () -> sequence(body), () -> choose(subject, later));
                return;
            }
            if (patterns.stream()
                    .anyMatch(pattern -> text.matches(
                            Stream.of(pattern.text().replaceAll("[\"']", "").split("\\*", -1))
                                    .map(Pattern::quote)
                                    .collect(joining(".*"))))) {
                sequence(body);
                return;
            }
        }
    }

    private void forEach(SyntaxNode node) {
        String name = node.get("variable").text();
        List<TracedValue> items = node.all("value").isEmpty()
                ? state.arguments.subList(1, state.arguments.size())
                : assignments().expand(node.all("value"));
        if (items.stream()
                .anyMatch(item ->
                        item.text() == null || requireNonNull(item.text()).contains("*"))) {
            words().forget(name, node.get("value"));
            repeatedly(node, () -> statement(node.get("body")));
            return;
        }
        for (TracedValue item : items) {
            state.set(name, item);
            if (!turn(node.get("body"))) {
                return;
            }
        }
    }

    /** Runs one iteration of a loop. Returns false if it ends with {@code break}. */
    private boolean turn(SyntaxNode body) {
        try {
            statement(body);
            return true;
        } catch (Jump left) {
            if (!left.keyword.matches("break|continue")) {
                throw left;
            }
            return left.keyword.equals("continue");
        }
    }

    private void whileLoop(SyntaxNode node) {
        List<SyntaxNode> header = Lists.filter(node.children(), part -> !part.equals(node.get("body")));
        if (node.is("c_style_for_statement")) {
            header.stream()
                    .filter(part -> part.is("variable_assignment"))
                    .forEach(counter -> words().forget(counter.get("name").text(), counter));
            repeatedly(node, () -> turn(node.get("body")));
            return;
        }
        boolean goesOnWhile = node.text().startsWith("while");
        Boolean holds = condition(header);
        // Evaluate the iterations one by one while the condition is known. The limit grows with the number of the
        // script's arguments, so that a loop which parses them can finish. A loop that exceeds the limit is assumed to
        // be polling, and to have an unknown number of iterations.
        for (int turns = 0;
                holds != null
                        && holds == goesOnWhile
                        && turns <= state.arguments.size() + MOST_DEPTH
                        && header.get(0).text().contains("$");
                turns++) {
            if (!turn(node.get("body"))) {
                return;
            }
            holds = condition(header);
        }
        if (holds == null || holds == goesOnWhile) {
            repeatedly(node, () -> {
                condition(header);
                turn(node.get("body"));
            });
        }
    }

    /** Evaluates a loop with an unknown number of iterations, by repeating its body until no further variable becomes unknown. */
    private void repeatedly(SyntaxNode loop, Runnable body) {
        PyUnknown why = new PyUnknown("how often a loop of the script runs", placeOf(loop));
        PyUnknown outerPossible = possible;
        PyUnknown outerRepeats = repeats;
        possible = requireNonNullElse(possible, why);
        repeats = requireNonNullElse(repeats, why);
        ShellState known = state;
        do {
            state = known.copy();
            try {
                body.run();
            } catch (Jump left) {
                outerPossible = left.fails ? outerPossible : possible;
            }
        } while (known.mergeWith(state, why) && statements <= MOST_STATEMENTS);
        state = known;
        possible = outerPossible;
        repeats = outerRepeats;
    }

    private @Nullable Boolean command(SyntaxNode node) {
        SyntaxNode name = node.get("name");
        if (name.first().is("arithmetic_expansion") && name.text().startsWith("((")) {
            return arithmeticCommand(name.first());
        }
        Set<SyntaxNode> arguments = Set.copyOf(node.all("argument"));
        List<List<SyntaxNode>> written = WordExpander.regroup(Lists.filter(
                node.children(),
                part -> part.is("variable_assignment") || part.equals(name) || arguments.contains(part)));
        if (written.stream().allMatch(ShellAssignments::isAssignment)) {
            written.forEach(word -> assignments().assignRegrouped(word));
            return true;
        }
        List<TracedValue> all = written.stream()
                .filter(word -> !ShellAssignments.isAssignment(word))
                .flatMap(word -> words().split(word).stream())
                .toList();
        if (all.isEmpty()) {
            return true;
        }
        SyntaxNode function = state.functions.get(String.valueOf(all.get(0).text()));
        if (function != null) {
            return callFunction(function, all);
        }
        ShellCommandListener.Command command = new ShellCommandListener.Command(
                all, assignments().environmentFor(written), state.directory, possible, repeats, inBackground);
        if (runBuiltin(command, node)) {
            return !command.text(0).equals("false");
        }
        Optional.ofNullable(output)
                .ifPresent(printed -> printed.add(
                        requireNonNullElse(ShellCommandSubstitutionModel.outputOf(command), words().unknown(node))));
        if (command.text(0).equals("cat")) {
            HereDocument.outputOf(node).ifPresent(redirect -> writes().write(command, node, redirect));
        }
        runner.run(HereDocument.literalBodyOf(node)
                .map(body -> HereDocument.feed(command, TracedValue.of(body.text(), placeOf(body))))
                .orElse(command));
        return (inCondition && !command.text(0).equals("echo")) ? null : Boolean.TRUE;
    }

    private @Nullable Boolean callFunction(SyntaxNode body, List<TracedValue> all) {
        List<TracedValue> outerArguments = state.arguments;
        PyDict before = new PyDict().putAll(state.variables);
        state.arguments = Stream.concat(
                        Stream.of(outerArguments.get(0)), all.stream().skip(1))
                .toList();
        try {
            statement(body);
        } catch (Jump left) {
            if (!left.keyword.equals("return")) {
                throw left;
            }
        } finally {
            state.arguments = outerArguments;
            Pattern.compile("\\blocal\\s+(?:-\\w+\\s+)?(\\w+)")
                    .matcher(body.text())
                    .results()
                    .forEach(local ->
                            state.variables.entries.compute(local.group(1), (name, inner) -> before.entries.get(name)));
        }
        return inCondition ? null : Boolean.TRUE;
    }

    /** Carries out a command that changes the shell itself. Returns false for any other. */
    private boolean runBuiltin(ShellCommandListener.Command command, SyntaxNode node) {
        switch (command.text(0)) {
            case "true", "false", ":", "wait", "trap", "popd", "shopt", "ulimit", "umask" ->
                state.directory = command.text(0).equals("popd") ? null : state.directory;
            case "cd", "pushd" -> {
                String target = command.text(command.words().size() - 1);
                state.directory = command.words().size() < 2
                                || target.matches("|-|~.*")
                                || command.resolve(target).isEmpty()
                        ? null
                        : command.resolve(target);
            }
            case "exit", "return", "break", "continue" ->
                throw new Jump(
                        command.text(0),
                        command.text(0).equals("exit") && command.text(1).matches("[1-9]\\d*"));
            case "shift" -> shift(command);
            case "set" -> {
                state.exportsAll = command.text(1).matches("-\\w*a\\w*")
                        || command.text(2).equals("allexport")
                        || (state.exportsAll && !command.text(1).matches("\\+\\w*a\\w*"));
                if (command.text(1).equals("--")) {
                    state.arguments = Stream.concat(
                                    Stream.of(state.arguments.get(0)),
                                    command.words().stream().skip(2))
                            .toList();
                }
            }
            case "source", "." -> source(command, node);
            case "read", "let", "getopts", "mapfile", "readarray" -> {
                Pattern.compile("[A-Za-z_]\\w*")
                        .matcher(node.text() + " OPTARG")
                        .results()
                        .skip(1)
                        .forEach(word -> words().forget(word.group(), node));
                return false;
            }
            case "eval" -> {
                if (!node.text().matches("(?s).*(conda|mamba|pyenv).*")) {
                    runner.gap(placeOf(node), "the script runs code with `eval`");
                }
            }
            default -> {
                return false;
            }
        }
        return true;
    }

    private void shift(ShellCommandListener.Command command) {
        int count = command.text(1).matches("\\d{1,3}") ? Integer.parseInt(command.text(1)) : 1;
        List<TracedValue> kept = Stream.concat(
                        Stream.of(state.arguments.get(0)),
                        state.arguments.stream().skip(1L + count))
                .toList();
        TracedValue last = state.arguments.get(state.arguments.size() - 1);
        // If the value of the script's last argument is unknown, it may stand for any number of words, so `shift` never
        // removes it.
        state.arguments = last.text() == null && kept.size() == 1 ? List.of(kept.get(0), last) : kept;
    }

    private void source(ShellCommandListener.Command command, SyntaxNode node) {
        SourceMappedText script = command.text(1).isEmpty()
                ? null
                : runner.read(command.resolve(command.text(1))).orElse(null);
        if (script == null) {
            if (node.all("argument").isEmpty()
                    || !ACTIVATION.matcher(node.all("argument").get(0).text()).matches()) {
                runner.gap(placeOf(node), "the script that it sources was not found");
                assignments().forgetAll(new PyUnknown("a script that was not found", placeOf(node)));
            }
            return;
        }
        TracedValue outer = requireNonNull(state.variables.get("BASH_SOURCE"));
        state.variables.put(
                "BASH_SOURCE",
                TracedValue.of(command.resolve(command.text(1)), placeOf(node).fixed()));
        try {
            evaluate(script, (start, end) -> new ShellOrConfigValueLocation(script, start, end));
        } catch (Jump left) {
            if (!left.keyword.equals("return")) {
                throw left;
            }
        } finally {
            state.variables.put("BASH_SOURCE", outer);
        }
    }
}
