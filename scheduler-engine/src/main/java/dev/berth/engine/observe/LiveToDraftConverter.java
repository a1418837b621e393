package dev.berth.engine.observe;

import dev.berth.engine.cluster.Resources;
import dev.berth.engine.cluster.UnknownFields;
import dev.berth.engine.collect.Lists;
import dev.berth.engine.label.Labels;
import dev.berth.engine.label.Selector;
import dev.berth.engine.workload.ActorOptions;
import dev.berth.engine.workload.Bundle;
import dev.berth.engine.workload.PlacementGroup;
import dev.berth.engine.workload.PlacementGroupBundles;
import dev.berth.engine.workload.PlacementStrategy;
import dev.berth.engine.workload.TaskOrActor;
import dev.berth.engine.workload.Workload;
import dev.berth.engine.workload.WorkloadSpec;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeSet;
import org.jspecify.annotations.Nullable;

/** Turns a live task, actor or placement group into a draft that a later run of its job would submit. */
final class LiveToDraftConverter {
    private LiveToDraftConverter() {}

    /**
     * Returns the draft, under the workload's name inside its job.
     *
     * @param reported a group's strategy, if Ray ever reported it; it does so only while the group is pending
     */
    static Workload of(Workload live, @Nullable PlacementStrategy reported) {
        Set<String> unknown = new TreeSet<>(live.unknown().fields());
        WorkloadSpec spec = live.spec();
        if (spec instanceof TaskOrActor singles) {
            Bundle asked =
                    new Bundle(singles.singles().resources(), singles.options().selector());
            Bundle free = unpinned(asked);
            if (!free.equals(asked)) {
                unknown.add("label_selector");
            }
            ActorOptions options =
                    new ActorOptions(null, null, null, null, free.resources(), free.selector(), List.of());
            // Tasks end, so those that were pending only waited for their turn.
            spec = new TaskOrActor(singles.actor(), singles.count(), options, false, null, null, !singles.actor());
        } else if (spec instanceof PlacementGroup group) {
            List<Bundle> asked = group.choices().get(0).bundles();
            List<Bundle> free = Lists.map(asked, LiveToDraftConverter::unpinnedBundle);
            if (!free.equals(asked)) {
                unknown.add("bundle_label_selector");
            }
            PlacementStrategy strategy = reported != null ? reported : strictestAllowedBy(live);
            // Without a strict strategy, the choice between the others does not decide whether a group fits.
            if (reported != null || asked.size() == 1 || (strategy == PlacementStrategy.PACK && !live.isPending())) {
                unknown.remove(UnknownFields.STRATEGY);
            }
            spec = new PlacementGroup(List.of(new PlacementGroupBundles(free, strategy)));
        }
        return Workload.draft(live.nameInJob(), spec, new UnknownFields(unknown), live.origin());
    }

    /** Returns the options of a job's entrypoint from the actor that runs it. Ray pins that actor to the head by itself. */
    static ActorOptions entrypointOptions(TaskOrActor supervisor) {
        Bundle free = unpinned(new Bundle(
                supervisor.singles().resources(), supervisor.options().selector()));
        Map<String, Double> amounts = new LinkedHashMap<>(free.resources().amounts());
        amounts.remove(Resources.HEAD);
        Double cpus = amounts.remove(Resources.CPU);
        Double gpus = amounts.remove(Resources.GPU);
        Double memory = amounts.remove(Resources.MEMORY);
        return new ActorOptions(
                cpus,
                gpus,
                memory,
                null,
                amounts.isEmpty() ? null : new Resources(amounts),
                free.selector(),
                List.of());
    }

    private static PlacementStrategy strictestAllowedBy(Workload group) {
        int bundles = group.runningOn().size();
        if (bundles < 2 || group.isPending()) {
            return PlacementStrategy.PACK;
        }
        int nodes = new HashSet<>(group.runningOn()).size();
        if (nodes == 1) {
            return PlacementStrategy.STRICT_PACK;
        }
        return nodes == bundles ? PlacementStrategy.STRICT_SPREAD : PlacementStrategy.PACK;
    }

    /** Ray refuses an empty bundle, so one that held only a node's address keeps a token share of memory. */
    private static Bundle unpinnedBundle(Bundle bundle) {
        Bundle free = unpinned(bundle);
        return free.resources().isEmpty() ? new Bundle(Resources.of(Resources.MEMORY, 1), free.selector()) : free;
    }

    /** Leaves out what names one node or slice. The next run will pick its own, which need not exist yet. */
    private static Bundle unpinned(Bundle bundle) {
        return new Bundle(
                bundle.resources().filter((name, amount) -> !name.startsWith("node:") || name.equals(Resources.HEAD)),
                new Selector(Lists.filter(
                        bundle.selector().clauses(),
                        clause -> !clause.key().equals(Labels.NODE_ID)
                                && !clause.key().equals(Labels.SLICE_NAME))));
    }
}
