package dev.berth.engine.cluster;

import dev.berth.engine.collect.Lists;
import dev.berth.engine.label.Labels;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Collectors;

/** The price of a node type in a cloud's catalog. It has one only if every place and market that its pods may get agrees on it. */
final class CatalogPrice {
    private static final List<String> INSTANCE_KEYS =
            List.of("node.kubernetes.io/instance-type", "beta.kubernetes.io/instance-type");

    /** The GPUs that come with Google's machine families, by the catalog's names for them. */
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
    private final NodeLocation place;

    CatalogPrice(List<Prices.Offer> catalog, NodeType type) {
        this.catalog = catalog;
        this.type = type;
        place = NodeLocation.of(type);
    }

    Optional<Double> perHour() {
        List<Prices.Offer> nearby = inPlace(Lists.filter(catalog, this::isItsMachine));
        Set<Optional<Double>> prices = new HashSet<>();
        for (boolean spot : markets()) {
            nearby.stream()
                    .filter(machine -> priceOf(machine, spot).isPresent())
                    .forEach(machine -> prices.add(withAccelerators(machine, spot)));
        }
        // A zone that offers the machine and not its GPUs is no place for it.
        prices.remove(Optional.<Double>empty());
        return prices.size() == 1 ? prices.iterator().next() : Optional.empty();
    }

    private boolean isItsMachine(Prices.Offer offer) {
        List<String> instances = INSTANCE_KEYS.stream()
                .flatMap(key -> place.possibleValues(key).stream())
                .toList();
        if (offer.instance().isEmpty() || !instances.isEmpty()) {
            return instances.contains(offer.instance());
        }
        Accelerators own = offer.accelerator().isEmpty()
                ? builtInto(offer.instance()).orElse(null)
                : new Accelerators(offer.accelerator(), offer.accelerators());
        return own != null
                && own.count == type.resources().get(Resources.GPU)
                && place.possibleValues(Labels.ACCELERATOR_TYPE).stream().anyMatch(own.name::equalsIgnoreCase);
    }

    /** Some catalogs name zones otherwise than Kubernetes does, or not at all; the region then decides. */
    private List<Prices.Offer> inPlace(List<Prices.Offer> offers) {
        Set<String> regions = place.possibleValues(Labels.REGION);
        Set<String> zones = place.possibleValues(Labels.ZONE);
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

    /** Whether its pods are spot: one answer, or both where they may be either. */
    private Set<Boolean> markets() {
        Set<String> named = place.possibleValues(Labels.MARKET_TYPE);
        if (named.isEmpty()) {
            return Set.of(place.rayLabels().values().stream().anyMatch("spot"::equalsIgnoreCase)
                    || type.started().pod().nodeSelector().containsValue("spot"));
        }
        return named.stream()
                .map(market -> market.matches("(?i)spot|preemptible"))
                .collect(Collectors.toSet());
    }

    private static Optional<Double> priceOf(Prices.Offer offer, boolean spot) {
        return Optional.ofNullable(spot ? offer.spot() : offer.onDemand());
    }

    /** Google's catalog prices a machine and its accelerators in separate rows. */
    private Optional<Double> withAccelerators(Prices.Offer machine, boolean spot) {
        Optional<Accelerators> builtIn = builtInto(machine.instance());
        if (!machine.accelerator().isEmpty()
                || (builtIn.isEmpty() && !type.resources().hasAccelerator())) {
            return priceOf(machine, spot);
        }
        Accelerators wanted = builtIn.orElseGet(() -> new Accelerators(
                String.join(",", place.possibleValues(Labels.ACCELERATOR_TYPE)),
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
