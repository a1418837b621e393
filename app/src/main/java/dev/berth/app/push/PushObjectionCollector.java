package dev.berth.app.push;

import static dev.berth.engine.wording.Words.code;

import dev.berth.engine.explain.PlanAnalysis;
import dev.berth.engine.finding.Finding;
import dev.berth.engine.finding.RuleId;
import dev.berth.engine.plan.Plan;
import dev.berth.engine.plan.WorkloadOutcome;
import java.util.ArrayList;
import java.util.List;
import java.util.function.IntPredicate;

/** What speaks against a push, in the plan that it would lead to. */
record PushObjectionCollector(PushDraft draft, PlanAnalysis analysis) {
    /** Errors of the drafts, and those that they bring on running work. Somebody else's work that hangs already is no objection. */
    void addFindings(Plan before) {
        Plan plan = analysis.plan();
        for (Finding finding : analysis.findings()) {
            WorkloadOutcome owner = plan.outcome(finding.workload()).orElse(null);
            String text = finding.rule().id() + ": " + finding.message();
            if (owner == null || !owner.workload().live()) {
                (isBlocking(finding) ? draft.objections : draft.notes).add(text);
            } else if (isBlocking(finding)
                    && !owner.status().runs()
                    && before.outcome(owner.name())
                            .map(then -> then.status().runs())
                            .orElse(true)) {
                draft.objections.add(text);
            }
        }
        for (WorkloadOutcome outcome : plan.outcomes()) {
            boolean explained = analysis.findingsOf(outcome.name()).stream().anyMatch(PushObjectionCollector::isBlocking);
            if (!outcome.workload().live() && !outcome.status().runs() && !explained) {
                draft.objections.add(code(outcome.name()) + " will not run.");
            }
        }
        plan.terminations().forEach(end -> draft.notes.add("The node " + end.node() + " will end: " + end.why() + "."));
    }

    private static boolean isBlocking(Finding finding) {
        return finding.isError() && finding.rule() != RuleId.NOT_IN_RAY;
    }

    /** Running work comes and goes, so it is a note, which does not make a plan stale. */
    void addWorkAtRisk(PodLoss loss) {
        Plan plan = analysis.plan();
        IntPredicate goes =
                node -> !plan.isLaunched(node) && loss.threatens(plan.fleet().node(node));
        List<String> running = new ArrayList<>();
        List<String> drafted = new ArrayList<>();
        for (WorkloadOutcome outcome : plan.outcomes()) {
            if (loss.wholeCluster() || outcome.units().distinctNodes().anyMatch(goes)) {
                (outcome.workload().live() ? running : drafted).add(outcome.name());
            }
        }
        loss.warning(running).ifPresent(draft.notes::add);
        loss.warning(drafted)
                .ifPresent(words ->
                        draft.objections.add(words + " Push the worker group first, and the work afterwards."));
    }
}
