package dev.berth.engine.command;

import dev.berth.engine.collect.Lists;
import dev.berth.engine.format.document.DocumentParser;
import dev.berth.engine.format.document.DocumentValue;
import dev.berth.engine.text.SourceText;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/**
 * Finds the shell text of a GitHub Actions workflow's {@code run} steps, a GitLab pipeline's {@code script}s, or a
 * Taskfile's {@code cmds}.
 */
final class CiWorkflowShellExtractor {
    private static final Pattern VARIABLE = Pattern.compile("\\$\\{\\{\\s*env\\.(\\w+)\\s*}}");
    private static final Pattern EXPRESSION = Pattern.compile("\\$?\\{\\{.*?}}");

    private CiWorkflowShellExtractor() {}

    static List<EmbeddedShellSnippet> of(String path, String text) {
        List<EmbeddedShellSnippet> blocks = new ArrayList<>();
        DocumentParser.parse(new SourceText(path, text)).forEach(document -> collect(document, Map.of(), "", blocks));
        return blocks;
    }

    private static void collect(
            DocumentValue value,
            Map<String, String> outerVariables,
            String outerFolder,
            List<EmbeddedShellSnippet> blocks) {
        if (value.isList()) {
            value.items().forEach(item -> collect(item, outerVariables, outerFolder, blocks));
        }
        if (!value.isMapping()) {
            return;
        }
        Map<String, String> variables = new HashMap<>(outerVariables);
        Stream.of("env", "variables")
                .flatMap(key -> value.find(key).filter(DocumentValue::isMapping).stream())
                .flatMap(mapping -> mapping.entries().stream())
                .filter(DocumentValue::isScalar)
                .forEach(entry -> variables.put(entry.key(), entry.text()));
        String folder = Stream.of(
                        value.nearest("working-directory"), value.nearest("defaults", "run", "working-directory"))
                .filter(found -> found.isScalar() && found.key().equals("working-directory"))
                .findFirst()
                .map(DocumentValue::text)
                .orElse(outerFolder);
        // The `script` of an action for SSH runs on that host, which is none of the repository's clusters.
        for (DocumentValue entry :
                Lists.filter(value.entries(), each -> !(value.key().equals("with") && value.has("host")))) {
            if (!entry.key().matches("run|script|cmds") || entry.isMapping()) {
                collect(entry, variables, folder, blocks);
                continue;
            }
            String script = (entry.isList() ? entry.items() : List.of(entry))
                    .stream()
                            .filter(DocumentValue::isScalar)
                            .map(DocumentValue::text)
                            .collect(Collectors.joining("\n"));
            int line = entry.location().line() + (entry.isList() || script.contains("\n") ? 1 : 0);
            blocks.add(new EmbeddedShellSnippet(
                    "", withoutExpressions(script), line, RelativePathStrings.join("", folder), variables));
        }
    }

    private static String withoutExpressions(String script) {
        return EXPRESSION
                .matcher(VARIABLE.matcher(script).replaceAll("\\${$1}"))
                .replaceAll(Matcher.quoteReplacement(EmbeddedShellSnippet.UNKNOWN));
    }
}
