package dev.berth.engine.cluster;

import dev.berth.engine.collect.Lists;
import dev.berth.engine.label.Labels;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Collectors;

/**
 * Looks up the hourly price of a node type in a cloud's catalog. The type gets a price only if that is the same in
 * every zone and market (spot or on-demand) where its pods may run.
 */
final class CatalogPriceLookup {
    private static final List<String> INSTANCE_KEYS =
            List.of("node.kubernetes.io/instance-type", "beta.kubernetes.io/instance-type");

    /** The GPU model that is built into each of Google's machine families, as the catalog names it. */
    private static final Map<String, String> GOOGLE_GPUS = Map.of(
            "a2-highgpu",
            "A100",
            "a2-megagpu",
            "A100",
            "a2-ultragpu",
            "A100-80GB",
            "a3-highgpu",
            "H100",
            "a3-megagpu",
            "H100-MEGA",
            "a3-ultragpu",
            "H200",
            "a4-highgpu",
            "B200",
            "g2-standard",
            "L4");

    private static final Map<String, Integer> L4S_BY_CPUS = Map.of("24", 2, "48", 4, "96", 8);

    private record Accelerators(String name, double count) {}

    private final List<Prices.Offer> catalog;
    private final NodeType type;
    private final NodeZoneAndMarket location;

    CatalogPriceLookup(List<Prices.Offer> catalog, NodeType type) {
        this.catalog = catalog;
        this.type = type;
        location = NodeZoneAndMarket.of(type);
    }

    Optional<Double> perHour() {
        List<Prices.Offer> nearby = inLocation(Lists.filter(catalog, this::isMachineOfType));
        Set<Optional<Double>> prices = new HashSet<>();
        for (boolean spot : markets()) {
            nearby.stream()
                    .filter(machine -> priceOf(machine, spot).isPresent())
                    .forEach(machine -> prices.add(withAccelerators(machine, spot)));
        }
        // Ignore zones that offer the machine but not its GPUs, because the node cannot run there.
        prices.remove(Optional.<Double>empty());
        return prices.size() == 1 ? prices.iterator().next() : Optional.empty();
    }

    private boolean isMachineOfType(Prices.Offer offer) {
        List<String> instances = INSTANCE_KEYS.stream()
                .flatMap(key -> location.possibleValues(key).stream())
                .toList();
        if (offer.instance().isEmpty() || !instances.isEmpty()) {
            return instances.contains(offer.instance());
        }
        Accelerators accelerators = offer.accelerator().isEmpty()
                ? builtInto(offer.instance()).orElse(null)
                : new Accelerators(offer.accelerator(), offer.accelerators());
        return accelerators != null
                && accelerators.count == type.resources().get(Resources.GPU)
                && location.possibleValues(Labels.ACCELERATOR_TYPE).stream()
                        .anyMatch(accelerators.name::equalsIgnoreCase);
    }

    /**
     * Keeps the offers in the node type's zones. Falls back to its regions, because some catalogs omit zones or name
     * them differently from Kubernetes.
     */
    private List<Prices.Offer> inLocation(List<Prices.Offer> offers) {
        Set<String> regions = location.possibleValues(Labels.REGION);
        Set<String> zones = location.possibleValues(Labels.ZONE);
        List<Prices.Offer> inRegion = Lists.filter(
                offers,
                offer -> (regions.isEmpty() || regions.contains(offer.region()))
                        && (zones.isEmpty()
                                || !regions.isEmpty()
                                || zones.stream()
                                        .anyMatch(zone ->
                                                zone.equals(offer.zone()) || isInRegion(zone, offer.region()))));
        List<Prices.Offer> inZone = Lists.filter(inRegion, offer -> zones.contains(offer.zone()));
        return inZone.isEmpty() ? inRegion : inZone;
    }

    private static boolean isInRegion(String zone, String region) {
        return zone.startsWith(region) && zone.substring(region.length()).matches("-[a-z1-9]|[a-z]");
    }

    /** Returns the markets that the type's pods may run in: true for spot, false for on-demand, or both. */
    private Set<Boolean> markets() {
        Set<String> named = location.possibleValues(Labels.MARKET_TYPE);
        if (named.isEmpty()) {
            return Set.of(location.rayLabels().values().stream().anyMatch("spot"::equalsIgnoreCase)
                    || type.started().pod().nodeSelector().containsValue("spot"));
        }
        return named.stream()
                .map(market -> market.matches("(?i)spot|preemptible"))
                .collect(Collectors.toSet());
    }

    private static Optional<Double> priceOf(Prices.Offer offer, boolean spot) {
        return Optional.ofNullable(spot ? offer.spot() : offer.onDemand());
    }

    /** Returns the price of a machine including its accelerators, which Google's catalog lists in separate rows. */
    private Optional<Double> withAccelerators(Prices.Offer machine, boolean spot) {
        Optional<Accelerators> builtIn = builtInto(machine.instance());
        if (!machine.accelerator().isEmpty()
                || (builtIn.isEmpty() && !type.resources().hasAccelerator())) {
            return priceOf(machine, spot);
        }
        Accelerators wanted = builtIn.orElseGet(() -> new Accelerators(
                String.join(",", location.possibleValues(Labels.ACCELERATOR_TYPE)),
                type.resources().get(Resources.GPU)));
        return Lists.first(
                        catalog,
                        offer -> offer.instance().isEmpty()
                                && offer.accelerator().equalsIgnoreCase(wanted.name)
                                && offer.accelerators() == wanted.count
                                && offer.region().equals(machine.region())
                                && offer.zone().equals(machine.zone()))
                .flatMap(added -> priceOf(added, spot))
                .flatMap(added -> priceOf(machine, spot).map(host -> Math.rint((host + added) * 1e6) / 1e6));
    }

    private static Optional<Accelerators> builtInto(String instance) {
        int dash = instance.lastIndexOf('-');
        String size = instance.substring(dash + 1);
        return Optional.ofNullable(GOOGLE_GPUS.get(instance.substring(0, Math.max(0, dash))))
                .map(name -> new Accelerators(
                        name,
                        size.matches("\\d{1,2}g")
                                ? Integer.parseInt(size.replace("g", ""))
                                : L4S_BY_CPUS.getOrDefault(size, 1)));
    }
}
