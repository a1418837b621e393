package dev.berth.engine.explain.cause;

import static dev.berth.engine.wording.Words.code;

import dev.berth.engine.cluster.Resources;
import dev.berth.engine.collect.Lists;
import dev.berth.engine.explain.evidence.FindingPhrases;
import dev.berth.engine.finding.Finding;
import dev.berth.engine.finding.FindingSummary;
import dev.berth.engine.finding.RuleId;
import dev.berth.engine.origin.Field;
import dev.berth.engine.origin.SourceChange;
import dev.berth.engine.placement.NodeRejection;
import dev.berth.engine.plan.WorkloadOutcome;
import dev.berth.engine.plan.WorkloadStatus;
import dev.berth.engine.wording.Words;
import dev.berth.engine.workload.Bundle;
import dev.berth.engine.workload.Demand;
import dev.berth.engine.workload.Workload;
import java.util.Comparator;
import java.util.List;
import java.util.Optional;
import java.util.stream.IntStream;

/** The sum is free, and no single device has the share. */
final class GpuFragments {
    private GpuFragments() {}

    static Optional<Finding> find(WorkloadOutcome outcome) {
        NodeRejection.Fragmented refusal =
                (outcome.status() == WorkloadStatus.WAITING ? outcome.trace() : outcome.emptyTrace()).refusal();
        if (refusal == null) {
            return Optional.empty();
        }
        Workload workload = outcome.workload();
        Finding finding = RuleId.GPU_FRAGMENTS
                .error(
                        workload.origin().place(Field.BUNDLES),
                        FindingPhrases.cannotRun(workload) + "the sum fits, so Ray picks " + code(refusal.node())
                                + ", but a share must come from one device. By then that node " + refusal.describe()
                                + ".")
                .summarisedAs(FindingSummary.of("The sum is free, but not on one device")
                        .fact("Needs", Resources.describe(refusal.resource(), refusal.asked()))
                        .fact("Ray picks", code(refusal.node()))
                        .fact(
                                "Partly used",
                                refusal.sharesFree().isEmpty()
                                        ? ""
                                        : String.join(
                                                        " + ",
                                                        Lists.map(
                                                                refusal.sharesFree(),
                                                                share -> Resources.format(refusal.resource(), share)))
                                                + " left by then")
                        .fact("Untouched", Words.count(refusal.wholeFree(), "device")))
                .adding("Put larger shares first, or use shares of 1/n.");
        if (!(workload.demand() instanceof Demand.Gangs gangs)) {
            return Optional.of(finding);
        }
        List<Bundle> bundles = gangs.primary().bundles();
        List<Integer> order = IntStream.range(0, bundles.size())
                .boxed()
                .sorted(Comparator.comparingDouble(
                        at -> -bundles.get(at).resources().get(refusal.resource())))
                .toList();
        return Optional.of(
                finding.curedBy("Put the larger shares first", new SourceChange.Reorder(workload.origin(), order)));
    }
}
