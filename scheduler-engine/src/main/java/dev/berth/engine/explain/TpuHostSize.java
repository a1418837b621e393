package dev.berth.engine.explain;

import static dev.berth.engine.source.Words.code;

import dev.berth.engine.cluster.Resources;
import dev.berth.engine.label.Labels;
import dev.berth.engine.label.Selector;
import dev.berth.engine.source.Edits;
import dev.berth.engine.source.Quantity;
import dev.berth.engine.source.TextEdit;
import dev.berth.engine.source.Value;
import dev.berth.engine.workload.Demand;
import dev.berth.engine.workload.Train;
import dev.berth.engine.workload.Workload;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;

/** A slice reservation whose bundles are larger than the slice's hosts. */
final class TpuHostSize {
    private TpuHostSize() {}

    static Optional<Finding> find(Catalog catalog, Workload workload) {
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
        String key = workload.spec() instanceof Train ? "resources_per_worker" : "resources_per_bundle";
        Value origin = workload.origin();
        String cure = key + ": {TPU: " + Quantity.format(chips) + "}";
        return Optional.of(Rule.TPU_HOST_SIZE
                .error(
                        origin.nearest(origin.has(key) ? key : "topology"),
                        Phrases.cannotRun(workload)
                                + (origin.has(key, Resources.TPU) ? "it asks for " : "Ray 2.54 assumes ")
                                + Quantity.format(asked) + " chips a host for " + slices.shape()
                                + ", and these hosts have " + Quantity.format(chips)
                                + ". Ray claims the slice, then waits for ever. Set " + code(cure) + ".")
                .curedBy(new Remedy("Set " + cure, () -> {
                    List<TextEdit> edits = new ArrayList<>(
                            List.of(Edits.put(origin, List.of(key, Resources.TPU), Quantity.plain(chips))));
                    if (workload.spec() instanceof Train train) {
                        edits.add(Edits.put(origin, "num_workers", Math.round(train.workers() * asked / chips)));
                    }
                    return edits;
                })));
    }
}
