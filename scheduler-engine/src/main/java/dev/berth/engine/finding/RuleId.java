package dev.berth.engine.finding;

import dev.berth.engine.origin.Origin;
import java.util.Arrays;
import java.util.List;
import java.util.Locale;

/**
 * The ids that findings are reported under, as users see them in JSON and in {@code ignore}. Several rule classes and
 * file readers may report under one id.
 */
public enum RuleId {
    NO_MATCH("A clause of the label selector matches no node and no node type."),
    CONFLICTING_CLAUSES("Each selector clause matches some node, but no node matches them all."),
    TOO_BIG("No matching node or node type is large enough."),
    BUSY("The work fits once other work ends."),
    NOT_ENOUGH_NODES("The matching nodes are too few even when empty, and none can be added."),
    MAX_WORKERS("A limit on the number of workers stops the scale-up."),
    UNDECLARED_LABEL(
            "The nodes would match once started, but their node type does not declare that to the autoscaler."),
    PARTIAL_REPLICA("KubeRay rounds the autoscaler's hosts down to whole replicas, which leaves too few."),
    FALLBACK_NO_SCALE_UP("Only a fallback matches a node type, and Ray does not launch for fallbacks."),
    GREEDY_MISS("The bundles could fit, but Ray's greedy placement order does not find how."),
    GPU_FRAGMENTS("Enough is free in total, but it is split over partly used GPUs or other devices."),
    TPU_HOST_SIZE("Ray assumes a different number of TPU chips per host than the hosts have."),
    PINNED("The work is pinned to a node or slice that does not exist or cannot take it."),
    POD_LABEL("The label that a selector wants is on the pod template, which Ray does not read."),
    OUTGROWS_BUNDLE("Work inside a placement group needs more than its bundles have left."),
    STARVED("Queued tasks can never start, because work that does not end holds what they need."),
    ACTOR_SELECTOR_IGNORED("A Serve replica's actor selector does not affect where its placement group goes."),
    REQUEST_REPLACED("A later request_resources replaces this one."),
    SLICE_SPLIT("A group's TPU bundles can land on more slices than they need."),
    BROKEN_SLICE("A slice has fewer hosts than its topology needs."),
    SELECTOR_SPACE("Ray accepts the selector value, but does not parse it as intended."),
    NEGATION_UNKNOWN_KEY("A negated selector clause has no effect, because no node has its label key."),
    FALLBACK_USED("Some of the work runs on a fallback instead of its primary request."),
    ACCELERATOR_WASTE("Work that asks for no accelerator launches or holds a GPU or TPU node."),
    TIE_DEPENDENT("The status depends on a choice that Ray makes by chance."),
    ORDER_DEPENDENT("The status depends on whether the workloads arrive together or in turn."),
    HOLDS_NO_CPU("Actors that reserve no resources crowd onto existing nodes, and trigger no scale-up."),
    POOL_RUNS_SMALLER("Only some actors of a pool fit, and it runs with those."),
    STANDING_REQUEST("A request_resources keeps nodes that are past their idle timeout."),
    NOT_IN_RAY("Ray refuses this argument."),
    LIBRARY_REFUSES("A library raises an error before its work reaches the scheduler."),
    ROLLOUT_OUTAGE("Serve stops old replicas before their replacements can be scheduled."),
    OPTIONS_IN_CODE("A job or a Serve config runs code that Berth has not read, or could not evaluate."),
    YAML_TYPING("Ray or Kubernetes refuses or changes an unquoted value."),
    SUSPENDED("The cluster is suspended, so nothing runs."),
    SERVE_MAXIMUM("An autoscaling deployment's maximum would not fit."),
    DEPRECATED_STRATEGY("The scheduling strategy is deprecated in favour of selectors."),
    OPERATOR_REJECTS("KubeRay would stop reconciling the cluster."),
    LAUNCHER_REFUSES("The cluster launcher would refuse the file."),
    NO_AUTOSCALER("The head is started without the launcher's file, so it launches no workers."),
    AUTOSCALER_CONFIG("The configuration stops the autoscaler, or leaves it blind to labels."),
    RESOURCE_CASE("A lower-case cpu, gpu or tpu is a custom resource."),
    RESOURCE_OVERRIDDEN("Ray will use a different resource amount than the one written."),
    LABEL_CONTRADICTS_NODE("A group's Ray label disagrees with where Kubernetes puts its pods."),
    TOPOLOGY_HOSTS("Hosts times chips per host is not the topology's chip count."),
    TPU_HEAD_NAME("The autoscaler and the nodes name the TPU head resource differently."),
    UNKNOWN_RESOURCES("Only the cloud, or a started node, knows a node type's resources."),
    MISSPELT_KEY("A key is misspelt or misplaced, and Ray or Kubernetes ignores it."),
    DUPLICATE_KEY("A key is given twice, and the last one counts."),
    UNFILLED_PLACEHOLDER("A template placeholder that affects the plan has no value."),
    RAY_VERSION("The cluster's release of Ray refuses, ignores or changes a feature that the inputs use."),
    OVER_BUDGET("The plan's hourly cost exceeds the budget, or may exceed it."),
    CHART_DIFFERS("The chart was not rendered exactly as it is installed."),
    MANIFEST_DIFFERS("The manifest does not describe the cluster that runs."),
    LAUNCH_STUCK("The live autoscaler reports nodes that stay pending or fail to start."),
    POD_PENDING("A pod fits on no Kubernetes node, and no node pool can add one for it."),
    POD_REFUSED("The API server refuses a pod."),
    QUEUE_LIMIT("Kueue, Volcano or KAI does not admit the pods."),
    SECOND_CLUSTER("A change to a RayService starts a second cluster, which needs room."),
    CLUSTER_STAYS("A RayJob's cluster keeps running after the job ends."),
    UNDECLARED_GPUS("A pod with no GPU limit lands on a GPU machine."),
    STRANDED_GPUS("A pod leaves GPUs of its machine unusable."),
    HEAD_MEMORY("The head has so little memory that it may be killed as it starts."),
    NO_RETRY_ON_SPOT("Work with retries or restarts set to 0 lands on a spot node."),
    OBJECTS_KEEP_NODE("A node runs nothing, but is not scaled down because it holds Ray objects."),
    INCOMPLETE_SNAPSHOT("The live cluster returned a truncated list, or no usage for a node.");

    private final String summary;
    private final String id = name().toLowerCase(Locale.ROOT).replace('_', '-');

    RuleId(String summary) {
        this.summary = summary;
    }

    /**
     * Returns the id as it is written in JSON output and in a workload's {@code ignore} list, such as {@code too-big}.
     */
    public String id() {
        return id;
    }

    public String summary() {
        return summary;
    }

    /** Returns the rule's summary without its full stop, for use as a heading. */
    String cause() {
        return summary.substring(0, summary.length() - 1);
    }

    public static List<String> ids() {
        return Arrays.stream(values()).map(RuleId::id).toList();
    }

    public Finding error(Origin at, String message) {
        return finding(Severity.ERROR, at, message);
    }

    public Finding warning(Origin at, String message) {
        return finding(Severity.WARNING, at, message);
    }

    public Finding finding(Severity severity, Origin at, String message) {
        return new Finding(
                this,
                severity,
                null,
                "",
                message,
                at.lazyLocation(),
                List.of(),
                new FindingSummary(cause(), List.of(), message));
    }
}
