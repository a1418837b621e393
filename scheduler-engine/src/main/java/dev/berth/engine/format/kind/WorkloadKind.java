package dev.berth.engine.format.kind;

import dev.berth.engine.cluster.UnknownFields;
import dev.berth.engine.finding.Finding;
import dev.berth.engine.format.document.DocumentValue;
import dev.berth.engine.format.document.MapBuilder;
import dev.berth.engine.input.InputErrorCollector;
import dev.berth.engine.origin.Field;
import dev.berth.engine.release.RayRelease;
import dev.berth.engine.wording.Words;
import dev.berth.engine.workload.Demand;
import dev.berth.engine.workload.LiveWorkloadMetadata;
import dev.berth.engine.workload.Workload;
import dev.berth.engine.workload.WorkloadSpec;
import java.util.ArrayList;
import java.util.EnumMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** All that formats and forms know of one kind of workload. Its record gives its demand, and {@link Kinds} lists it. */
public abstract class WorkloadKind<S extends WorkloadSpec> {
    private final Class<S> type;
    private final SchemaKey key;
    private final Map<Field, List<String>> paths = new EnumMap<>(Field.class);

    WorkloadKind(String id, Class<S> type, List<SchemaKey> own) {
        this.type = type;
        List<SchemaKey> keys = new ArrayList<>(own);
        keys.add(0, SchemaKey.of("name", SchemaKey.TEXT).needed().titled("Name"));
        keys.add(1, SchemaKey.of("kind", "{\"const\": \"" + id + "\"}").needed());
        keys.add(SchemaKey.of("running_on", SchemaKey.listOf("{\"type\": [\"string\", \"number\", \"null\"]}")));
        keys.add(LiveMetadataKeys.ABOUT);
        keys.addAll(List.of(
                SchemaKey.of("until", SchemaKey.TEXT),
                SchemaKey.of("ignore", SchemaKey.NAMES),
                SchemaKey.of("unknown", SchemaKey.NAMES)));
        key = SchemaKey.mapping(id, keys);
        keys.forEach(each -> notePaths(List.of(), each));
    }

    private void notePaths(List<String> above, SchemaKey each) {
        List<String> path =
                Stream.concat(above.stream(), Stream.of(each.name())).toList();
        if (each.field() != null) {
            paths.putIfAbsent(each.field(), path);
        } else {
            each.parts().forEach(part -> notePaths(path, part));
        }
    }

    /** Reads its own keys, and refuses what Ray would. */
    abstract S spec(DocumentValue item, RayRelease rules);

    /** The inverse of {@link #spec}. */
    abstract MapBuilder write(S spec);

    /** Python that submits it. */
    abstract String python(String name, S spec, PythonWriter python);

    /** Values for a workload that a form has just made this kind. */
    public Map<String, Object> starter() {
        return Map.of();
    }

    /** Sets the keys of a workload that follow from what a form changed in it. */
    public void complete(Map<String, Object> before, Map<String, Object> after) {}

    /** The workloads that an item stands for, each with a demand of its own. */
    List<Workload> read(DocumentValue item, RayRelease rules, ProgramReader code) {
        List<S> specs = new ArrayList<>();
        item.spelled(paths);
        InputErrorCollector.all(() -> item.allowOnly(SchemaKey.names(keys())), () -> specs.add(spec(item, rules)));
        Demand demand = specs.get(0).expand();
        List<@Nullable String> nodes = new ArrayList<>();
        item.itemsAt("running_on").forEach(node -> nodes.add(node.isNull() ? null : node.text()));
        if (item.has("running_on") && nodes.size() != demand.units()) {
            throw item.require("running_on")
                    .refuse("`running_on` has " + nodes.size() + " entries for " + Words.count(demand.units(), "unit")
                            + ". Give each its node, or null.");
        }
        Set<String> ignore = new LinkedHashSet<>(
                item.itemsAt("ignore").stream().map(DocumentValue::text).toList());
        UnknownFields unknown = RayArgumentReader.unknowns(item, List.of());
        List<Finding> remarks = Stream.concat(MisspeltKey.inIgnore(item), remarks(item, rules).stream())
                .toList();
        String name = item.require("name").text();
        return List.of(new Workload(
                name,
                specs.get(0),
                demand,
                nodes,
                item.has("running_on"),
                null,
                item.textAt("until"),
                ignore,
                unknown,
                remarks,
                item.find("about").map(LiveMetadataKeys::read).orElse(LiveWorkloadMetadata.NONE),
                item));
    }

    /** Faults in how an item is written, which its spec does not keep. */
    List<Finding> remarks(DocumentValue item, RayRelease rules) {
        return List.of();
    }

    public final String id() {
        return key.name();
    }

    /** A workload of this kind, as a key whose parts are the workload's. */
    public final SchemaKey key() {
        return key;
    }

    public final List<SchemaKey> keys() {
        return key.parts();
    }

    /** Where each field that this kind has is written. */
    public final Map<Field, List<String>> paths() {
        return paths;
    }

    final Map<String, Object> arguments(WorkloadSpec spec) {
        return write(type.cast(spec)).map();
    }

    final String python(Workload workload, PythonWriter python) {
        return python(workload.name(), type.cast(workload.spec()), python);
    }
}
