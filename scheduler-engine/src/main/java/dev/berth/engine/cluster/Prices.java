package dev.berth.engine.cluster;

import static java.util.Objects.requireNonNullElse;

import dev.berth.engine.label.Labels;
import dev.berth.engine.label.Selector;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * What the user says that hosts cost, by the hour. A host that nothing matches has no price, and is not free.
 *
 * @param rules of which the first that matches counts
 * @param catalog consulted where no rule matches
 */
public record Prices(List<Price> rules, List<Offer> catalog) {
    public static final Prices NONE = new Prices(List.of(), List.of());

    private static final String INSTANCE_TYPE = "node.kubernetes.io/instance-type";

    /** The price of the hosts of a type, or with no type of any, that match a selector. */
    public record Price(@Nullable String nodeType, Selector selector, double perHour) {}

    /** A machine of a cloud's catalog, in one place. */
    public record Offer(
            String instance,
            String accelerator,
            double accelerators,
            String region,
            String zone,
            @Nullable Double onDemand,
            @Nullable Double spot) {}

    public boolean isEmpty() {
        return rules.isEmpty() && catalog.isEmpty();
    }

    public Prices and(Prices more) {
        return new Prices(
                Stream.concat(rules.stream(), more.rules.stream()).toList(),
                Stream.concat(catalog.stream(), more.catalog.stream()).toList());
    }

    public @Nullable Double of(RayNode node) {
        for (Price rule : rules) {
            if ((rule.nodeType == null || rule.nodeType.equals(node.type())) && rule.selector.matches(node.labels())) {
                return rule.perHour;
            }
        }
        return null;
    }

    /** For sums, which name what has no price apart. */
    public double orZero(RayNode node) {
        return requireNonNullElse(of(node), 0.0);
    }

    /** With the catalog turned into a rule for each type whose matching offers agree on the price. */
    public Prices resolvedFor(Cluster cluster) {
        List<Price> all = new ArrayList<>(rules);
        for (NodeType type : catalog.isEmpty() ? List.<NodeType>of() : cluster.types()) {
            Map<String, String> labels = new HashMap<>(type.started().pod().nodeSelector());
            labels.putAll(type.sample().labels());
            boolean spot = labels.entrySet().stream()
                    .anyMatch(label -> label.getValue().equalsIgnoreCase("spot")
                            || (label.getKey().endsWith("-spot")
                                    && label.getValue().equals("true")));
            String region = labels.getOrDefault(Labels.REGION, labels.get("topology.kubernetes.io/region"));
            String zone = labels.getOrDefault(Labels.ZONE, labels.get("topology.kubernetes.io/zone"));
            List<Double> found = catalog.stream()
                    .filter(offer -> labels.containsKey(INSTANCE_TYPE)
                            ? offer.instance.equals(labels.get(INSTANCE_TYPE))
                            : offer.accelerator.equalsIgnoreCase(labels.get(Labels.ACCELERATOR_TYPE))
                                    && offer.accelerators == type.resources().get(Resources.GPU))
                    .filter(offer -> (region == null || offer.region.equals(region))
                            && (zone == null || zone.startsWith(offer.region) || offer.zone.equals(zone)))
                    .flatMap(offer -> Stream.ofNullable(spot ? offer.spot : offer.onDemand))
                    .distinct()
                    .toList();
            if (found.size() == 1) {
                all.add(new Price(type.name(), Selector.ANY, found.get(0)));
            }
        }
        return new Prices(all, List.of());
    }
}
