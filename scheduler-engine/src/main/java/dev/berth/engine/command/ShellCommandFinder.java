package dev.berth.engine.command;

import static java.util.Objects.requireNonNullElse;

import dev.berth.engine.collect.Lists;
import dev.berth.engine.input.FileType;
import dev.berth.engine.python.WebServerCommand;
import dev.berth.engine.python.config.ProgramFiles;
import dev.berth.engine.python.shell.ShellCommandListener;
import dev.berth.engine.python.shell.ShellInterpreter;
import dev.berth.engine.python.syntax.PyValueLocation;
import dev.berth.engine.python.syntax.ShellOrConfigValueLocation;
import dev.berth.engine.python.value.PyDict;
import dev.berth.engine.python.value.TracedValue;
import dev.berth.engine.text.SourceMappedText;
import dev.berth.engine.text.SourceText;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Lists the external commands of one file, with its variables filled in. */
public final class ShellCommandFinder implements ShellCommandListener {
    /** Matches a file with no extension, which is a script if its first line says so. */
    private static final String BARE_NAME = "(.*/)?(?!(makefile|justfile|readme|dockerfile|env)$)[a-z][a-z\\d_-]*";

    private static final Pattern MAKEFILE = Pattern.compile("(?i)(.*/)?((GNU)?makefile|[^/]*\\.mk)");
    private static final Pattern JUSTFILE = Pattern.compile("(?i)(.*/)?justfile");
    private static final Pattern SCRIPT = Pattern.compile(".*\\.(sh|bash|sbatch|slurm)|" + BARE_NAME);
    private static final Pattern DOCUMENT = Pattern.compile(
            "(?i).*\\.(md|rst)|(.*/)?readme|(.*/)?[^/]*(readme|notes?|commands?|steps|instructions|howto|submit|usage)[^/]*\\.txt");
    private static final Pattern WORKFLOW = Pattern.compile("(\\.github/workflows/.*|\\.gitlab-ci|Taskfile)\\.ya?ml");

    private static final Pattern SUBMITTING_MANIFEST = Pattern.compile("(?m)^kind: *(Job|CronJob|Pod|Deployment)\\b");

    /** A regular expression for the programs, with or without a folder, whose commands this class collects. */
    private static final String WANTED =
            "(.*/)?(ray|serve|helm|kubectl|oc|envsubst|sed|" + WebServerCommand.PROGRAMS + "|python[\\d.]*|.*\\.py)";

    private static final Pattern MENTIONS_WANTED =
            Pattern.compile("\\b(ray|serve|helm|envsubst|sed|" + WebServerCommand.PROGRAMS + "|python\\d?|py)\\b");
    private static final String WRAPPER =
            "sudo|time|timeout|nohup|exec|env|uvx?|poetry|pipenv|conda|mamba|micromamba|pixi|pdm|srun|microk8s";
    private static final String ROOT = ProgramFiles.WORKING_DIRECTORY;

    /**
     * A dummy command that is appended to each shell block. Its environment and working directory show what the block
     * leaves behind for the next one.
     */
    private static final String END = "end-of-block";

    private final String file;
    private final RepositoryFiles files;
    private final List<RepositoryCommand> found = new ArrayList<>();
    private EmbeddedShellSnippet block = new EmbeddedShellSnippet("", "", 1, "", Map.of());
    private @Nullable Command afterBlock;

    private ShellCommandFinder(String file, RepositoryFiles files) {
        this.file = file;
        this.files = files;
    }

    public static boolean reads(String path) {
        return Stream.of(MAKEFILE, JUSTFILE, SCRIPT, DOCUMENT, WORKFLOW)
                .anyMatch(kind -> kind.matcher(path).matches());
    }

    /** Returns whether only its first line can tell that a file is a shell script. */
    public static boolean needsShebang(String path) {
        return path.matches(BARE_NAME);
    }

    /**
     * Returns whether a file is a plain manifest of a Kubernetes Job, CronJob, Pod or Deployment, whose containers may
     * submit work to Ray. Helm templates do not count.
     */
    public static boolean isSubmittingManifest(String path, String text) {
        return FileType.YAML.matches(path) && SUBMITTING_MANIFEST.matcher(text).find() && !text.contains("{{");
    }

    /** Returns whether a file is a document such as a README, whose commands are examples for a reader to type. */
    public static boolean isDocument(String path) {
        return DOCUMENT.matcher(path).matches();
    }

    /** Returns the commands that concern Ray, Kubernetes or templates, without wrappers such as {@code uv run}. */
    public static List<RepositoryCommand> in(String path, RepositoryFiles files) {
        String text = files.text(path).orElse("").replace("\r\n", "\n");
        ShellCommandFinder finder = new ShellCommandFinder(path, files);
        if (MENTIONS_WANTED.matcher(text).find()) {
            blocks(path, text, files).forEach(finder::follow);
        }
        return finder.found;
    }

    /** Returns the commands of the shell text that stands at a line of a file, as the {@code CMD} of a Dockerfile does. */
    public static List<RepositoryCommand> at(
            String path, int line, String text, Map<String, String> variables, RepositoryFiles files) {
        ShellCommandFinder finder = new ShellCommandFinder(path, files);
        finder.follow(new EmbeddedShellSnippet("", text, line, RelativePathStrings.folderOf(path), variables));
        return finder.found;
    }

    /** Returns the commands inside a shell string that is an argument of another command, as in {@code bash -c "ray job submit ..."}. */
    static List<RepositoryCommand> carriedBy(RepositoryCommand outer, String text, RepositoryFiles files) {
        ShellCommandFinder finder = new ShellCommandFinder(outer.file(), files);
        finder.follow(new EmbeddedShellSnippet(outer.label(), text, outer.line(), outer.folder(), Map.of()));
        return finder.found;
    }

    private static List<EmbeddedShellSnippet> blocks(String path, String text, RepositoryFiles files) {
        if (MAKEFILE.matcher(path).matches()) {
            return MakefileRecipeExtractor.of(path, text, files);
        }
        if (JUSTFILE.matcher(path).matches()) {
            return MakefileRecipeExtractor.of(path, MakefileRecipeExtractor.fromJustfile(text), files);
        }
        if (isDocument(path)) {
            return MarkdownShellExtractor.of(path, text);
        }
        if (FileType.YAML.matches(path) && !WORKFLOW.matcher(path).matches()) {
            return ContainerCommandExtractor.of(path, text);
        }
        return WORKFLOW.matcher(path).matches()
                ? CiWorkflowShellExtractor.of(path, text)
                : List.of(new EmbeddedShellSnippet("", text, 1, RelativePathStrings.folderOf(path), Map.of()));
    }

    private void follow(EmbeddedShellSnippet next) {
        block = next;
        if (!MENTIONS_WANTED.matcher(next.text()).find() && !next.text().matches("(?s).*\\b(cd|export) .*")) {
            return;
        }
        int before = found.size();
        follow(false);
        // No command was found without arguments. Scripts often branch on `$1`, so interpret this one again with an
        // argument of unknown value.
        if (found.size() == before && SCRIPT.matcher(file).matches()) {
            follow(true);
        }
    }

    private void follow(boolean withArguments) {
        SourceMappedText script = SourceMappedText.of(new SourceText(file, block.text() + "\n\n" + END + "\n"));
        PyValueLocation start = new ShellOrConfigValueLocation(script, 0, 0);
        List<TracedValue> arguments = new ArrayList<>(List.of(TracedValue.of(ROOT + "/" + file, start)));
        if (withArguments) {
            arguments.add(TracedValue.unknown("the script's arguments", start));
        }
        PyDict variables = new PyDict();
        block.exported()
                .forEach((name, value) -> variables.put(
                        name, value.contains("$") ? TracedValue.unknown(name, start) : TracedValue.of(value, start)));
        String directory = ROOT + "/" + block.folder();
        // A person types all code blocks of a Markdown file into one shell, so each block inherits the variables and
        // the directory of the one before.
        if (afterBlock != null && isDocument(file)) {
            variables.putAll(afterBlock.environment());
            directory = requireNonNullElse(afterBlock.directory(), directory);
        }
        new ShellInterpreter(this, new Command(arguments, variables, directory, null, null, false))
                .run(script, (from, to) -> new ShellOrConfigValueLocation(script, from, to));
    }

    @Override
    public void run(Command command) {
        if (command.text(0).equals(END)) {
            afterBlock = command;
            return;
        }
        Map<String, CommandWord> exported = new LinkedHashMap<>();
        command.environment()
                .entries
                .forEach((name, entry) -> exported.put(name.toString(), CommandWord.of(entry.value())));
        RepositoryCommand whole = new RepositoryCommand(
                file,
                block.line() + command.words().get(0).at().location().line() - 1,
                block.label(),
                inRepository(requireNonNullElse(command.directory(), "")).orElse(block.folder()),
                Lists.map(command.words(), word -> withoutRoot(CommandWord.of(word), command)),
                exported);
        if (whole.text(0).matches(WANTED)) {
            found.add(whole);
        } else if (whole.program().matches(WRAPPER)
                && whole.indexOf(WANTED) > 0
                && !whole.text(1).matches("pip|add|install|create|venv|sync")) {
            found.add(whole.from(whole.indexOf(WANTED)));
        }
    }

    /**
     * If the word is an absolute path inside the repository, makes it relative to the command's working directory.
     * Scripts build such paths from their own location, {@code $0}.
     */
    private CommandWord withoutRoot(CommandWord word, Command command) {
        String folder =
                inRepository(requireNonNullElse(command.directory(), "")).orElse(block.folder());
        String key = word.text().replaceFirst("(?s)^([\\w.-]+=)?.*", "$1");
        return inRepository(word.text().substring(key.length()))
                .map(path -> CommandWord.of(
                        key + RelativePathStrings.relative(folder, path).replaceFirst("^$", ".")))
                .orElse(word);
    }

    private static Optional<String> inRepository(String absolutePath) {
        return Optional.of(absolutePath)
                .filter(path -> path.startsWith(ROOT))
                .map(path -> RelativePathStrings.join("", path.substring(ROOT.length())));
    }

    @Override
    public Optional<SourceMappedText> read(String absolutePath) {
        String own = RelativePathStrings.folderOf(file);
        return inRepository(absolutePath)
                .flatMap(path -> files.text(path).or(() -> files.text(RelativePathStrings.relative(own, path))))
                .map(text -> SourceMappedText.of(new SourceText(absolutePath, text)));
    }

    @Override
    public void gap(PyValueLocation at, String why) {
        // Ignore shell code that could not be evaluated. It yields no command to collect, and the interpreter treats
        // the variables that it could set as unknown from there on.
    }
}
