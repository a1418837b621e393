package dev.berth.app.cli;

import dev.berth.engine.dryrun.DryRun;
import dev.berth.engine.explain.Analysis;
import dev.berth.engine.finding.Finding;
import dev.berth.engine.fix.Fixer;
import dev.berth.engine.format.tree.Fields;
import dev.berth.engine.source.SourceText;
import dev.berth.engine.source.Words;
import java.util.List;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;

@Command(
        description = "Print, as a diff, the fixes that a new plan proves.",
        footer = {
            "",
            "Examples:",
            "  berth fix ray-cluster.yaml workloads.yaml",
            "  berth fix ray-cluster.yaml workloads.yaml --write"
        })
final class FixCommand extends FilesCommand {
    @Option(names = "--write", description = "Apply them. All the files are changed, or none.")
    private boolean write;

    @Mixin
    private WhatIfOptions whatIf = new WhatIfOptions();

    FixCommand(Terminal terminal) {
        super(terminal);
    }

    @Override
    int run(DryRun run, InputFiles files) {
        Analysis analysis = run.analyse(whatIf.options(run.scenario(), terminal));
        Fixer.Repair repair = run.fixer(analysis, Fixer.THOROUGH).repair();
        Patch patch = new Patch(run, repair.sources());
        List<SourceText> changed = patch.changed;
        if (write) {
            patch.write();
        }
        long errorsLeft = repair.remaining().stream().filter(Finding::isError).count();
        long errorsTried =
                errorsLeft - repair.untried().stream().filter(Finding::isError).count();
        if (json) {
            terminal.json(new Fields()
                    .putEach(
                            "fixes",
                            repair.applied(),
                            each -> new Fields()
                                    .put("rule", each.finding().rule().id())
                                    .put("workload", each.finding().workload())
                                    .put("title", each.fix().title()))
                    .put("diff", patch.text())
                    .put("written", write ? patch.names() : List.of())
                    .put("remaining", PlanJson.findings(repair.remaining(), finding -> List.of()))
                    .put("untried", repair.untried().size())
                    .map());
        } else {
            terminal.patch(patch.diff);
            repair.applied()
                    .forEach(each -> terminal.message(
                            each.finding().rule().id() + ": " + each.fix().title()));
            terminal.message((changed.isEmpty() ? "No fix was proven." : patch.outcome(write))
                    + (errorsTried == 0
                            ? ""
                            : " Errors without a proven fix: " + errorsTried + "; `berth plan` explains them.")
                    + (repair.untried().isEmpty()
                            ? ""
                            : " Berth stopped with its budget spent, and has not tried to fix "
                                    + Words.count(repair.untried().size(), "finding")
                                    + (changed.isEmpty() ? "." : ": run it again on the written files.")));
        }
        return (write ? errorsLeft == 0 : analysis.passes()) ? Exit.OK : Exit.WILL_NOT_RUN;
    }
}
