package dev.berth.engine.command;

import dev.berth.engine.collect.Lists;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/**
 * A shell command that a file of the repository runs, as a script does, or shows, as a README does.
 *
 * @param label the Makefile target whose recipe holds the command; otherwise empty
 * @param folder the command's working directory, assuming that the file is run or read from its own folder
 * @param exported the environment variables that the command inherits, and those assigned in front of it, as in {@code A=1 python x.py}
 */
public record RepositoryCommand(
        String file,
        int line,
        String label,
        String folder,
        List<CommandWord> words,
        Map<String, CommandWord> exported) {
    /** Returns the word at a position; empty if there is none, or it is unknown. */
    public String text(int position) {
        return position < words.size() && words.get(position).known()
                ? words.get(position).text()
                : "";
    }

    public String program() {
        return RelativePathStrings.nameOf(text(0));
    }

    /** Returns the position of the first word after the program that matches, or else -1. */
    int indexOf(String pattern) {
        return IntStream.range(1, words.size())
                .filter(index -> words.get(index).matches(pattern))
                .findFirst()
                .orElse(-1);
    }

    RepositoryCommand withWords(List<CommandWord> others) {
        return new RepositoryCommand(file, line, label, folder, others, exported);
    }

    RepositoryCommand from(int position) {
        return withWords(words.subList(Math.min(position, words.size()), words.size()));
    }

    /** Returns the values of an option, written as {@code --name value} or {@code --name=value}. */
    List<CommandWord> option(String namePattern) {
        List<CommandWord> values = new ArrayList<>();
        for (int index = 1; index < words.size(); index++) {
            CommandWord word = words.get(index);
            if (word.matches(namePattern) && index + 1 < words.size()) {
                values.add(words.get(index + 1));
            } else if (word.text().matches("(?s)(" + namePattern + ")=.*")) {
                values.add(new CommandWord(word.text().substring(word.text().indexOf('=') + 1), word.known()));
            }
        }
        return values;
    }

    /** Returns the last value of an option, if it is known. */
    Optional<String> knownOption(String namePattern) {
        return option(namePattern).stream()
                .reduce((first, last) -> last)
                .filter(CommandWord::known)
                .map(CommandWord::text);
    }

    /** Returns the likely working directories of this command. People run a script from the script's own folder or from a parent folder. */
    List<String> likelyFolders() {
        String own = RelativePathStrings.folderOf(file);
        String moves = RelativePathStrings.relative(own, folder);
        return Stream.of(
                        RelativePathStrings.upFrom(own).stream().map(start -> RelativePathStrings.join(start, moves)),
                        RelativePathStrings.upFrom(folder).stream(),
                        RelativePathStrings.upFrom(own).stream())
                .flatMap(folders -> folders)
                .filter(candidate -> !candidate.startsWith(".."))
                .distinct()
                .toList();
    }

    /** Returns the file of the repository that a path in this command names. */
    public Optional<String> resolve(String path, RepositoryFiles files) {
        return likelyFolders().stream()
                .map(start -> RelativePathStrings.join(start, path))
                .filter(files::has)
                .findFirst();
    }

    /**
     * Returns the one file whose path ends as this one does: the only one under the folder of the command's file, or
     * else the only one of all. Documents often leave out a {@code cd}.
     */
    Optional<String> onlyFileEndingWith(String path, RepositoryFiles files) {
        List<String> anywhere = files.endingWith(path);
        List<String> below =
                Lists.filter(anywhere, each -> RelativePathStrings.isInside(each, RelativePathStrings.folderOf(file)));
        List<String> nearest = below.isEmpty() ? anywhere : below;
        return nearest.size() == 1 ? Optional.of(nearest.get(0)) : Optional.empty();
    }

    /** Returns whether one of its variables holds the address of a Ray head in Kubernetes. */
    public boolean namesAHead() {
        return exported.values().stream()
                .anyMatch(value -> value.matches("ray://(?!localhost|127\\.).*|.*-head-svc\\b.*"));
    }

    public String place() {
        return file + ":" + line;
    }
}
