package dev.berth.app.cli;

import dev.berth.engine.dryrun.ComparisonBaseline;
import dev.berth.engine.dryrun.PlanComparison;
import dev.berth.engine.dryrun.DryRun;
import dev.berth.engine.dryrun.DryRunInputs;
import dev.berth.engine.plan.WhatIf;
import dev.berth.engine.source.InputException;
import dev.berth.engine.source.Words;
import dev.berth.port.Project;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

@Command(
        description =
                "Compare the plan with that of a Git revision, of other files, or of another Ray. Fails only on what got worse.",
        customSynopsis = {
            "berth diff [OPTIONS] [REVISION [FILE...]]",
            "       berth diff [OPTIONS] --before FILE [FILE...]",
            "       berth diff [OPTIONS] --ray-version VERSION [FILE...]"
        },
        footer = {
            "",
            "Examples:",
            "  berth diff origin/main --all-envs --format markdown",
            "  berth diff --before old.yaml --before work.yaml new.yaml work.yaml"
        })
final class DiffCommand extends ScenarioCommand {
    /** The forms of output. */
    enum Format {
        TEXT,
        JSON,
        MARKDOWN
    }

    @Parameters(
            paramLabel = "REVISION FILE",
            hideParamSyntax = true,
            description = "A revision, by default HEAD; then the inputs, by default the nearest berth.yaml.")
    private List<String> arguments = new ArrayList<>();

    @Option(
            names = "--before",
            paramLabel = "FILE",
            description = "Compare with these files, in place of a revision. Repeatable.")
    private List<String> before = new ArrayList<>();

    @Mixin
    private WhatIfOptions whatIf = new WhatIfOptions();

    private boolean markdown;

    DiffCommand(Terminal terminal) {
        super(terminal);
    }

    @Option(
            names = "--format",
            paramLabel = "FORMAT",
            description = "text, json, or markdown for a pull request's comment.")
    void format(Format format) {
        json |= format == Format.JSON;
        markdown = format == Format.MARKDOWN;
    }

    @Override
    List<String> files() {
        return before.isEmpty() && !comparesReleases()
                ? arguments.stream().skip(1).toList()
                : arguments;
    }

    /** With --ray-version, a first argument is a revision only if it is no file. */
    private boolean comparesReleases() {
        return rayVersion != null
                && before.isEmpty()
                && (arguments.isEmpty() || arguments.get(0).equals("-") || Files.exists(Path.of(arguments.get(0))));
    }

    @Override
    boolean isText() {
        return !json && !markdown;
    }

    @Override
    int run(DryRun run, InputFiles files) {
        if (comparesReleases()) {
            DryRun own = DryRun.read(run.inputs().on(null));
            return report(own.scenario().settings().rules().toString(), new ComparisonBaseline(own, ""), run);
        }
        if (!before.isEmpty()) {
            DryRunInputs other = new InputFiles(before, isProject(before) ? environment : null, view, terminal).inputs;
            return report(Words.list(before, 3), new ComparisonBaseline(DryRun.read(completed.apply(other)), ""), run);
        }
        if (arguments.contains("-")) {
            throw new InputException("-", "Standard input has no revisions. Compare it with --before FILE.");
        }
        String revision = arguments.isEmpty() ? "HEAD" : arguments.get(0);
        return report(
                revision,
                ComparisonBaseline.at(revision, completed.apply(view.inputsAt(revision, files.paths, environment))),
                run);
    }

    private static boolean isProject(List<String> names) {
        return names.stream()
                .map(Path::of)
                .anyMatch(path -> path.endsWith(Project.FILE) || Files.exists(path.resolve(Project.FILE)));
    }

    private int report(String against, ComparisonBaseline baseline, DryRun after) {
        WhatIf options = whatIf.options(after.scenario());
        DryRun earlier = baseline.run();
        PlanComparison comparison =
                PlanComparison.of(earlier == null ? null : earlier.analyse(options), after.analyse(options));
        DiffReport report = new DiffReport(comparison, environment, against, baseline.note());
        if (json) {
            terminal.json(report.json());
        } else if (markdown) {
            new DiffMarkdown(report).lines().forEach(terminal::line);
        } else {
            report.print(terminal);
        }
        return ExitStatus.of(comparison.isWorse(), !comparison.newlyUnknown().isEmpty());
    }
}
