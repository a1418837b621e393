package dev.berth.engine.explain;

import static dev.berth.engine.source.Words.code;
import static dev.berth.engine.source.Words.codes;

import dev.berth.engine.cluster.Resources;
import dev.berth.engine.placement.Fleet;
import dev.berth.engine.plan.Outcome;
import dev.berth.engine.plan.Plan;
import dev.berth.engine.source.Words;
import dev.berth.engine.workload.Bundle;
import dev.berth.engine.workload.Demand;
import dev.berth.engine.workload.Workload;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Comparator;
import java.util.DoubleSummaryStatistics;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** Work that fits once other work ends. */
final class Busy {
    /**
     * The resource that leaves room for the fewest of a bundle.
     *
     * @param holders what each workload holds of it on the nodes that could take the bundle, most first
     * @param unnamed what is used there by work that the scenario does not list
     */
    record Shortage(
            String resource,
            int nodes,
            double free,
            double mostFree,
            List<Map.Entry<String, Double>> holders,
            double unnamed) {
        static Shortage of(Plan plan, Bundle bundle) {
            Fleet fleet = plan.fleet();
            int[] nodes = fleet.feasible(bundle).stream().toArray();
            Resources asked = bundle.resources();
            String resource = asked.amounts().keySet().stream()
                    .min(Comparator.comparingDouble(name -> Arrays.stream(nodes)
                            .mapToDouble(node -> Math.floor(fleet.free(node, name) / asked.get(name)))
                            .sum()))
                    .orElse(Resources.CPU);
            Map<String, Double> held = new LinkedHashMap<>();
            for (int node : nodes) {
                plan.tenants(node).stream()
                        .filter(tenant -> tenant.held().get(resource) > 0)
                        .forEach(tenant -> held.merge(
                                tenant.outcome().name(), tenant.held().get(resource), Double::sum));
            }
            DoubleSummaryStatistics free = Arrays.stream(nodes)
                    .mapToDouble(node -> fleet.free(node, resource))
                    .summaryStatistics();
            return new Shortage(
                    resource,
                    nodes.length,
                    free.getSum(),
                    Math.max(0, free.getMax()),
                    held.entrySet().stream()
                            .sorted(Map.Entry.<String, Double>comparingByValue().reversed())
                            .toList(),
                    Arrays.stream(nodes)
                            .mapToDouble(node -> plan.unlistedUse(node, resource))
                            .sum());
        }
    }

    private static final int MOST_HOLDERS = 4;

    private Busy() {}

    static Finding find(Evidence evidence, Outcome outcome) {
        Workload workload = outcome.workload();
        Bundle bundle = Stream.concat(
                        Stream.ofNullable(outcome.trace().stuck()),
                        workload.demand().needs().stream().flatMap(List::stream))
                .filter(need -> !evidence.fleet().feasible(need).isEmpty())
                .findFirst()
                .orElseThrow();
        Shortage shortage = evidence.shortage(bundle);
        String name = shortage.resource();
        String start = code(workload.name()) + " waits: ";
        if (name.startsWith(Resources.HIDDEN_PREFIX)) {
            return Rule.BUSY.error(
                    workload.place(),
                    start + "the nodes with room are at its `max_replicas_per_node`. Raise that, or add nodes.");
        }
        if (workload.demand() instanceof Demand.Slices slices && bundle.equals(slices.head())) {
            return Rule.BUSY.error(
                    workload.place(),
                    start + "it needs " + Words.count(slices.slices(), "slice") + " of " + slices.shape()
                            + ", and the head resources of all " + shortage.nodes() + " are taken"
                            + rivals(evidence, outcome, slices) + ". End a reservation, or add a slice.");
        }
        int left = outcome.units().size() - outcome.units().placed();
        String each = Resources.describe(name, bundle.resources().get(name));
        String need = left == 1
                ? "its " + (outcome.units().size() == 1 ? "" : "last ") + Phrases.unit(workload) + " needs " + each
                : left + (left < outcome.units().size() ? " more " : " ") + Phrases.unit(workload) + "s need up to "
                        + each + " each";
        String room = shortage.nodes() == 1
                ? "the one node" + Phrases.matching(bundle.selector()) + " that is large enough has "
                        + Resources.format(name, shortage.free()) + " free"
                : "the " + shortage.nodes() + " nodes" + Phrases.matching(bundle.selector())
                        + " that are large enough have " + Resources.format(name, shortage.free()) + " free, at most "
                        + Resources.format(name, shortage.mostFree()) + " on one";
        return Rule.BUSY.error(
                workload.place(),
                start + need + ", and " + room + "." + holders(shortage, workload)
                        + " It runs when that work ends, or with more nodes.");
    }

    private static String rivals(Evidence evidence, Outcome outcome, Demand.Slices own) {
        List<String> names = evidence.plan.outcomes().stream()
                .filter(other -> !other.name().equals(outcome.name())
                        && other.workload().demand() instanceof Demand.Slices slices
                        && slices.head().equals(own.head()))
                .map(Outcome::name)
                .toList();
        return names.isEmpty() ? "" : ", by " + codes(names, MOST_HOLDERS);
    }

    private static String holders(Shortage shortage, Workload workload) {
        String name = shortage.resource();
        List<String> holders = shortage.holders().stream()
                .limit(MOST_HOLDERS)
                .map(entry -> (entry.getKey().equals(workload.name())
                                ? "its own earlier " + Phrases.unit(workload) + "s"
                                : code(entry.getKey()))
                        + " (" + Resources.format(name, entry.getValue()) + ")")
                .collect(Collectors.toCollection(ArrayList::new));
        if (shortage.holders().size() > MOST_HOLDERS) {
            holders.add(Words.count(shortage.holders().size() - MOST_HOLDERS, "more workload"));
        }
        if (Resources.fixed(shortage.unnamed()) > 0) {
            holders.add("work that is not listed here (" + Resources.format(name, shortage.unnamed()) + ")");
        }
        return holders.isEmpty() ? "" : " The " + name + " is held by " + Words.list(holders, holders.size()) + ".";
    }
}
