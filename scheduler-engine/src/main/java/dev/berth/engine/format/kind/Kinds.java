package dev.berth.engine.format.kind;

import dev.berth.engine.format.tree.Value;
import dev.berth.engine.tpu.RayRules;
import dev.berth.engine.workload.Workload;
import java.util.List;

/** The kinds of workload. */
public final class Kinds {
    public static final ServeKind SERVE = new ServeKind();
    public static final List<Kind<?>> ALL = List.of(
            new RemoteKind(false),
            new RemoteKind(true),
            new GroupKind(),
            new RequestKind(),
            SERVE,
            new TrainKind(),
            new SliceKind(),
            new SubsliceKind(),
            new JobKind());
    public static final List<String> IDS = ALL.stream().map(Kind::id).toList();

    private Kinds() {}

    public static Kind<?> named(String id) {
        return ALL.get(IDS.indexOf(id));
    }

    /** Reads an item of a scenario's {@code workloads}. */
    public static List<Workload> read(Value item, RayRules rules, Code code) {
        item.require("name");
        return named(item.require("kind").oneOf(IDS)).read(item, rules, code);
    }
}
