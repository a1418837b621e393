package dev.berth.app.discovery;

import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;

import dev.berth.engine.collect.Lists;
import dev.berth.engine.command.CommandWord;
import dev.berth.engine.command.RelativePathStrings;
import dev.berth.engine.command.RepositoryCommand;
import dev.berth.engine.format.document.DocumentParser;
import dev.berth.engine.format.document.DocumentValue;
import dev.berth.engine.input.FileType;
import dev.berth.engine.input.InputException;
import dev.berth.engine.text.SourceText;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/** Finds the Helm releases of a Skaffold file, a Helmfile or an Ansible task, and writes each as the command that the tool runs. */
record ToolHelmInstallFinder(RepositoryIndex index) {
    private static final Pattern DECLARES_RELEASE = Pattern.compile("(?m)^[ -]*(releases|chart_ref):");
    private static final Pattern ANSIBLE_VARIABLE = Pattern.compile("\\{\\{ *(\\w+) *}}");

    /** Only values under these keys are copied into berth.yaml, since any other may be a secret. */
    private static final Pattern SHAPES_CLUSTER = Pattern.compile(
            "(?i)replica|resources|rayStartParams|autoscal|label|selector|groupName|numOfHosts|(dis|en)abled|image\\.(tag|repository)|rayVersion|nameOverride|toleration|affinity|cpu|gpu|memory");

    /** A value under these keys decides what runs, and is not copied either, so its release is left out. */
    private static final Pattern NAMES_WORK = Pattern.compile("(?i)serveConfig|entrypoint|(^|\\.)(command|args)\\b");

    /** The option of Helm for each key of a release, as any of the three tools spells it. */
    private static final Map<String, String> OPTIONS = Map.of(
            "version",
            "--version",
            "chart_version",
            "--version",
            "namespace",
            "--namespace",
            "release_namespace",
            "--namespace",
            "repo",
            "--repo",
            "chart_repo_url",
            "--repo");

    List<RepositoryCommand> asCommands() {
        List<RepositoryCommand> commands = new ArrayList<>();
        for (String file : index.where(path -> FileType.YAML.matches(path) && index.holds(path, DECLARES_RELEASE))) {
            try {
                commands.addAll(DocumentParser.parse(new SourceText(file, index.textOf(file))).stream()
                        .flatMap(ToolHelmInstallFinder::releasesIn)
                        .map(release -> commandOf(file, release))
                        .toList());
            } catch (InputException notPlainYaml) {
                // A Helmfile with directives is no YAML. If it installs KubeRay's chart, it is named as unread.
            }
        }
        return commands;
    }

    private static Stream<DocumentValue> releasesIn(DocumentValue value) {
        if (value.isScalar()) {
            return Stream.empty();
        }
        if (value.isMapping() && chartOf(value).isPresent()) {
            return Stream.of(value);
        }
        return (value.isList() ? value.items() : value.entries()).stream().flatMap(ToolHelmInstallFinder::releasesIn);
    }

    private static Optional<DocumentValue> chartOf(DocumentValue release) {
        boolean isListed = release.parent() != null
                && requireNonNull(release.parent()).key().equals("releases");
        return (isListed ? Stream.of("remoteChart", "chartPath", "chart") : Stream.of("chart_ref"))
                .flatMap(key -> release.find(key).stream())
                .filter(DocumentValue::isScalar)
                .findFirst();
    }

    private RepositoryCommand commandOf(String file, DocumentValue release) {
        List<String> words = new ArrayList<>(List.of(
                "helm",
                "install",
                requireNonNullElse(release.textAt("name"), requireNonNullElse(release.textAt("release_name"), "")),
                chartOf(release).orElseThrow().text()));
        for (DocumentValue entry : release.entries()) {
            if (OPTIONS.containsKey(entry.key()) && entry.isScalar()) {
                words.addAll(List.of(requireNonNull(OPTIONS.get(entry.key())), entry.text()));
            } else if (entry.key()
                    .matches("values|valuesFiles|values_files|release_values|setValues|setValueTemplates|overrides")) {
                (entry.isList() ? entry.items() : List.of(entry)).forEach(values -> addValues(values, words));
            } else if (entry.key().equals("set")) {
                entry.items().forEach(item -> addSettings(item.require("name").text(), item.require("value"), words));
            } else if (entry.key().matches("set_values|inherit|secrets")) {
                words.addAll(List.of("--values", "{{ " + entry.key() + " }}"));
            }
        }
        return new RepositoryCommand(
                file,
                release.location().line(),
                "",
                RelativePathStrings.folderOf(file),
                Lists.map(words, word -> filled(word, file)),
                Map.of());
    }

    private static void addValues(DocumentValue values, List<String> words) {
        if (values.isMapping()) {
            values.entries().forEach(entry -> addSettings(entry.key(), entry, words));
        } else if (!values.isNull()) {
            words.addAll(List.of("--values", values.text()));
        }
    }

    private static void addSettings(String path, DocumentValue value, List<String> words) {
        if (value.isMapping()) {
            value.entries()
                    .forEach(entry -> addSettings(path + "." + entry.key().replace(".", "\\."), entry, words));
        } else if (value.isList()) {
            IntStream.range(0, value.items().size())
                    .forEach(item ->
                            addSettings(path + "[" + item + "]", value.items().get(item), words));
        } else if (NAMES_WORK.matcher(path).find()) {
            words.addAll(List.of("--values", "{{ " + path + " }}"));
        } else if (SHAPES_CLUSTER.matcher(path).find() && !path.matches("(?i).*(env|secret|passw).*")) {
            words.addAll(List.of(
                    "--set", path + "=" + value.text().replace("\\", "\\\\").replace(",", "\\,")));
        }
    }

    /** Fills Ansible's variables from the defaults of the task's role. A word with any other template is unknown. */
    private CommandWord filled(String word, String file) {
        String role = RelativePathStrings.folderOf(RelativePathStrings.folderOf(file));
        String defaults = index.textOf(RelativePathStrings.join(role, "defaults/main.yml"));
        String text = ANSIBLE_VARIABLE
                .matcher(word)
                .replaceAll(variable -> Matcher.quoteReplacement(
                        Pattern.compile("(?m)^" + variable.group(1) + ": *[\"']?([\\w./:-]+)[\"']?\\s*(#.*)?$")
                                .matcher(defaults)
                                .results()
                                .map(found -> found.group(1))
                                .findFirst()
                                .orElse(variable.group())));
        return new CommandWord(text, !text.contains("{{"));
    }
}
