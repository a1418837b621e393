package dev.berth.app.cli;

import dev.berth.engine.dryrun.DryRun;
import dev.berth.engine.finding.Finding;
import java.util.List;
import java.util.Map;
import picocli.CommandLine.Command;

@Command(
        description = "Validate, and report the findings that need no placement.",
        footer = {"", "Example:", "  berth check --each manifests/ --format sarif"})
final class CheckCommand extends FindingsCommand {
    CheckCommand(Terminal terminal) {
        super(terminal);
    }

    @Override
    int run(DryRun run, InputFiles files) {
        List<Finding> findings = run.check();
        if (printsSarif) {
            findings.forEach(sarif::add);
        } else if (json) {
            terminal.json(Map.of("findings", PlanJson.findings(findings, finding -> List.of())));
        } else {
            new PlanText(terminal).findings(findings, finding -> List.of());
            terminal.lines((findings.isEmpty() ? "" : "\n") + PlanText.tally(findings));
        }
        return findings.stream().anyMatch(Finding::isError) ? Exit.WILL_NOT_RUN : Exit.OK;
    }
}
