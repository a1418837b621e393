package dev.berth.engine.python.shell;

import static dev.berth.engine.wording.Words.quote;

import dev.berth.engine.python.syntax.PyValueLocation;
import dev.berth.engine.python.syntax.SyntaxNode;
import dev.berth.engine.python.value.TracedValue;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/** Tells the listener of the files that a script writes, which may be the programs that it then runs. */
record ShellFileWrites(ShellCommandListener runner, WordExpander words, Function<SyntaxNode, PyValueLocation> place) {
    void forgetOverwrittenFiles(SyntaxNode redirected, @Nullable String directory) {
        for (SyntaxNode redirect : redirected.children()) {
            SyntaxNode file = redirect.is("file_redirect") && redirect.text().startsWith(">")
                    ? redirect.find("destination")
                    : null;
            if (file != null && file.text().matches("[\\w./-]+\\.py") && directory != null) {
                runner.write(
                        file.text().startsWith("/") ? file.text() : directory + "/" + file.text(),
                        TracedValue.unknown("what the script writes to " + quote(file.text()), place.apply(redirect)));
            }
        }
    }

    void write(ShellCommandListener.Command cat, SyntaxNode node, SyntaxNode redirect) {
        String path = words.joined(redirect.get("destination")).text();
        boolean replacesFile = cat.possible() == null
                && cat.words().size() == 1
                && !redirect.text().startsWith(">>");
        if (path != null) {
            runner.write(
                    cat.resolve(path),
                    HereDocument.literalBodyOf(node)
                            .filter(body -> replacesFile)
                            .map(body -> TracedValue.of(body.text(), place.apply(body)))
                            .orElseGet(() -> TracedValue.unknown(
                                    "what the script writes to " + quote(path), place.apply(redirect))));
        }
    }
}
