package dev.berth.engine.explain.cause;

import static dev.berth.engine.source.Words.code;
import static dev.berth.engine.source.Words.codes;

import dev.berth.engine.cluster.Slice;
import dev.berth.engine.explain.evidence.Evidence;
import dev.berth.engine.explain.evidence.Phrases;
import dev.berth.engine.finding.Finding;
import dev.berth.engine.finding.Gist;
import dev.berth.engine.finding.Rule;
import dev.berth.engine.placement.Chance;
import dev.berth.engine.placement.Fleet;
import dev.berth.engine.placement.GangPlacer;
import dev.berth.engine.placement.Trace;
import dev.berth.engine.plan.Outcome;
import dev.berth.engine.plan.Status;
import dev.berth.engine.source.Lists;
import dev.berth.engine.workload.Demand;
import dev.berth.engine.workload.Gang;
import dev.berth.engine.workload.Subslice;
import dev.berth.engine.workload.Workload;
import java.util.List;
import java.util.Optional;

/** A group that must stay within one domain, or one block of a slice, and finds none. */
final class NoDomain {
    private NoDomain() {}

    static Optional<Finding> find(Evidence evidence, Outcome outcome) {
        Workload workload = outcome.workload();
        if (workload.spec() instanceof Subslice part) {
            List<String> parents = Lists.map(part.parentsAmong(evidence.cluster.nodes()), Slice::name);
            String why = parents.isEmpty()
                    ? "no whole slice runs that is larger than " + part.shape()
                    : "no block of " + part.shape() + " is free in " + codes(parents, 3)
                            + ", and a slice's first subslice needs all of it idle";
            return Optional.of(Rule.NOT_ENOUGH_NODES
                    .error(workload.place(), Phrases.cannotRun(workload) + why + ".")
                    .inShort(Gist.of(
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
        boolean fitsAcross = new GangPlacer(fleet, new Chance(Chance.FIRST))
                .place(anywhere, -1, new Trace())
                .isPresent();
        fleet.undoTrial(mark);
        if (!fitsAcross) {
            return Optional.empty();
        }
        List<String> domains = Lists.filter(fleet.labelValues(label).keySet(), value -> !value.isEmpty());
        String rule = "all its bundles must be on nodes with one value of " + code(label);
        if (domains.isEmpty()) {
            return Optional.of(Rule.NO_MATCH
                    .error(
                            workload.place(),
                            Phrases.cannotRun(workload) + rule + ", which no node has and Ray never sets.")
                    .inShort(Gist.of("No node has the label of its domain")
                            .fact("Needs", "one value of " + code(label))
                            .advising("Ray never sets it."))
                    .adding("Label the nodes."));
        }
        String why = rule + ", and they fit only across " + codes(domains, 4) + ".";
        boolean waits = outcome.status() == Status.WAITING;
        return Optional.of((waits ? Rule.BUSY : Rule.NOT_ENOUGH_NODES)
                .error(
                        workload.place(),
                        (waits ? code(workload.name()) + " waits: " : Phrases.cannotRun(workload)) + why)
                .inShort(Gist.of("No single domain has room for all its bundles")
                        .fact("Needs", "one value of " + code(label))
                        .codes("Fits across", domains))
                .adding("The autoscaler ignores domains, so it launches nothing for this.")
                .adding(
                        waits
                                ? "It runs when other work leaves one domain."
                                : "Add nodes to one domain, or ask for fewer bundles."));
    }
}
