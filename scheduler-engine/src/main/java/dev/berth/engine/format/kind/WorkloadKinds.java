package dev.berth.engine.format.kind;

import dev.berth.engine.format.document.DocumentValue;
import dev.berth.engine.release.RayRelease;
import dev.berth.engine.workload.Workload;
import java.util.List;

/** The list of all workload kinds. A new kind must be added here. */
public final class WorkloadKinds {
    public static final ServeKind SERVE = new ServeKind();
    public static final List<WorkloadKind<?>> ALL = List.of(
            new TaskOrActorKind(false),
            new TaskOrActorKind(true),
            new PlacementGroupKind(),
            new ResourceRequestKind(),
            SERVE,
            new TrainKind(),
            new SliceKind(),
            new SubsliceKind(),
            new JobKind());
    public static final List<String> IDS = ALL.stream().map(WorkloadKind::id).toList();

    private WorkloadKinds() {}

    public static WorkloadKind<?> named(String id) {
        return ALL.get(IDS.indexOf(id));
    }

    /** Reads an item of a scenario's {@code workloads}. */
    public static List<Workload> read(DocumentValue item, RayRelease release, ProgramReader programs) {
        item.require("name");
        return named(item.require("kind").oneOf(IDS)).read(item, release, programs);
    }
}
