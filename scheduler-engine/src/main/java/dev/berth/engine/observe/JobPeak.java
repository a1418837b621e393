package dev.berth.engine.observe;

import dev.berth.engine.cluster.Resources;
import dev.berth.engine.workload.Bundle;
import dev.berth.engine.workload.PlacementGroup;
import dev.berth.engine.workload.TaskOrActor;
import dev.berth.engine.workload.Workload;
import dev.berth.engine.workload.WorkloadSpec;
import java.time.Instant;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

/**
 * What a job held or asked for at one reading.
 *
 * @param pending whether an actor or a group had no place yet, so that the code after it may not have run
 * @param units the number of actors and groups of each shape. A shape of task counts once, because tasks queue.
 */
record JobPeak(Instant time, List<Workload> live, boolean pending, Map<Shape, Long> units, long tasks) {
    /** What one task, actor or group asks for, whatever its name and its nodes. */
    record Shape(String kind, List<Bundle> bundles) {}

    static JobPeak of(Instant time, List<Workload> live) {
        Map<Shape, Long> units = new HashMap<>();
        boolean pending = false;
        long tasks = 0;
        for (Workload workload : live) {
            WorkloadSpec draft = LiveToDraftConverter.of(workload, null).spec();
            if (draft instanceof TaskOrActor singles) {
                Shape shape = new Shape(
                        draft.kind(),
                        List.of(new Bundle(
                                singles.singles().resources(), singles.options().selector())));
                if (!singles.actor()) {
                    units.put(shape, 1L);
                    tasks += singles.count();
                    continue;
                }
                units.merge(shape, (long) singles.count(), Long::sum);
            } else if (draft instanceof PlacementGroup group) {
                units.merge(new Shape(draft.kind(), group.choices().get(0).bundles()), 1L, Long::sum);
            }
            pending |= workload.isPending();
        }
        return new JobPeak(time, live, pending, units, tasks);
    }

    /** Returns whether this reading has at least as many units of every shape as another. */
    boolean covers(JobPeak other) {
        return other.units.entrySet().stream()
                .allMatch(shape -> units.getOrDefault(shape.getKey(), 0L) >= shape.getValue());
    }

    /** Of two readings with the same units, returns whether this one says more: its work has started, or it has more tasks. */
    boolean saysMoreThan(JobPeak other) {
        return pending == other.pending ? tasks > other.tasks : !pending;
    }

    /** Returns the sum of what the units ask for. */
    Resources total() {
        Resources total = Resources.NONE;
        for (Map.Entry<Shape, Long> shape : units.entrySet()) {
            for (Bundle bundle : shape.getKey().bundles) {
                total = total.plus(bundle.resources().times(shape.getValue().intValue()));
            }
        }
        return total;
    }
}
