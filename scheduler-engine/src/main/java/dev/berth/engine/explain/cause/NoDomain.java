package dev.berth.engine.explain.cause;

import static dev.berth.engine.wording.Words.code;
import static dev.berth.engine.wording.Words.codes;

import dev.berth.engine.cluster.TpuSlice;
import dev.berth.engine.collect.Lists;
import dev.berth.engine.explain.evidence.FindingPhrases;
import dev.berth.engine.explain.evidence.PlanEvidence;
import dev.berth.engine.finding.Finding;
import dev.berth.engine.finding.FindingSummary;
import dev.berth.engine.finding.RuleId;
import dev.berth.engine.placement.Fleet;
import dev.berth.engine.placement.PlacementGroupPlacer;
import dev.berth.engine.placement.PlacementTrace;
import dev.berth.engine.placement.TieBreaker;
import dev.berth.engine.plan.WorkloadOutcome;
import dev.berth.engine.plan.WorkloadStatus;
import dev.berth.engine.workload.Demand;
import dev.berth.engine.workload.Gang;
import dev.berth.engine.workload.SubsliceReservation;
import dev.berth.engine.workload.Workload;
import java.util.List;
import java.util.Optional;

/** A group that must stay within one domain, or one block of a slice, and finds none. */
final class NoDomain {
    private NoDomain() {}

    static Optional<Finding> find(PlanEvidence evidence, WorkloadOutcome outcome) {
        Workload workload = outcome.workload();
        if (workload.spec() instanceof SubsliceReservation part) {
            List<String> parents = Lists.map(part.parentsAmong(evidence.cluster.nodes()), TpuSlice::name);
            String why = parents.isEmpty()
                    ? "no whole slice runs that is larger than " + part.shape()
                    : "no block of " + part.shape() + " is free in " + codes(parents, 3)
                            + ", and a slice's first subslice needs all of it idle";
            return Optional.of(RuleId.NOT_ENOUGH_NODES
                    .error(workload.place(), FindingPhrases.cannotRun(workload) + why + ".")
                    .summarisedAs(FindingSummary.of(
                                    parents.isEmpty()
                                            ? "No larger slice runs whole"
                                            : "No slice has a free block of this shape")
                            .fact("Needs", part.shape())
                            .codes("Slices", parents)
                            .advising(parents.isEmpty() ? "" : "A slice's first subslice needs all of it idle."))
                    .adding("Ray raises an error, and neither waits nor launches. Keep a larger slice up and free."));
        }
        if (!(workload.demand() instanceof Demand.Gangs gangs)
                || gangs.primary().domain() == null) {
            return Optional.empty();
        }
        String label = gangs.primary().domain();
        Fleet fleet = evidence.fleet();
        Gang anywhere = gangs.primary().within(null);
        // If it has no place even across domains, they are not the cause.
        int mark = fleet.beginTrial();
        boolean fitsAcross = new PlacementGroupPlacer(fleet, new TieBreaker(TieBreaker.FIRST))
                .place(anywhere, -1, new PlacementTrace())
                .isPresent();
        fleet.undoTrial(mark);
        if (!fitsAcross) {
            return Optional.empty();
        }
        List<String> domains = Lists.filter(fleet.labelValues(label).keySet(), value -> !value.isEmpty());
        String rule = "all its bundles must be on nodes with one value of " + code(label);
        if (domains.isEmpty()) {
            return Optional.of(RuleId.NO_MATCH
                    .error(
                            workload.place(),
                            FindingPhrases.cannotRun(workload) + rule + ", which no node has and Ray never sets.")
                    .summarisedAs(FindingSummary.of("No node has the label of its domain")
                            .fact("Needs", "one value of " + code(label))
                            .advising("Ray never sets it."))
                    .adding("Label the nodes."));
        }
        String why = rule + ", and they fit only across " + codes(domains, 4) + ".";
        boolean waits = outcome.status() == WorkloadStatus.WAITING;
        return Optional.of((waits ? RuleId.BUSY : RuleId.NOT_ENOUGH_NODES)
                .error(
                        workload.place(),
                        (waits ? code(workload.name()) + " waits: " : FindingPhrases.cannotRun(workload)) + why)
                .summarisedAs(FindingSummary.of("No single domain has room for all its bundles")
                        .fact("Needs", "one value of " + code(label))
                        .codes("Fits across", domains))
                .adding("The autoscaler ignores domains, so it launches nothing for this.")
                .adding(
                        waits
                                ? "It runs when other work leaves one domain."
                                : "Add nodes to one domain, or ask for fewer bundles."));
    }
}
