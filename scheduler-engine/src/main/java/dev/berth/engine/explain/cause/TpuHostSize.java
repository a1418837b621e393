package dev.berth.engine.explain.cause;

import static dev.berth.engine.wording.Words.code;

import dev.berth.engine.cluster.Resources;
import dev.berth.engine.explain.evidence.FindingPhrases;
import dev.berth.engine.explain.evidence.NodeCatalog;
import dev.berth.engine.finding.Finding;
import dev.berth.engine.finding.FindingSummary;
import dev.berth.engine.finding.Remedy;
import dev.berth.engine.finding.RuleId;
import dev.berth.engine.input.Quantity;
import dev.berth.engine.label.Labels;
import dev.berth.engine.label.Selector;
import dev.berth.engine.origin.Field;
import dev.berth.engine.origin.Origin;
import dev.berth.engine.origin.SourceChange;
import dev.berth.engine.workload.Demand;
import dev.berth.engine.workload.TrainRun;
import dev.berth.engine.workload.Workload;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/** A slice reservation whose bundles are larger than the slice's hosts. */
final class TpuHostSize {
    private TpuHostSize() {}

    static Optional<Finding> find(NodeCatalog catalog, Workload workload) {
        if (!(workload.demand() instanceof Demand.Slices slices)) {
            return Optional.empty();
        }
        double chips = catalog.matching(
                        Selector.of(Labels.POD_TYPE, slices.shape().podType()))
                .mapToDouble(node -> node.resources().get(Resources.TPU))
                .max()
                .orElse(0);
        double asked = slices.bundle().get(Resources.TPU);
        if (chips == 0 || chips >= asked) {
            return Optional.empty();
        }
        Origin origin = workload.origin();
        String cure = origin.spelling(Field.RESOURCES) + ": {TPU: " + Quantity.format(chips) + "}";
        List<SourceChange> changes = new ArrayList<>(List.of(
                new SourceChange.Extend(origin, Field.RESOURCES, Map.of(Resources.TPU, Quantity.plain(chips)))));
        if (workload.spec() instanceof TrainRun train) {
            changes.add(new SourceChange.Put(origin, Field.COUNT, Math.round(train.workers() * asked / chips)));
        }
        String who = origin.field(Field.RESOURCES, Resources.TPU).isPresent()
                ? "it asks for "
                : catalog.scenario().rules() + " assumes ";
        String message = FindingPhrases.cannotRun(workload) + who + Quantity.format(asked) + " chips a host for "
                + slices.shape() + ", and these hosts have " + Quantity.format(chips)
                + ".";
        return Optional.of(RuleId.TPU_HOST_SIZE
                .error(origin.place(Field.RESOURCES, Field.TOPOLOGY), message)
                .summarisedAs(FindingSummary.of("Its bundles are larger than the slice's hosts")
                        .fact("Slice", slices.shape())
                        .fact("Bundles", who + Quantity.format(asked) + " chips a host")
                        .fact("Hosts", Quantity.format(chips) + " chips each"))
                .adding("Ray claims the slice, then waits for ever. Set " + code(cure) + ".")
                .curedBy(new Remedy("Set " + cure, changes)));
    }
}
