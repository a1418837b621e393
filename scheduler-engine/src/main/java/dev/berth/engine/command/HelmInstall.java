package dev.berth.engine.command;

import dev.berth.engine.collect.Lists;
import dev.berth.engine.text.SecretHeuristics;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.stream.IntStream;

/**
 * A {@code helm install} or {@code helm upgrade} command that was found in the repository's scripts or documents.
 *
 * @param chart the chart's folder in the repository, or else the reference as it is written
 * @param values the values files that are in the repository
 * @param settings the known {@code --set} values, less those that may be secrets
 * @param unread the options that could change the cluster, and whose values are not known
 */
public record HelmInstall(
        RepositoryCommand command,
        String release,
        String chart,
        boolean chartIsLocal,
        List<String> values,
        List<String> settings,
        List<String> unread) {
    private static final String TAKES_VALUE =
            "-[fno]|--(values|namespace|version|repo|timeout|kube-context|kubeconfig|description|username|password|history-max|post-renderer|labels|output|set(-\\w+)?)";

    public static Optional<HelmInstall> of(RepositoryCommand command, RepositoryFiles files) {
        List<CommandWord> operands = IntStream.range(1, command.words().size())
                .filter(index -> !command.words().get(index).text().startsWith("-")
                        && !command.text(index - 1).matches(TAKES_VALUE))
                .mapToObj(command.words()::get)
                .toList();
        if (!command.program().equals("helm")
                || operands.size() < 2
                || !operands.get(0).matches("install|upgrade")) {
            return Optional.empty();
        }
        CommandWord chart = operands.get(Math.min(2, operands.size() - 1));
        Optional<String> folder =
                command.resolve(chart.text() + "/Chart.yaml", files).map(RelativePathStrings::folderOf);
        List<String> values = new ArrayList<>();
        List<String> settings = new ArrayList<>();
        List<String> unread = new ArrayList<>();
        for (CommandWord file : command.option("-f|--values")) {
            // Any chart has a `values.yaml`, so that name alone does not tell which one is meant.
            boolean hasTellingName = file.known() && !file.text().equals("values.yaml");
            command.resolve(file.text(), files)
                    .or(() -> hasTellingName ? command.onlyFileEndingWith(file.text(), files) : Optional.empty())
                    .ifPresentOrElse(values::add, () -> unread.add("--values " + file.text()));
        }
        for (CommandWord setting : command.option("--set|--set-string")) {
            boolean isAboutPlacement = setting.text()
                    .matches("(?is).*(replica|resources|gpu|cpu|memory|worker|autoscal|label|selector).*");
            if (setting.known() && !SecretHeuristics.mayContainSecret(setting.text())) {
                settings.add(setting.text());
            } else if (isAboutPlacement && !setting.text().matches("(?i)[^=]*(image|env).*")) {
                unread.add("--set " + setting.text().replaceFirst("(?s)=.*", "=…"));
            }
        }
        String release =
                operands.size() > 2 && operands.get(1).known() ? operands.get(1).text() : "";
        return Optional.of(new HelmInstall(
                command, release, folder.orElse(chart.text()), folder.isPresent(), values, settings, unread));
    }

    /** Returns this install with a chart of the repository in place of its published copy. */
    public HelmInstall withLocalChart(String folder) {
        return new HelmInstall(command, release, folder, true, values, settings, unread);
    }

    public Optional<String> namespace() {
        return command.knownOption("-n|--namespace");
    }

    public Optional<String> version() {
        return command.knownOption("--version");
    }

    /** Returns the address of the chart's repository, from {@code --repo} or from a {@code helm repo add} among the commands. */
    public Optional<String> repository(List<RepositoryCommand> commands) {
        return command.knownOption("--repo")
                .or(() -> Lists.first(
                                commands,
                                other -> other.program().equals("helm")
                                        && other.text(2).equals("add")
                                        && chart.startsWith(other.text(3) + "/"))
                        .map(added -> added.text(4)))
                .filter(address -> address.matches("\\w+://[^@]+"));
    }

    /** Returns whether the command keeps the values of a release that must exist already, so that its own say little. */
    public boolean onlyAmendsARelease() {
        return command.indexOf("--reuse-values") > 0 && command.indexOf("--install|-i") < 0;
    }
}
