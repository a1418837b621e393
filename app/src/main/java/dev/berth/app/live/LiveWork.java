package dev.berth.app.live;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.MissingNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.berth.engine.cluster.Resources;
import dev.berth.engine.cluster.Unknowns;
import dev.berth.engine.format.kind.Kinds;
import dev.berth.engine.format.tree.Documents;
import dev.berth.engine.format.tree.Fields;
import dev.berth.engine.format.tree.YamlText;
import dev.berth.engine.source.InputException;
import dev.berth.engine.source.SourceText;
import dev.berth.engine.tpu.RayRules;
import java.util.ArrayList;
import java.util.Collections;
import java.util.Comparator;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;
import java.util.function.Predicate;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/** What runs and waits on a cluster, as the workloads of a scenario. It copies named fields only, so no environment variable gets in. */
public final class LiveWork {
    /** The options of a replica that bear on placement. */
    public static final List<String> ACTOR_OPTIONS = List.of(
            "num_cpus", "num_gpus", "memory", "accelerator_type", "resources", "label_selector", "fallback_strategy");

    private static final String REPLICA_PREFIX = "SERVE_REPLICA::";

    private record Kind(String kind, String name, Resources resources, Map<String, String> selector) {}

    private final Set<String> nodes;
    private final Predicate<String> unseen;
    private final StatusText status;
    private final List<Map<String, Object>> workloads = new ArrayList<>();
    private final Set<String> names = new HashSet<>();
    private boolean complete = true;

    /** @param unseen whether an id may be that of a running node that the list left out */
    LiveWork(Set<String> nodes, Predicate<String> unseen, StatusText status) {
        this.unseen = unseen;
        this.nodes = nodes;
        this.status = status;
    }

    List<Map<String, Object>> workloads() {
        return workloads;
    }

    /** False if something was left out because Berth cannot describe it. */
    boolean isComplete() {
        return complete;
    }

    static boolean lacksAReplicasGroup(List<JsonNode> actors, List<JsonNode> groups) {
        Set<String> listed = groups.stream()
                .map(group -> group.path("placement_group_id").asText())
                .collect(Collectors.toSet());
        return actors.stream()
                .filter(actor -> actor.path("name").asText("").startsWith(REPLICA_PREFIX))
                .map(actor -> actor.path("placement_group_id").asText(""))
                .anyMatch(group -> !group.isEmpty() && !listed.contains(group));
    }

    /** Work on a node that the list left out is left out too: without a node, it would read as pending. */
    private boolean isOutOfSight(JsonNode work) {
        return work.findValuesAsText("node_id").stream().anyMatch(id -> !id.equals("null") && unseen.test(id));
    }

    void addGroups(List<JsonNode> rows) {
        for (JsonNode row : rows.stream()
                .sorted(Comparator.comparing(
                        each -> each.at("/stats/creation_request_received_ns").asText()))
                .toList()) {
            String name = row.path("name").asText("");
            if (name.startsWith(REPLICA_PREFIX) || isOutOfSight(row)) {
                continue;
            }
            List<JsonNode> bundles = row.path("bundles").valueStream().toList();
            Optional<String> strategy = status.strategyOf(bundles.stream()
                    .map(bundle -> LiveNodes.resources(bundle.path("unit_resources")))
                    .toList());
            Fields fields = bundleFields(bundles, "bundles", "bundle_label_selector")
                    .put("strategy", strategy.orElse(null))
                    .put("running_on", places(bundles))
                    .putIf(strategy.isEmpty(), "unknown", List.of(Unknowns.STRATEGY));
            add(
                    name.isEmpty()
                            ? "group-" + row.path("placement_group_id").asText().replaceFirst("(.{8}).*", "$1")
                            : name,
                    "placement_group",
                    fields);
        }
    }

    /** Actors or tasks, with equal ones as one workload. Those inside a group are counted in its bundles. */
    void addSingles(String kind, List<JsonNode> rows, String waitingState) {
        Map<Kind, List<@Nullable String>> places = new TreeMap<>(Comparator.comparing(Kind::toString));
        for (JsonNode row : rows) {
            String name = row.path("name").asText("");
            String state = row.path("state").asText();
            Resources resources = LiveNodes.resources(row.path("required_resources"));
            boolean waits = state.equals(waitingState) || state.equals("RESTARTING");
            boolean holds =
                    (state.equals("ALIVE") || state.startsWith("RUNNING") || state.equals("SUBMITTED_TO_WORKER"))
                            && resources.amounts().keySet().stream()
                                    .anyMatch(resource -> !resource.startsWith("node:"));
            if ((waits || holds)
                    && !name.startsWith(REPLICA_PREFIX)
                    && row.path("placement_group_id").asText("").isEmpty()
                    && !isOutOfSight(row)) {
                places.computeIfAbsent(
                                new Kind(
                                        kind,
                                        name.isEmpty() ? row.path("class_name").asText(kind) : name,
                                        resources,
                                        LiveNodes.labels(row.path("label_selector"))),
                                key -> new ArrayList<>())
                        .add(place(row));
            }
        }
        places.forEach((key, ids) -> add(
                key.name,
                kind,
                new Fields()
                        .put("count", ids.size())
                        .put("resources", key.resources.toMap())
                        .putSome("label_selector", key.selector)
                        .put("running_on", ids)
                        .putIf(!key.selector.isEmpty(), "unknown", List.of(Unknowns.FALLBACKS))));
    }

    void addServe(JsonNode serve, List<JsonNode> groups) {
        Map<String, JsonNode> groupOfReplica = new HashMap<>();
        groups.forEach(group -> groupOfReplica.put(group.path("name").asText(""), group));
        Map<String, Long> uses = serve.path("applications")
                .valueStream()
                .flatMap(application -> application.path("deployments").propertyStream())
                .collect(Collectors.groupingBy(Map.Entry::getKey, Collectors.counting()));
        for (Map.Entry<String, JsonNode> application :
                serve.path("applications").properties()) {
            for (Map.Entry<String, JsonNode> deployment :
                    application.getValue().path("deployments").properties()) {
                if (isOutOfSight(deployment.getValue().path("replicas"))) {
                    continue;
                }
                JsonNode entry = application
                        .getValue()
                        .at("/deployed_app_config/deployments")
                        .valueStream()
                        .filter(each -> each.path("name").asText().equals(deployment.getKey()))
                        .findFirst()
                        .orElse(MissingNode.getInstance());
                Fields fields = new Fields()
                        .put("application", application.getKey())
                        .put("deployment", deployment.getKey())
                        .putAll(deployment(deployment.getValue(), entry, groupOfReplica)
                                .map());
                add(
                        uses.getOrDefault(deployment.getKey(), 0L) > 1
                                ? application.getKey() + "/" + deployment.getKey()
                                : deployment.getKey(),
                        "serve_deployment",
                        fields);
            }
        }
    }

    private Fields deployment(JsonNode live, JsonNode entry, Map<String, JsonNode> groupOfReplica) {
        int target = live.path("target_num_replicas").asInt();
        JsonNode range = live.at("/deployment_config/autoscaling_config");
        Fields fields = range.isObject() || target == 0
                ? new Fields()
                        .put(
                                "autoscaling_config",
                                new Fields()
                                        .put(
                                                "min_replicas",
                                                Math.min(
                                                        target,
                                                        range.path("min_replicas")
                                                                .asInt()))
                                        .put("initial_replicas", target)
                                        .put(
                                                "max_replicas",
                                                Math.max(
                                                        target,
                                                        range.path("max_replicas")
                                                                .asInt(1)))
                                        .map())
                : new Fields().put("num_replicas", target);
        fields.put("ray_actor_options", Json.map(placementOptions(live.at("/deployment_config/ray_actor_options"))));
        List<JsonNode> replicas = live.path("replicas")
                .valueStream()
                .filter(replica -> !replica.path("state").asText().equals("STOPPING"))
                .limit(target)
                .toList();
        List<List<JsonNode>> groups = replicas.stream()
                .map(replica -> groupOfReplica
                        .getOrDefault(replica.path("actor_name").asText(), MissingNode.getInstance())
                        .path("bundles")
                        .valueStream()
                        .toList())
                .filter(bundles -> !bundles.isEmpty())
                .toList();
        List<@Nullable String> places = new ArrayList<>();
        int unitsEach = 1;
        if (!groups.isEmpty()) {
            unitsEach = groups.get(0).size();
            fields.putAll(
                    bundleFields(groups.get(0), "placement_group_bundles", "placement_group_bundle_label_selector")
                            .map());
            groups.stream()
                    .filter(bundles -> bundles.size() == groups.get(0).size())
                    .forEach(bundles -> places.addAll(places(bundles)));
        } else if (entry.hasNonNull("placement_group_bundles")) {
            unitsEach = entry.path("placement_group_bundles").size();
            fields.putAll(Json.map(((ObjectNode) entry)
                    .deepCopy()
                    .retain("placement_group_bundles", "placement_group_bundle_label_selector")));
        } else {
            fields.putIf(
                    entry.hasNonNull("max_replicas_per_node"),
                    "max_replicas_per_node",
                    entry.path("max_replicas_per_node").asInt());
            places.addAll(places(replicas));
        }
        if (fields.map().containsKey("placement_group_bundles")) {
            fields.put(
                            "placement_group_strategy",
                            entry.path("placement_group_strategy").textValue())
                    .putIf(!entry.hasNonNull("placement_group_strategy"), "unknown", List.of(Unknowns.STRATEGY));
        }
        places.addAll(Collections.nCopies(target * unitsEach - places.size(), null));
        return fields.put("running_on", places);
    }

    public static ObjectNode placementOptions(JsonNode options) {
        return options.isObject()
                ? ((ObjectNode) options).deepCopy().retain(ACTOR_OPTIONS).removeNulls()
                : Json.object();
    }

    void addRequest() {
        List<Map<String, Number>> bundles = new ArrayList<>();
        status.requested().forEach((bundle, count) -> bundles.addAll(Collections.nCopies(count, bundle.toMap())));
        if (!bundles.isEmpty()) {
            add(
                    "request_resources",
                    "request_resources",
                    new Fields()
                            .put("bundles", bundles)
                            .put("running_on", List.of())
                            .put("unknown", List.of(Unknowns.SELECTORS)));
        }
    }

    private static Fields bundleFields(List<JsonNode> bundles, String bundlesKey, String selectorsKey) {
        List<Map<String, String>> selectors = bundles.stream()
                .map(bundle -> LiveNodes.labels(bundle.path("label_selector")))
                .toList();
        return new Fields()
                .put(
                        bundlesKey,
                        bundles.stream()
                                .map(bundle -> LiveNodes.resources(bundle.path("unit_resources"))
                                        .toMap())
                                .toList())
                .putIf(selectors.stream().anyMatch(selector -> !selector.isEmpty()), selectorsKey, selectors);
    }

    private List<@Nullable String> places(List<JsonNode> rows) {
        List<@Nullable String> places = new ArrayList<>();
        rows.forEach(row -> places.add(place(row)));
        return places;
    }

    private @Nullable String place(JsonNode row) {
        String id = row.path("node_id").asText("");
        return nodes.contains(id) ? id : null;
    }

    private void add(String wanted, String kind, Fields fields) {
        String name = wanted;
        for (int suffix = 2; !names.add(name); suffix++) {
            name = wanted + "-" + suffix;
        }
        Map<String, Object> workload = new Fields()
                .put("name", name)
                .put("kind", kind)
                .putAll(fields.map())
                .map();
        try {
            Kinds.read(
                    Documents.parse(new SourceText(name, YamlText.inline(workload, true)))
                            .get(0),
                    RayRules.RECORDED);
            workloads.add(workload);
        } catch (InputException beyondBerth) {
            // Such as a group with a negative amount. What it holds is still missing from `available`.
            complete = false;
        }
    }
}
