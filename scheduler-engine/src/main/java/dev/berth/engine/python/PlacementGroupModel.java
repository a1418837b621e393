package dev.berth.engine.python;

import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;
import static java.util.stream.Collectors.joining;

import dev.berth.engine.format.kind.SchemaKey;
import dev.berth.engine.format.kind.WorkloadKinds;
import dev.berth.engine.python.interpreter.CallArguments;
import dev.berth.engine.python.interpreter.ObjectRef;
import dev.berth.engine.python.interpreter.PyDict;
import dev.berth.engine.python.interpreter.PyObject;
import dev.berth.engine.python.interpreter.PyUnknown;
import dev.berth.engine.python.interpreter.SyntaxNode;
import dev.berth.engine.python.interpreter.TracedValue;
import java.util.List;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** Placement groups, slices, scheduling strategies and {@code request_resources}. */
final class PlacementGroupModel {
    private static final String IN_GROUP = "PlacementGroupSchedulingStrategy";
    private static final String GROUP = "placement_group";
    private static final String INDEX = "placement_group_bundle_index";
    private static final String CAPTURE = "placement_group_capture_child_tasks";

    private final RayApiModel ray;

    PlacementGroupModel(RayApiModel ray) {
        this.ray = ray;
    }

    /** A placement group, or the reservation of slices that holds one. */
    private record Group(RayApiModel ray, RayRequest request) implements PyObject {
        @Override
        public TracedValue attribute(String name, SyntaxNode at) {
            return switch (name) {
                case GROUP -> new TracedValue(this, at);
                case "ready" -> PyObject.builtin(at, call -> call.result(new ObjectRef(call.result(this))));
                case "wait" -> PyObject.builtin(at, call -> call.result(true));
                case "shutdown" ->
                    PyObject.builtin(at, call -> {
                        ray.requests.end(ray.run, request, at);
                        return TracedValue.none(at);
                    });
                case "bundle_specs" ->
                    requireNonNullElse(request.arguments.get("bundles"), PyObject.super.attribute(name, at));
                case "bundle_count", "num_bundles", "num_workers" -> {
                    int bundles = RequestConverter.known(request, ray.rules)
                            .map(each -> each.bundles().size())
                            .orElse(0);
                    ray.run.work(bundles, at);
                    yield bundles == 0
                            ? PyObject.super.attribute(name, at)
                            : new TracedValue((long) bundles, at.fixed());
                }
                default -> PyObject.super.attribute(name, at);
            };
        }
    }

    @Nullable
    TracedValue call(String name, CallArguments call) {
        return switch (name) {
            case GROUP ->
                group(
                        GROUP,
                        call.named(
                                "bundles",
                                "strategy",
                                "name",
                                "lifetime",
                                "_soft_target_node_id",
                                "bundle_label_selector"),
                        call);
            case "subslice_placement_group" ->
                group(
                        "tpu_subslice",
                        call.named(
                                "subslice_topology",
                                "accelerator_version",
                                "chips_per_vm",
                                "resources_per_bundle",
                                "strategy"),
                        call);
            case "slice_placement_group", "SlicePlacementGroup" ->
                group(
                        "tpu_slice",
                        call.named(
                                "topology",
                                "accelerator_version",
                                "resources_per_bundle",
                                name.startsWith("S") ? "strategy" : "num_slices"),
                        call);
            case "remove_placement_group" -> {
                if (call.arg(0).raw() instanceof Group group) {
                    ray.requests.end(ray.run, group.request, call.at());
                } else {
                    ray.requests.mayEnd(GROUP, new PyUnknown("which group is removed", call.at()));
                }
                yield TracedValue.none(call.at());
            }
            case "get_current_placement_group" ->
                ray.current == null ? TracedValue.none(call.at()) : call.result(new Group(ray, ray.current));
            case "request_resources" -> {
                // Each call replaces the one before it.
                ray.requests.all.removeIf(
                        earlier -> earlier.kind.equals(name) && ray.run.possible == null && asksNothingSince(earlier));
                ray.requests.endAll(earlier -> earlier.kind.equals(name));
                List<String> keys = List.of("num_cpus", "bundles", "bundle_label_selectors");
                ray.ask(name, name, call.named(keys.toArray(String[]::new)).pick(keys), call.at());
                yield TracedValue.none(call.at());
            }
            case IN_GROUP -> ray.record(name, call.named(GROUP, INDEX, CAPTURE), call);
            case "NodeAffinitySchedulingStrategy" ->
                ray.record("node_affinity", call.named("node_id", "soft").pick(List.of("node_id", "soft")), call);
            case "NodeLabelSchedulingStrategy" -> ray.record("node_label", call.named("hard"), call);
            case "In", "NotIn" ->
                call.args().stream().allMatch(each -> each.raw() instanceof String)
                        ? new TracedValue(
                                call.args().stream()
                                        .map(each -> (String) each.raw())
                                        .collect(joining(",", name.equals("In") ? "in(" : "!in(", ")")),
                                call.at().fixed())
                        : null;
            default -> null;
        };
    }

    private boolean asksNothingSince(RayRequest earlier) {
        return earlier.born == ray.requests() - 1;
    }

    private TracedValue group(String kind, PyDict given, CallArguments call) {
        SyntaxNode statement = call.at().parent;
        String variable = statement != null && statement.is("assignment")
                ? statement.get("left").text().replaceFirst("^self\\._?", "")
                : "";
        String name = given.get("name") != null
                        && requireNonNull(given.get("name")).raw() instanceof String text
                        && !text.isBlank()
                ? text
                : variable.matches("\\w+") ? variable : kind;
        return call.result(new Group(
                ray,
                ray.ask(
                        kind,
                        name,
                        given.pick(SchemaKey.names(WorkloadKinds.named(kind).keys())),
                        call.at())));
    }

    /** A strategy as a scenario writes it; empty for one that names a group. */
    static Optional<TracedValue> plainStrategy(TracedValue strategy) {
        if (!(strategy.raw() instanceof PyDict object)) {
            return Optional.of(strategy.raw() instanceof PyUnknown open ? open.spread() : strategy);
        }
        TracedValue node = object.get("node_id");
        return object.tag.equals(IN_GROUP)
                ? Optional.empty()
                : Optional.of(
                        node != null && node.doubt() != null
                                ? node.whyUnsure().spread()
                                : new TracedValue(new PyDict().put(object.tag, strategy), strategy.at()));
    }

    /** Puts a task or an actor in the group that it names or that captures it. Returns whether that group captures its children too. */
    static boolean place(RayApiModel ray, RayRequest request, PyDict options) {
        TracedValue strategy = options.given("scheduling_strategy");
        PyDict given = strategy == null
                ? options
                : strategy.raw() instanceof PyDict object && object.tag.equals(IN_GROUP) ? object : null;
        if (given == null) {
            return false;
        }
        TracedValue named = given.get(GROUP);
        boolean inherits = named == null || named.raw().equals("default");
        request.group =
                inherits ? ray.capturing : named != null && named.raw() instanceof Group group ? group.request : null;
        request.membership = Optional.ofNullable(options.entries.get(strategy == null ? GROUP : "scheduling_strategy"))
                .map(PyDict.Entry::key)
                .orElse(request.membership);
        if (request.group != null && request.group.ended != RayRequest.NEVER) {
            request.arguments.put(
                    "scheduling_strategy", TracedValue.unknown("a group that may have ended", request.at));
            request.group = null;
        } else if (request.group == null && !inherits && named != null && !named.isNone()) {
            request.arguments.put("scheduling_strategy", named.whyUnsure().spread());
        }
        request.bundles.add(requireNonNullElse(given.given(INDEX), new TracedValue(-1L, request.at.fixed())));
        TracedValue captures = given.given(CAPTURE);
        return captures == null ? ray.capturing != null : !Boolean.FALSE.equals(captures.truth());
    }
}
