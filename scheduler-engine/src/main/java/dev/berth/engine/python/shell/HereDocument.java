package dev.berth.engine.python.shell;

import dev.berth.engine.python.syntax.SyntaxNode;
import dev.berth.engine.python.value.TracedValue;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;

/** Reads the here-documents of a shell script, such as a program that Python takes from standard input. */
final class HereDocument {
    private HereDocument() {}

    /** Returns the body of a command's here-document, unless it has none or the shell would expand something in it. */
    static Optional<SyntaxNode> literalBodyOf(SyntaxNode command) {
        SyntaxNode statement = command.parent;
        if (statement == null) {
            return Optional.empty();
        }
        // The parser gives the redirection of `a && b <<END` to the whole list, though it belongs to the last command.
        if (statement.is("list")) {
            return statement.last().equals(command) ? literalBodyOf(statement) : Optional.empty();
        }
        return statement.children().stream()
                .filter(part -> part.is("heredoc_redirect") && isOnlyInput(part, statement))
                .flatMap(redirect -> {
                    boolean isQuoted = redirect.children().stream()
                            .anyMatch(part ->
                                    part.is("heredoc_start") && part.text().matches("['\"\\\\].*"));
                    return redirect.children().stream()
                            .filter(part -> part.is("heredoc_body")
                                    && (isQuoted || !part.text().matches("(?s).*([$`]|\\\\[\\\\\\n]).*")));
                })
                .findFirst();
    }

    /** Returns the redirection by which a command with a here-document writes to a file, as in {@code cat <<END > file}. */
    static Optional<SyntaxNode> outputOf(SyntaxNode command) {
        SyntaxNode statement = command.parent;
        if (statement != null && statement.is("list") && statement.last().equals(command)) {
            return outputOf(statement);
        }
        List<SyntaxNode> parts = statement == null ? List.of() : statement.children();
        return parts.stream()
                .filter(part -> part.is("heredoc_redirect"))
                .flatMap(document -> Stream.concat(parts.stream(), document.children().stream()))
                .filter(part ->
                        part.is("file_redirect") && part.text().startsWith(">") && part.find("destination") != null)
                .findFirst();
    }

    /** Returns false for another descriptor, a rival input, arguments after the marker, and {@code <<-}, which strips tabs. */
    private static boolean isOnlyInput(SyntaxNode redirect, SyntaxNode statement) {
        return redirect.text().matches("(?s)<<[^-].*")
                && redirect.find("argument") == null
                && Stream.concat(statement.children().stream(), redirect.children().stream())
                        .noneMatch(
                                part -> part.is("file_redirect") && part.text().matches("(?s)0?<.*"));
    }

    /** Returns the commands that follow a here-document's marker on its line, which the parser puts inside the redirection. */
    static List<SyntaxNode> commandsAfterMarker(SyntaxNode statement) {
        return statement.children().stream()
                .filter(part -> part.is("heredoc_redirect"))
                .flatMap(redirect -> redirect.children().stream()
                        .filter(part -> part.is("pipeline") || part.equals(redirect.find("right"))))
                .toList();
    }

    /** Returns the command with {@code input} as its program, if it is Python reading its program from standard input. */
    static ShellCommandListener.Command feed(ShellCommandListener.Command command, TracedValue input) {
        if (!command.text(0).matches("(.*/)?python[\\d.]*")) {
            return command;
        }
        List<TracedValue> words = command.words();
        int script = 1;
        while (command.text(script).matches("-[uBO]+")) {
            script++;
        }
        if (script < words.size() && !command.text(script).equals("-")) {
            return command;
        }
        List<TracedValue> inline = new ArrayList<>(
                List.of(words.get(0), TracedValue.of("-c", words.get(0).at().fixed()), input));
        inline.addAll(words.subList(Math.min(script + 1, words.size()), words.size()));
        return command.withWords(inline);
    }
}
