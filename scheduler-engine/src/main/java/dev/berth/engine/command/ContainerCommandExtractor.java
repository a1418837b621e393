package dev.berth.engine.command;

import static java.util.Objects.requireNonNullElse;

import dev.berth.engine.collect.Lists;
import dev.berth.engine.format.document.DocumentParser;
import dev.berth.engine.format.document.DocumentValue;
import dev.berth.engine.text.SourceText;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** Finds the commands of a Kubernetes manifest's containers, such as those of a Job that submits to Ray. */
public final class ContainerCommandExtractor {
    private ContainerCommandExtractor() {}

    static List<EmbeddedShellSnippet> of(String path, String text) {
        return containersOf(path, text).stream()
                .filter(container -> container.has("command") || container.has("args"))
                .map(container -> block(path, container))
                .toList();
    }

    /** Returns the containers of a manifest's objects, other than Ray's. */
    public static List<DocumentValue> containersOf(String path, String text) {
        return DocumentParser.parse(new SourceText(path, text)).stream()
                .filter(object -> object.isMapping()
                        && !String.valueOf(object.textAt("kind")).startsWith("Ray"))
                .flatMap(object -> Stream.of("spec", "spec.template.spec", "spec.jobTemplate.spec.template.spec")
                        .flatMap(pod -> object.itemsAt((pod + ".containers").split("\\.", -1)).stream()))
                .toList();
    }

    /** Returns a container's variables. One that comes from elsewhere is a shell variable with no value. */
    public static Map<String, String> variablesOf(DocumentValue container) {
        Map<String, String> variables = new LinkedHashMap<>();
        container
                .itemsAt("env")
                .forEach(variable -> variables.put(
                        variable.require("name").text(),
                        requireNonNullElse(variable.textAt("value"), EmbeddedShellSnippet.UNKNOWN)));
        return variables;
    }

    private static EmbeddedShellSnippet block(String path, DocumentValue container) {
        List<DocumentValue> words = Stream.concat(
                        container.itemsAt("command").stream(), container.itemsAt("args").stream())
                .toList();
        int option = Lists.first(words, word -> word.text().matches("-\\w*c"))
                .map(words::indexOf)
                .orElse(words.size());
        boolean carriesScript = option + 1 < words.size() && words.get(0).text().endsWith("sh");
        String text = carriesScript
                ? words.get(option + 1).text()
                : words.stream()
                        .map(word -> word.text().contains("$(")
                                ? EmbeddedShellSnippet.UNKNOWN
                                : CommandWord.of(word.text()).forShell())
                        .collect(Collectors.joining(" "));
        DocumentValue first = carriesScript
                ? words.get(option + 1)
                : container.nearest(container.has("command") ? "command" : "args");
        return new EmbeddedShellSnippet(
                "",
                text,
                first.location().line() + (text.contains("\n") ? 1 : 0),
                RelativePathStrings.folderOf(path),
                variablesOf(container));
    }
}
