package dev.berth.engine.python;

import static java.util.Objects.requireNonNull;

import dev.berth.engine.collect.Lists;
import dev.berth.engine.format.document.DocumentValue;
import dev.berth.engine.format.document.ExpandedText;
import dev.berth.engine.python.syntax.ManifestArgumentLocation;
import dev.berth.engine.python.syntax.PyValueLocation;
import dev.berth.engine.python.value.PyDict;
import dev.berth.engine.python.value.TracedValue;
import dev.berth.engine.text.Placeholder;
import java.util.List;
import java.util.Optional;

/**
 * A shell command in which each unknown part, such as a template's placeholder or a field of an f-string, is replaced by a
 * shell variable with an unknown value. The rest of the command can then still be evaluated.
 */
record PartlyKnownCommand(String text, PyDict environment) {
    static PartlyKnownCommand of(DocumentValue command, PyDict environment) {
        Placeholder cause = command.unknownBecause().orElse(null);
        if (cause == null) {
            return new PartlyKnownCommand(command.text(), environment);
        }
        List<ExpandedText.Piece> pieces = command.unfilled() == null
                ? List.of(new ExpandedText.Gap(cause))
                : command.content().pieces();
        ManifestArgumentLocation at = ManifestArgumentLocation.of(command);
        return ofPieces(
                Lists.map(
                        pieces,
                        piece -> piece instanceof ExpandedText.Gap gap
                                ? TracedValue.unknown(gap.placeholder().describe(), at)
                                : TracedValue.of(new ExpandedText(List.of(piece)).asWritten(), at)),
                environment);
    }

    /** Returns the command that a Python string holds; empty unless at least its beginning is known. */
    static Optional<PartlyKnownCommand> of(TracedValue command, PyDict environment) {
        List<TracedValue> pieces = command.text() != null ? List.of(command) : command.pieces();
        boolean beginsKnown = command.text() != null
                || pieces.stream()
                        .takeWhile(piece -> piece.text() != null)
                        .anyMatch(piece -> !requireNonNull(piece.text()).isBlank());
        return beginsKnown ? Optional.of(ofPieces(pieces, environment)) : Optional.empty();
    }

    /** Returns the words of {@code sh -c TEXT}. A command that is known in full keeps its place, so that findings point into it. */
    List<TracedValue> inShell(TracedValue written) {
        PyValueLocation at = written.at().fixed();
        return List.of(
                TracedValue.of("sh", at),
                TracedValue.of("-c", at),
                written.text() != null ? written : TracedValue.of(text, at));
    }

    private static PartlyKnownCommand ofPieces(List<TracedValue> pieces, PyDict environment) {
        PyDict variables = new PyDict().putAll(environment);
        StringBuilder text = new StringBuilder();
        StringBuilder unknownCommands = new StringBuilder();
        for (TracedValue piece : pieces) {
            if (piece.text() != null) {
                text.append(piece.text());
            } else {
                String name = "PLACEHOLDER_AT_" + text.length();
                variables.put(name, piece.whyUnsure().spread());
                // Unlike a shell's variable, text that is pasted in can add a command.
                if (piece.whyUnsure().maybe().stream()
                        .anyMatch(each -> String.valueOf(each.text()).matches("(?s).*[;&|\\n].*"))) {
                    unknownCommands.append("\n${").append(name).append('}');
                }
                text.append(endsInSingleQuotes(text) ? "'\"${" + name + "}\"'" : "${" + name + "}");
            }
        }
        return new PartlyKnownCommand(text.append(unknownCommands).toString(), variables);
    }

    private static boolean endsInSingleQuotes(CharSequence text) {
        char quote = 0;
        for (int index = 0; index < text.length(); index++) {
            char next = text.charAt(index);
            if (next == '\\' && quote != '\'') {
                index++;
            } else if (next == quote) {
                quote = 0;
            } else if (quote == 0 && (next == '\'' || next == '"')) {
                quote = next;
            }
        }
        return quote == '\'';
    }
}
