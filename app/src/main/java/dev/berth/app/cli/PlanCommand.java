package dev.berth.app.cli;

import static dev.berth.engine.source.Words.codes;
import static dev.berth.engine.source.Words.quote;

import dev.berth.engine.dryrun.DryRun;
import dev.berth.engine.explain.Analysis;
import dev.berth.engine.explain.Explanation;
import dev.berth.engine.fix.Fixer;
import dev.berth.engine.plan.Outcome;
import dev.berth.engine.plan.Plan;
import dev.berth.engine.plan.PlanDiff;
import dev.berth.engine.source.InputException;
import dev.berth.engine.source.Location;
import java.util.List;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;

@Command(
        description = "Dry-run: place the workloads, scale up for the rest, and explain what is left.",
        footer = {
            "",
            "Examples:",
            "  berth plan ray-cluster.yaml workloads.yaml",
            "  berth plan cluster.yaml work.yaml --explain pretrain",
            "  berth plan cluster.yaml work.yaml --without ray.io/market-type=spot",
            "  helm template ./chart | berth plan - --format sarif"
        })
final class PlanCommand extends FindingsCommand {
    @Mixin
    private WhatIfOptions whatIf = new WhatIfOptions();

    @Option(
            names = "--explain",
            paramLabel = "NAME",
            description = "Show one workload in depth: matches by clause, each node's checks, headroom.")
    private @Nullable String explain;

    PlanCommand(Terminal terminal) {
        super(terminal);
    }

    @Override
    int run(DryRun run, InputFiles files) {
        Analysis analysis = run.analyse(whatIf.options(run.scenario(), terminal));
        Explanation explanation = explain == null ? null : Explanation.of(analysis, outcome(analysis.plan(), explain));
        PlanDiff diff = run.changes(analysis.plan()).orElse(null);
        Fixer fixer = run.fixer(analysis, Fixer.IN_PASSING);
        if (printsSarif) {
            analysis.findings().forEach(sarif::add);
        } else if (json) {
            terminal.json(PlanJson.plan(analysis, fixer::prove)
                    .putIf(analysis.findings().stream().anyMatch(fixer::gaveUpOn), "fixes_untried", true)
                    .put("explain", explanation == null ? null : PlanJson.explanation(explanation))
                    .put("changes", diff == null ? null : PlanJson.changes(diff))
                    .map());
        } else {
            PlanText text = new PlanText(terminal);
            text.plan(analysis, diff, fixer::prove);
            if (analysis.findings().stream().anyMatch(fixer::gaveUpOn)) {
                terminal.line(Terminal.Style.DIM, "Not every fix was tried here: `berth fix` searches further.");
            }
            if (explanation != null) {
                new ExplanationText(terminal).print(explanation);
            }
        }
        return analysis.passes() ? Exit.OK : Exit.WILL_NOT_RUN;
    }

    private static Outcome outcome(Plan plan, String name) {
        List<String> names = plan.outcomes().stream().map(Outcome::name).toList();
        return plan.outcome(name)
                .orElseThrow(() -> new InputException(
                        Location.startOf("--explain"),
                        "There is no workload " + quote(name) + "."
                                + (names.isEmpty() ? "" : " The workloads are " + codes(names, 8) + ".")));
    }
}
