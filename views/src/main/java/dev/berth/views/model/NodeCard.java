package dev.berth.views.model;

import dev.berth.engine.cluster.RayNode;
import dev.berth.engine.cluster.Resources;
import dev.berth.engine.cluster.Unknowns;
import dev.berth.engine.plan.Plan;
import dev.berth.engine.source.Lists;
import dev.berth.engine.source.Words;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * A node as the plan leaves it, worked out ahead so that the FX thread only draws.
 *
 * @param number its place in the plan's fleet; -1 if it is taken away
 * @param resource what the node is for: TPU, GPU or CPU
 */
public record NodeCard(
        int number, RayNode node, State state, String resource, Map<String, Double> free, List<Plan.Tenant> tenants) {
    /** Whether it runs now, is launched, is terminated, or is taken away in a what-if. */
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

    static NodeCard of(Plan plan, int number) {
        RayNode node = plan.fleet().node(number);
        Map<String, Double> free = new HashMap<>();
        node.resources()
                .amounts()
                .keySet()
                .forEach(name -> free.put(name, plan.fleet().free(number, name)));
        State alive = plan.isLaunched(number) ? State.LAUNCHED : State.RUNNING;
        State state = plan.fleet().isAlive(number) ? alive : State.ENDED;
        return new NodeCard(number, node, state, mainResource(node), free, plan.tenants(number));
    }

    static NodeCard takenAway(RayNode node) {
        return new NodeCard(
                -1, node, State.TAKEN_AWAY, mainResource(node), node.resources().amounts(), List.of());
    }

    private static String mainResource(RayNode node) {
        return node.resources().get(Resources.TPU) > 0
                ? Resources.TPU
                : node.resources().get(Resources.GPU) > 0 ? Resources.GPU : Resources.CPU;
    }

    public double total() {
        return node.resources().get(resource);
    }

    public double used(String name) {
        return node.resources().get(name) - free.getOrDefault(name, 0.0);
    }

    /** Such as {@code 3/8}; empty where the node has none. */
    public String usage(String name) {
        double all = node.resources().get(name);
        return all == 0
                ? ""
                : (node.unknown().has(Unknowns.AVAILABLE) ? "?" : Resources.format(name, used(name))) + "/"
                        + Resources.format(name, all);
    }

    public boolean holds(@Nullable String workload) {
        return tenants.stream().anyMatch(tenant -> tenant.outcome().name().equals(workload));
    }

    public String holders() {
        return Words.list(
                Lists.map(tenants, each -> each.outcome().name() + (each.units() > 1 ? " ×" + each.units() : "")), 4);
    }
}
