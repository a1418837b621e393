package dev.berth.app.discovery;

import static java.util.stream.Collectors.joining;

import dev.berth.engine.command.CommandWord;
import dev.berth.engine.command.ContainerCommandExtractor;
import dev.berth.engine.command.RelativePathStrings;
import dev.berth.engine.command.RepositoryCommand;
import dev.berth.engine.command.ShellCommandFinder;
import dev.berth.engine.format.document.DocumentValue;
import dev.berth.engine.input.InputException;
import dev.berth.engine.text.SourceText;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.regex.MatchResult;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/** Finds the program of a plain pod that is given a Ray head's address and no command, in the Dockerfile of its image. */
record ClientPodFinder(RepositoryIndex index) {
    private static final Pattern HEAD_ADDRESS = Pattern.compile("ray://|-head-svc");
    private static final Pattern INSTRUCTION =
            Pattern.compile("(?m)^(CMD|ENTRYPOINT)[ \\t]+((?:\\\\\\r?\\n|[^\\r\\n])*+)");
    private static final Pattern QUOTED = Pattern.compile("\"((?:[^\"\\\\]|\\\\.)*+)\"");

    static boolean isDockerfile(String path) {
        return RelativePathStrings.nameOf(path).matches("(?i).*(docker|container)file.*");
    }

    /** Returns, by manifest, the commands that its containers' images run. */
    Map<String, List<RepositoryCommand>> commandsOfImages() {
        Map<String, List<RepositoryCommand>> found = new LinkedHashMap<>();
        for (String manifest : index.where(path ->
                ShellCommandFinder.isSubmittingManifest(path, index.textOf(path)) && index.holds(path, HEAD_ADDRESS))) {
            try {
                found.put(
                        manifest,
                        ContainerCommandExtractor.containersOf(manifest, index.textOf(manifest)).stream()
                                .filter(container -> !container.has("command") && !container.has("args"))
                                .flatMap(container -> commandsOf(container).stream())
                                .filter(RepositoryCommand::namesAHead)
                                .toList());
            } catch (InputException malformed) {
                // Reading the manifest's own commands has reported it.
            }
        }
        return found;
    }

    private List<RepositoryCommand> commandsOf(DocumentValue container) {
        String image = String.valueOf(container.textAt("image"))
                .replaceFirst(".*/", "")
                .replaceFirst("[:@].*", "");
        List<String> dockerfiles = NearestClusterFinder.namedLike(
                image + "/" + container.textAt("name"),
                index.where(path -> isDockerfile(path) && index.holds(path, INSTRUCTION)),
                path -> path);
        if (dockerfiles.size() != 1) {
            return List.of();
        }
        SourceText dockerfile = new SourceText(dockerfiles.get(0), index.textOf(dockerfiles.get(0)));
        Map<String, MatchResult> last = new HashMap<>();
        INSTRUCTION
                .matcher(dockerfile.text())
                .results()
                .forEach(instruction -> last.put(instruction.group(1), instruction));
        List<MatchResult> parts = Stream.of("ENTRYPOINT", "CMD")
                .flatMap(name -> Stream.ofNullable(last.get(name)))
                .toList();
        int start = parts.get(parts.size() - 1).start();
        String command = parts.stream()
                .map(part -> asShell(part.group(2)))
                .collect(joining(" "))
                .replaceFirst("(?s)^\\S*sh -c '(.*)'$", "$1");
        return ShellCommandFinder.at(
                dockerfile.name(),
                dockerfile.locate(start, start).line(),
                command,
                ContainerCommandExtractor.variablesOf(container),
                index);
    }

    private static String asShell(String instruction) {
        return instruction.startsWith("[")
                ? QUOTED.matcher(instruction)
                        .results()
                        .map(word -> CommandWord.of(word.group(1).replace("\\\"", "\""))
                                .forShell())
                        .collect(joining(" "))
                : instruction;
    }
}
