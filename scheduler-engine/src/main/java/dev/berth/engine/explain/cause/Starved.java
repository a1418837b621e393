package dev.berth.engine.explain.cause;

import static dev.berth.engine.wording.Words.code;

import dev.berth.engine.cluster.Resources;
import dev.berth.engine.explain.evidence.PlanEvidence;
import dev.berth.engine.explain.evidence.ResourceShortage;
import dev.berth.engine.finding.Finding;
import dev.berth.engine.finding.FindingSummary;
import dev.berth.engine.finding.RuleId;
import dev.berth.engine.origin.Field;
import dev.berth.engine.origin.SourceChange;
import dev.berth.engine.plan.WorkloadOutcome;
import dev.berth.engine.wording.Words;
import dev.berth.engine.workload.Bundle;
import dev.berth.engine.workload.Demand;
import java.util.List;
import java.util.Optional;

/** Queued tasks that never start, because actors or trials, which wait for them, hold what they need. */
final class Starved {
    private Starved() {}

    static Optional<Finding> find(PlanEvidence evidence, WorkloadOutcome outcome) {
        if (!(outcome.workload().demand() instanceof Demand.Singles tasks) || !tasks.queue()) {
            return Optional.empty();
        }
        Bundle need = tasks.allNeeds()
                .filter(each -> !evidence.fleet().feasible(each).isEmpty())
                .findFirst()
                .orElseThrow();
        ResourceShortage shortage = evidence.shortage(need);
        List<WorkloadOutcome> holders = shortage.holders().stream()
                .map(holder -> evidence.plan.outcome(holder.getKey()).orElseThrow())
                .toList();
        boolean lasting = holders.stream()
                .noneMatch(each -> each.workload().live()
                        || (each.workload().demand() instanceof Demand.Singles singles && singles.takeTurns()));
        if (holders.isEmpty() || !lasting || Resources.fixed(shortage.unnamed()) > 0) {
            return Optional.empty();
        }
        String name = shortage.resource();
        List<String> held = shortage.holders().stream()
                .map(holder -> code(holder.getKey()) + " (" + Resources.format(name, holder.getValue()) + ")")
                .toList();
        WorkloadOutcome largest = holders.get(0);
        Finding finding = RuleId.STARVED
                .error(
                        largest.workload().origin().place(Field.COUNT),
                        code(outcome.name()) + " never starts: each task needs "
                                + Resources.describe(name, need.resources().get(name)) + ", and " + Words.list(held, 4)
                                + (held.size() == 1 ? " holds" : " hold")
                                + (shortage.free() > 0
                                        ? " all but " + Resources.format(name, shortage.free())
                                        : " all there is")
                                + ", and will not end before the tasks do.")
                .summarisedAs(FindingSummary.of("Its tasks never start: work that outlasts them holds the " + name)
                        .fact(
                                "A task needs",
                                Resources.describe(name, need.resources().get(name)))
                        .fact("Free", Resources.describe(name, shortage.free()))
                        .facts("Held by", held))
                .adding("Start fewer of " + code(largest.name()) + ", or add room.");
        int placed = largest.units().placed()
                / Math.max(
                        1,
                        largest.workload().demand().queue()
                                ? largest.workload().bundles().size()
                                : 1);
        return Optional.of(
                placed < 2
                        ? finding
                        : finding.curedBy(
                                "Start " + (placed - 1) + " of " + largest.name(),
                                new SourceChange.Put(largest.workload().origin(), Field.COUNT, placed - 1)));
    }
}
