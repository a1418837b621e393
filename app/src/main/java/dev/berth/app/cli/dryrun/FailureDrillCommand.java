package dev.berth.app.cli.dryrun;

import static java.util.Objects.requireNonNull;
import static java.util.stream.Collectors.joining;

import dev.berth.app.cli.report.PlanText;
import dev.berth.app.cli.terminal.ExitStatus;
import dev.berth.app.cli.terminal.Terminal;
import dev.berth.app.cli.terminal.TextTable;
import dev.berth.engine.capacity.FailureDrillResult;
import dev.berth.engine.capacity.OutageFixFinder;
import dev.berth.engine.capacity.SearchProgress;
import dev.berth.engine.collect.Lists;
import dev.berth.engine.dryrun.DryRun;
import dev.berth.engine.format.document.MapBuilder;
import dev.berth.engine.kubernetes.NodePool;
import dev.berth.engine.label.Labels;
import dev.berth.engine.plan.PlanCost;
import dev.berth.engine.wording.Words;
import dev.berth.service.DryRunRequest;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;

/** {@code berth drill}: simulates the loss of each failure domain, and reports which workloads stop. */
@Command(
        description =
                "Simulate the loss of each failure domain in turn, and rank the losses by the work that cannot recover.",
        footer = {"", "Examples:", "  berth drill cluster.yaml work.yaml", "  berth drill --by ray.io/availability-zone"
        })
public final class FailureDrillCommand extends AbstractFileInputCommand {
    /**
     * The budget for finding fixes, which keeps the command fast on large inputs. Dividing it by the scenario's
     * {@code planningSize()}, a rough cost of one plan, gives the most simulated failures for which a fix is sought.
     * For example, a scenario of size 500 gets a search for at most 4 failures.
     */
    private static final int CURE_EFFORT = 2_000;

    @Option(
            names = "--by",
            paramLabel = "KEY",
            description = "For each value of this label, simulate losing the nodes that have it. Repeatable.")
    private List<String> keys = new ArrayList<>();

    public FailureDrillCommand(Terminal terminal) {
        super(terminal);
    }

    @Override
    int run(DryRun run, DryRunRequest request) {
        FailureDrillResult drill = FailureDrillResult.of(run, keys, SearchProgress.NONE);
        List<FailureDrillResult.Failure> harmful =
                Lists.filter(drill.failures(), failure -> !failure.harmed().isEmpty());
        Map<FailureDrillResult.Failure, List<String>> cures = new HashMap<>();
        harmful.stream()
                .limit(CURE_EFFORT / Math.max(1, run.scenario().planningSize()))
                .forEach(failure -> cures.put(
                        failure,
                        Lists.map(
                                OutageFixFinder.of(run, failure, SearchProgress.NONE),
                                cure -> cure.fix().title())));
        if (json) {
            terminal.json(new MapBuilder()
                    .put(
                            "failures",
                            Lists.map(
                                    drill.failures(),
                                    failure -> new MapBuilder()
                                            .put("outage", failure.outage().toMap())
                                            .put("stops", failure.stops())
                                            .putIfNotEmpty("shrinks", failure.shrinks())
                                            .put("returns", failure.needsLaunch())
                                            .putIfNotEmpty("moves", failure.moves())
                                            .put("launch", failure.launch())
                                            .putIfNotEmpty("kubernetes_launch", failure.machinesAdded())
                                            .put(
                                                    "per_hour",
                                                    failure.cost() == null
                                                            ? null
                                                            : failure.cost().perHour())
                                            .put("certain", failure.certain())
                                            .putIf(failure.takesHead(), "takes_head", true)
                                            .putIf(
                                                    !failure.mayAlsoTake().isEmpty(),
                                                    "may_also_take",
                                                    failure.mayAlsoTake())
                                            .put("cures", cures.get(failure))
                                            .map()))
                    .putIf(drill.nodesSkipped(), "nodes_skipped", true)
                    .putIfNotEmpty("unknown", run.unreadNeeds())
                    .map());
        } else {
            print(drill, harmful, cures);
            new PlanText(terminal).unknown(run.unreadNeeds());
        }

        return ExitStatus.of(
                drill.failures().stream().anyMatch(FailureDrillResult.Failure::endsWork),
                !run.unreadNeeds().isEmpty());
    }

    private void print(
            FailureDrillResult drill,
            List<FailureDrillResult.Failure> harmful,
            Map<FailureDrillResult.Failure, List<String>> cures) {
        TextTable table = new TextTable("FAILURE", "STOPS", "BACK AFTER A LAUNCH", "LAUNCHES", "COST/HOUR");
        drill.failures()
                .forEach(failure -> table.add(
                        failure.title()
                                + (failure.takesHead() ? ", with the head" : "")
                                + (failure.certain() ? "" : " ?"),
                        new TextTable.Cell(Terminal.Style.RED, Words.list(failure.stops(), 3)),
                        Words.list(failure.needsLaunch(), 3),
                        Stream.concat(
                                        failure.launch().entrySet().stream()
                                                .map(type -> type.getValue() + " " + type.getKey()),
                                        failure.machinesAdded().entrySet().stream()
                                                .map(pool ->
                                                        pool.getValue() + " " + NodePool.NAME_PREFIX + pool.getKey()))
                                .collect(joining(", ")),
                        failure.cost() == null
                                ? ""
                                : PlanCost.format(failure.cost().perHour())));
        table.print(terminal, "");
        new PlanText(terminal)
                .section(
                        "Work that would shrink further",
                        drill.failures().stream()
                                .flatMap(failure ->
                                        failure.describeShrinking().stream().map(text -> failure.title() + ": " + text))
                                .toList());
        new PlanText(terminal)
                .section(
                        "Not certain",
                        drill.failures().stream()
                                .map(FailureDrillResult.Failure::describeUnknownZones)
                                .filter(text -> !text.isEmpty())
                                .distinct()
                                .toList());
        new PlanText(terminal)
                .section(
                        "Single points of failure",
                        Lists.map(
                                harmful,
                                failure -> failure.title() + ": "
                                        + (!cures.containsKey(failure)
                                                ? "no fix was searched for"
                                                : requireNonNull(cures.get(failure)).stream()
                                                        .findFirst()
                                                        .map(cure -> "proven fix: " + cure)
                                                        .orElse("no fix was proven"))));
        terminal.line("");
        terminal.line(Words.count(drill.failures().size(), "failure") + " tried · " + harmful.size()
                + " stop or shrink work for good"
                + (drill.nodesSkipped() ? " · single nodes were not tried: add --by " + Labels.NODE_ID : ""));
    }
}
