package dev.berth.views.topology;

import dev.berth.engine.cluster.Resources;
import dev.berth.engine.label.Labels;
import dev.berth.engine.plan.WorkloadOutcome;
import dev.berth.engine.wording.Words;
import dev.berth.engine.workload.Demand;
import dev.berth.views.state.planning.NodeSummary;
import dev.berth.views.state.planning.ShownPlan;
import java.util.ArrayList;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Set;
import java.util.TreeMap;
import java.util.stream.Collectors;

/** The nodes that share a value of {@code ray.io/gpu-domain}, or of a label that a {@code topology_strategy} names. */
record DomainModel(String label, String value, List<NodeSummary> cards) {
    static List<DomainModel> of(ShownPlan result) {
        Set<String> labels = new LinkedHashSet<>(List.of(Labels.GPU_DOMAIN));
        for (WorkloadOutcome outcome : result.plan().outcomes()) {
            if (outcome.workload().demand() instanceof Demand.Gangs gangs
                    && gangs.primary().domain() != null) {
                labels.add(gangs.primary().domain());
            }
        }
        List<DomainModel> domains = new ArrayList<>();
        for (String label : labels) {
            result.cardsWithTakenAway().stream()
                    .filter(NodeSummary::stays)
                    .filter(card ->
                            !card.node().labels().getOrDefault(label, "").isEmpty())
                    .collect(Collectors.groupingBy(
                            card -> card.node().labels().getOrDefault(label, ""), TreeMap::new, Collectors.toList()))
                    .forEach((value, cards) -> domains.add(new DomainModel(label, value, cards)));
        }
        return domains;
    }

    String caption() {
        String resource = cards.stream()
                .map(NodeSummary::resource)
                .filter(name -> !name.equals(Resources.CPU))
                .findFirst()
                .orElse(Resources.CPU);
        double all = cards.stream()
                .mapToDouble(card -> card.node().resources().get(resource))
                .sum();
        double used = cards.stream().mapToDouble(card -> card.used(resource)).sum();
        List<String> holders = cards.stream()
                .flatMap(card -> card.tenants().stream())
                .map(tenant -> tenant.outcome().name())
                .distinct()
                .toList();
        return Words.count(cards.size(), "node") + " · "
                + (cards.stream().allMatch(NodeSummary::isUsageKnown) ? "" : "at least ")
                + Resources.format(resource, all - used)
                + " of " + Resources.describe(resource, all) + " free"
                + (holders.isEmpty() ? "" : " · " + Words.list(holders, 3));
    }
}
