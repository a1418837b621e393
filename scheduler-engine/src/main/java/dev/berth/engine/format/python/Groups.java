package dev.berth.engine.format.python;

import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;
import static java.util.stream.Collectors.joining;

import dev.berth.engine.format.kind.Key;
import dev.berth.engine.format.kind.Kinds;
import dev.berth.engine.format.python.eval.Call;
import dev.berth.engine.format.python.eval.Dict;
import dev.berth.engine.format.python.eval.Node;
import dev.berth.engine.format.python.eval.Promise;
import dev.berth.engine.format.python.eval.Thing;
import dev.berth.engine.format.python.eval.Unknown;
import dev.berth.engine.format.python.eval.Val;
import java.util.List;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** Placement groups, slices, scheduling strategies and {@code request_resources}. */
final class Groups {
    private static final String IN_GROUP = "PlacementGroupSchedulingStrategy";
    private static final String GROUP = "placement_group";
    private static final String INDEX = "placement_group_bundle_index";
    private static final String CAPTURE = "placement_group_capture_child_tasks";

    private final RayCalls ray;

    Groups(RayCalls ray) {
        this.ray = ray;
    }

    /** A placement group, or the reservation of slices that holds one. */
    private record Group(RayCalls ray, Request request) implements Thing {
        @Override
        public Val attribute(String name, Node at) {
            return switch (name) {
                case GROUP -> new Val(this, at);
                case "ready" -> Thing.builtin(at, call -> call.result(new Promise(call.result(this))));
                case "wait" -> Thing.builtin(at, call -> call.result(true));
                case "shutdown" ->
                    Thing.builtin(at, call -> {
                        ray.requests.end(ray.run, request, at);
                        return Val.none(at);
                    });
                case "bundle_specs" ->
                    requireNonNullElse(request.arguments.get("bundles"), Thing.super.attribute(name, at));
                case "bundle_count", "num_bundles", "num_workers" -> {
                    int bundles = Readings.known(request, ray.rules)
                            .map(each -> each.bundles().size())
                            .orElse(0);
                    ray.run.work(bundles, at);
                    yield bundles == 0 ? Thing.super.attribute(name, at) : new Val((long) bundles, at.fixed());
                }
                default -> Thing.super.attribute(name, at);
            };
        }
    }

    @Nullable
    Val call(String name, Call call) {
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
                    ray.requests.mayEnd(GROUP, new Unknown("which group is removed", call.at()));
                }
                yield Val.none(call.at());
            }
            case "get_current_placement_group" ->
                ray.current == null ? Val.none(call.at()) : call.result(new Group(ray, ray.current));
            case "request_resources" -> {
                // Each call replaces the one before it.
                ray.requests.all.removeIf(
                        earlier -> earlier.kind.equals(name) && ray.run.possible == null && asksNothingSince(earlier));
                ray.requests.endAll(earlier -> earlier.kind.equals(name));
                List<String> keys = List.of("num_cpus", "bundles", "bundle_label_selectors");
                ray.ask(name, name, call.named(keys.toArray(String[]::new)).pick(keys), call.at());
                yield Val.none(call.at());
            }
            case IN_GROUP -> ray.record(name, call.named(GROUP, INDEX, CAPTURE), call);
            case "NodeAffinitySchedulingStrategy" ->
                ray.record("node_affinity", call.named("node_id", "soft").pick(List.of("node_id", "soft")), call);
            case "NodeLabelSchedulingStrategy" -> ray.record("node_label", call.named("hard"), call);
            case "In", "NotIn" ->
                call.args().stream().allMatch(each -> each.raw() instanceof String)
                        ? new Val(
                                call.args().stream()
                                        .map(each -> (String) each.raw())
                                        .collect(joining(",", name.equals("In") ? "in(" : "!in(", ")")),
                                call.at().fixed())
                        : null;
            default -> null;
        };
    }

    private boolean asksNothingSince(Request earlier) {
        return earlier.born == ray.requests() - 1;
    }

    private Val group(String kind, Dict given, Call call) {
        Node statement = call.at().parent;
        String variable = statement != null && statement.is("assignment")
                ? statement.get("left").text().replaceFirst("^self\\._?", "")
                : "";
        String name = given.get("name") != null
                        && requireNonNull(given.get("name")).raw() instanceof String text
                        && !text.isBlank()
                ? text
                : variable.matches("\\w+") ? variable : kind;
        return call.result(new Group(
                ray, ray.ask(kind, name, given.pick(Key.names(Kinds.named(kind).keys())), call.at())));
    }

    /** A strategy as a scenario writes it; empty for one that names a group. */
    static Optional<Val> plainStrategy(Val strategy) {
        if (!(strategy.raw() instanceof Dict object)) {
            return Optional.of(strategy.raw() instanceof Unknown open ? open.spread() : strategy);
        }
        Val node = object.get("node_id");
        return object.tag.equals(IN_GROUP)
                ? Optional.empty()
                : Optional.of(
                        node != null && node.doubt() != null
                                ? node.whyUnsure().spread()
                                : new Val(new Dict().put(object.tag, strategy), strategy.at()));
    }

    /** Puts a task or an actor in the group that it names or that captures it. Returns whether that group captures its children too. */
    static boolean place(RayCalls ray, Request request, Dict options) {
        Val strategy = options.given("scheduling_strategy");
        Dict given = strategy == null
                ? options
                : strategy.raw() instanceof Dict object && object.tag.equals(IN_GROUP) ? object : null;
        if (given == null) {
            return false;
        }
        Val named = given.get(GROUP);
        boolean inherits = named == null || named.raw().equals("default");
        request.group =
                inherits ? ray.capturing : named != null && named.raw() instanceof Group group ? group.request : null;
        request.membership = Optional.ofNullable(options.entries.get(strategy == null ? GROUP : "scheduling_strategy"))
                .map(Dict.Entry::key)
                .orElse(request.membership);
        if (request.group != null && request.group.ended != Request.NEVER) {
            request.arguments.put("scheduling_strategy", Val.unknown("a group that may have ended", request.at));
            request.group = null;
        } else if (request.group == null && !inherits && named != null && !named.isNone()) {
            request.arguments.put("scheduling_strategy", named.whyUnsure().spread());
        }
        request.bundles.add(requireNonNullElse(given.given(INDEX), new Val(-1L, request.at.fixed())));
        Val captures = given.given(CAPTURE);
        return captures == null ? ray.capturing != null : !Boolean.FALSE.equals(captures.truth());
    }
}
