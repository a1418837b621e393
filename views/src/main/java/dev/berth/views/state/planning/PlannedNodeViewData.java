package dev.berth.views.state.planning;

import dev.berth.engine.cluster.FieldsWithUnknownValues;
import dev.berth.engine.cluster.RayNode;
import dev.berth.engine.cluster.Resources;
import dev.berth.engine.collect.Lists;
import dev.berth.engine.plan.Plan;
import dev.berth.engine.plan.WorkloadOutcome;
import dev.berth.engine.tpu.SliceShape;
import dev.berth.engine.wording.Words;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * The state of one node after the plan. It is computed on the planner's thread, so that the FX thread only has to draw it.
 *
 * @param number its index among the plan's nodes; -1 if a what-if change, such as a lost zone, removes it
 * @param mainResource its accelerator resource, or CPU if it has none
 * @param resources the resources that work can use up, the main resource first
 * @param partlyFree by resource, the free fraction of each partly used device
 */
public record PlannedNodeViewData(
        int number,
        RayNode rayNode,
        State state,
        String mainResource,
        List<String> resources,
        Map<String, Double> free,
        Map<String, List<Double>> partlyFree,
        List<Plan.Tenant> tenants) {
    /**
     * Whether a node is already running, is launched or terminated by the autoscaler in the plan, or is removed by a
     * what-if change such as a lost zone.
     */
    public enum State {
        RUNNING("running"),
        LAUNCHED("to launch"),
        ENDED("ends"),
        TAKEN_AWAY("taken away");

        public final String phrase;

        State(String phrase) {
            this.phrase = phrase;
        }
    }

    static PlannedNodeViewData of(Plan plan, int number) {
        RayNode node = plan.fleet().node(number);
        Map<String, Double> free = new HashMap<>();
        node.resources()
                .amounts()
                .keySet()
                .forEach(name -> free.put(name, plan.fleet().free(number, name)));
        Map<String, List<Double>> partlyFree = new HashMap<>();
        Resources.DEVICES.stream()
                .filter(free::containsKey)
                .forEach(name -> partlyFree.put(name, plan.fleet().partlyFree(number, name)));
        State alive = plan.isLaunched(number) ? State.LAUNCHED : State.RUNNING;
        State state = plan.fleet().isAlive(number) ? alive : State.ENDED;
        return new PlannedNodeViewData(
                number, node, state, mainResource(node), usableResources(node), free, partlyFree, plan.tenants(number));
    }

    static PlannedNodeViewData takenAway(RayNode node) {
        return new PlannedNodeViewData(
                -1,
                node,
                State.TAKEN_AWAY,
                mainResource(node),
                usableResources(node),
                node.resources().amounts(),
                Map.of(),
                List.of());
    }

    private static String mainResource(RayNode node) {
        return node.resources().get(Resources.TPU) > 0
                ? Resources.TPU
                : Lists.first(Resources.DEVICES, name -> node.resources().get(name) > 0)
                        .orElse(Resources.CPU);
    }

    /** Leaves out the resources that Ray uses only as markers, such as those of {@code node:}. */
    private static List<String> usableResources(RayNode rayNode) {
        String mainResource = mainResource(rayNode);
        String slice = rayNode.slice();
        List<String> names = new ArrayList<>(4);
        rayNode.resources().amounts().forEach((name, amount) -> {
            boolean isMarker = name.startsWith("node:")
                    || name.startsWith(Resources.ACCELERATOR_PREFIX)
                    || SliceShape.isHeadResource(name)
                    || name.equals(slice);
            if (amount > 0 && !isMarker) {
                names.add(name);
            }
        });
        names.sort(Comparator.comparing((String name) -> !name.equals(mainResource))
                .thenComparing(name -> !name.equals(Resources.CPU))
                .thenComparing(name -> !name.equals(Resources.MEMORY)));
        return List.copyOf(names);
    }

    /** Returns whether a reservation holds this host's TPU head resource, by which Ray claims the whole slice. */
    public boolean isSliceClaimed() {
        return free.keySet().stream().anyMatch(name -> SliceShape.isHeadResource(name) && used(name) > 0);
    }

    /** Returns whether the node exists once the plan is carried out. */
    public boolean remainsAfterPlan() {
        return state == State.RUNNING || state == State.LAUNCHED;
    }

    public boolean isUsageKnown() {
        return !rayNode.unknown().has(FieldsWithUnknownValues.AVAILABLE);
    }

    /** Returns whether {@code other}, the same node in another plan, has the same state, workloads and free resources. */
    public boolean hasSameOccupancy(PlannedNodeViewData other) {
        return state == other.state
                && free.equals(other.free)
                && tenants.size() == other.tenants.size()
                && IntStream.range(0, tenants.size()).allMatch(at -> {
                    Plan.Tenant mine = tenants.get(at);
                    Plan.Tenant theirs = other.tenants.get(at);
                    return mine.units() == theirs.units()
                            && mine.held().equals(theirs.held())
                            && mine.outcome().name().equals(theirs.outcome().name());
                });
    }

    /** Describes the node in one line, for hover text and for a screen reader. */
    public String describe() {
        Stream<String> usage = resources().stream()
                .filter(name -> remainsAfterPlan())
                .map(name -> usage(name).replace("/", " of ") + " " + name);
        Stream<String> fragments = partlyFree.entrySet().stream()
                .filter(entry -> !entry.getValue().isEmpty())
                .map(entry -> Lists.map(entry.getValue(), left -> Resources.format(entry.getKey(), left)).stream()
                                .collect(Collectors.joining(" + "))
                        + " left on partly used " + entry.getKey() + "s");
        List<String> drafts = tenants.stream()
                .map(Plan.Tenant::outcome)
                .filter(outcome -> !outcome.workload().live())
                .map(WorkloadOutcome::name)
                .toList();
        String draftsNote =
                drafts.isEmpty() || drafts.size() == tenants.size() ? "" : "not yet pushed: " + Words.list(drafts, 3);
        return Stream.of(
                        Stream.of(rayNode.shortName(), state.phrase),
                        usage,
                        fragments,
                        Stream.of(describeTenants(), draftsNote))
                .flatMap(parts -> parts)
                .filter(part -> !part.isEmpty())
                .collect(Collectors.joining(" · "));
    }

    public double total() {
        return rayNode.resources().get(mainResource);
    }

    public double used(String name) {
        return rayNode.resources().get(name) - free.getOrDefault(name, 0.0);
    }

    /**
     * Returns the used and total amounts of a resource, such as {@code 3/8}, or an empty string if the node has none of
     * it.
     */
    public String usage(String name) {
        double all = rayNode.resources().get(name);
        if (all == 0) {
            return "";
        }
        String used = isUsageKnown() ? Resources.format(name, used(name)) : "?";
        return used + "/" + Resources.format(name, all);
    }

    public boolean holds(@Nullable String workload) {
        // This runs for every visible node on each frame, so it avoids the allocations of a stream.
        for (int at = 0; workload != null && at < tenants.size(); at++) {
            if (tenants.get(at).outcome().name().equals(workload)) {
                return true;
            }
        }
        return false;
    }

    public String describeTenants() {
        return Words.list(
                Lists.map(tenants, each -> each.outcome().name() + (each.units() > 1 ? " ×" + each.units() : "")), 4);
    }
}
