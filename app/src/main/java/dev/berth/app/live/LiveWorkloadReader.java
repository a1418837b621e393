package dev.berth.app.live;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNullElse;

import com.fasterxml.jackson.databind.JsonNode;
import dev.berth.engine.cluster.Resources;
import dev.berth.engine.cluster.UnknownFields;
import dev.berth.engine.collect.Lists;
import dev.berth.engine.format.scenario.LiveScenario;
import dev.berth.engine.input.InputLimits;
import dev.berth.engine.label.Selector;
import dev.berth.engine.wording.Words;
import dev.berth.engine.workload.ActorOptions;
import dev.berth.engine.workload.Bundle;
import dev.berth.engine.workload.Gang;
import dev.berth.engine.workload.LiveWorkloadMetadata;
import dev.berth.engine.workload.PlacementGroup;
import dev.berth.engine.workload.PlacementStrategy;
import dev.berth.engine.workload.ResourceRequest;
import dev.berth.engine.workload.TaskOrActor;
import dev.berth.engine.workload.WorkloadSpec;
import java.util.ArrayList;
import java.util.Collections;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.UUID;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/** What runs and waits on a cluster, as the workloads of a scenario. It copies named fields only, so no environment variable gets in. */
final class LiveWorkloadReader {
    static final String REPLICA_PREFIX = "SERVE_REPLICA::";

    /** Ray numbers jobs as they come, in hexadecimal with the low byte first. */
    private static final Comparator<WorkloadKey> OLDEST_JOB_FIRST = Comparator.comparing(WorkloadKey::name)
            .thenComparingLong(alike -> alike.job.matches("\\p{XDigit}{8}")
                    ? Integer.reverseBytes(Integer.parseUnsignedInt(alike.job, 16))
                    : 0)
            .thenComparing(WorkloadKey::toString);

    private record WorkloadKey(String name, String job, Resources resources, Map<String, String> selector) {}

    private final LiveScenario live;
    private final Set<String> aliveNodeIds;
    private final WorkloadMetadataReader metadataReader;
    private final Predicate<String> isUnlistedNode;
    private final Map<String, String> jobByWorkloadName = new HashMap<>();
    private boolean complete = true;

    /** @param isUnlistedNode whether an id may be that of a running node that the list left out */
    LiveWorkloadReader(LiveScenario live, Set<String> nodes, WorkloadMetadataReader jobs, Predicate<String> unseen) {
        this.metadataReader = jobs;
        this.live = live;
        this.aliveNodeIds = nodes;
        this.isUnlistedNode = unseen;
    }

    /** False if something was left out because Berth cannot describe it. What that holds is still missing from what is free. */
    boolean isComplete() {
        return complete;
    }

    /** Work on a node that the list left out is left out too: without a node, it would read as pending. */
    boolean runsOnUnlistedNode(JsonNode work) {
        return work.findValuesAsText("node_id").stream().anyMatch(id -> !id.equals("null") && isUnlistedNode.test(id));
    }

    void addPlacementGroups(List<JsonNode> rows, RayStatusParser status) {
        Comparator<JsonNode> byAge = Comparator.comparing(
                row -> row.at("/stats/creation_request_received_ns").asText());
        for (JsonNode row : rows.stream().sorted(byAge).toList()) {
            String name = row.path("name").asText("");
            if (name.startsWith(REPLICA_PREFIX) || runsOnUnlistedNode(row)) {
                continue;
            }
            List<Bundle> bundles = bundles(row);
            Optional<String> strategy = status.strategyOf(Lists.map(bundles, Bundle::resources));
            String id = row.path("placement_group_id").asText().replaceFirst("(.{8}).*", "$1");
            LiveWorkloadMetadata tenure = metadataReader.ofPlacementGroup(row, id);
            add(
                    !name.isEmpty() ? name : tenure.job() == null ? "group-" + id : tenure.job() + "/group",
                    new PlacementGroup(List.of(new Gang(bundles, PlacementStrategy.valueOf(strategy.orElse("PACK"))))),
                    nodeIdsOf(row.path("bundles")),
                    tenure,
                    // The form in which later releases report a topology strategy is not established.
                    strategy.isEmpty() || !row.path("topology_strategy").isEmpty()
                            ? Set.of(UnknownFields.STRATEGY)
                            : Set.of());
        }
    }

    /** Actors or tasks, with equal ones as one workload. Those inside a group are counted in its bundles. */
    void addTasksOrActors(String kind, List<JsonNode> rows, String waitingState) {
        Map<WorkloadKey, List<JsonNode>> alike = new HashMap<>();
        for (JsonNode row : rows) {
            String name = row.path("name").asText("");
            String state = row.path("state").asText();
            Resources resources = LiveNodeReader.resources(row.path("required_resources"));
            boolean waits = state.equals(waitingState) || state.equals("RESTARTING");
            boolean runs = state.equals("ALIVE") || state.startsWith("RUNNING") || state.equals("SUBMITTED_TO_WORKER");
            boolean holds = resources.amounts().keySet().stream().anyMatch(each -> !each.startsWith("node:"));
            if ((waits || (runs && holds))
                    && !name.startsWith(REPLICA_PREFIX)
                    && row.path("placement_group_id").asText("").isEmpty()
                    && !runsOnUnlistedNode(row)) {
                String title = name.startsWith(WorkloadMetadataReader.SUPERVISOR_PREFIX)
                        ? name.substring(WorkloadMetadataReader.SUPERVISOR_PREFIX.length()) + "/entrypoint"
                        : name.isEmpty() ? row.path("class_name").asText(kind) : name;
                WorkloadKey key = new WorkloadKey(
                        title,
                        row.path("job_id").asText(""),
                        resources,
                        LiveNodeReader.labels(row.path("label_selector")));
                alike.computeIfAbsent(key, first -> new ArrayList<>()).add(row);
            }
        }
        alike.keySet().stream().sorted(OLDEST_JOB_FIRST).forEach(key -> {
            List<JsonNode> units = alike.getOrDefault(key, List.of());
            String id = UUID.nameUUIDFromBytes((kind + key).getBytes(UTF_8))
                    .toString()
                    .substring(0, 8);
            ActorOptions options =
                    new ActorOptions(null, null, null, null, key.resources, live.selector(key.selector), List.of());
            TaskOrActor spec = new TaskOrActor(kind.equals("actor"), units.size(), options, false, null, null, false);
            add(
                    key.name,
                    spec,
                    nodeIdsOf(units),
                    metadataReader.ofTasksOrActors(units, id),
                    key.selector.isEmpty() ? Set.of() : Set.of(UnknownFields.FALLBACKS));
        });
    }

    void addResourceRequest(Map<Resources, Integer> counts) {
        List<Bundle> bundles = new ArrayList<>();
        counts.forEach(
                (each, count) -> bundles.addAll(Collections.nCopies(count, new Bundle(each.positive(), Selector.ANY))));
        boolean whole = counts.keySet().stream()
                .flatMap(each -> each.amounts().values().stream())
                .allMatch(amount -> amount == Math.rint(amount));
        if (!whole || bundles.size() > InputLimits.BUNDLES) {
            complete = false;
        } else if (!bundles.isEmpty()) {
            add(
                    "request_resources",
                    new ResourceRequest(0, bundles),
                    List.of(),
                    LiveWorkloadMetadata.NONE,
                    Set.of(UnknownFields.SELECTORS));
        }
    }

    /** The bundles of a row of Ray's list of groups. */
    List<Bundle> bundles(JsonNode group) {
        return Lists.map(
                group.path("bundles"),
                bundle -> new Bundle(
                        LiveNodeReader.resources(bundle.path("unit_resources")),
                        live.selector(LiveNodeReader.labels(bundle.path("label_selector")))));
    }

    /** The node of each row, or null where it has none. */
    List<@Nullable String> nodeIdsOf(Iterable<JsonNode> rows) {
        List<@Nullable String> places = new ArrayList<>();
        for (JsonNode row : rows) {
            String id = row.path("node_id").asText("");
            places.add(aliveNodeIds.contains(id) ? id : null);
        }
        return places;
    }

    /** A name that another job's work has taken gets the job before it; one that is still taken, a number. */
    void add(
            String title,
            WorkloadSpec spec,
            List<@Nullable String> places,
            LiveWorkloadMetadata tenure,
            Set<String> unknown) {
        String job = requireNonNullElse(tenure.job(), "");
        boolean anotherJobs =
                !job.isEmpty() && !jobByWorkloadName.getOrDefault(title, job).equals(job);
        String wanted = anotherJobs ? job + "/" + title : title;
        String name = Words.freeName(wanted, "-", each -> jobByWorkloadName.putIfAbsent(each, job) == null);
        complete &= live.addWork(name, spec, places, tenure, unknown);
    }
}
