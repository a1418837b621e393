package dev.berth.engine.cluster;

import static java.util.Objects.requireNonNullElse;

import dev.berth.engine.collect.Lists;
import dev.berth.engine.label.Selector;
import java.util.ArrayList;
import java.util.List;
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

    /** The price of the hosts of a type, or with no type of any, that match a selector. */
    public record Price(@Nullable String nodeType, Selector selector, double perHour) {}

    /** A machine of a cloud's catalog in one place, or with no {@code instance} the accelerators that are added to one. */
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

    /** With the catalog turned into a rule for each type that it prices, and without a spreadsheet's rows of totals. */
    public Prices resolvedFor(Cluster cluster) {
        List<Price> all = new ArrayList<>(Lists.filter(
                rules,
                rule -> rule.nodeType == null
                        || !isTotal(rule.nodeType)
                        || cluster.type(rule.nodeType).isPresent()));
        for (NodeType type : catalog.isEmpty() ? List.<NodeType>of() : cluster.types()) {
            new CatalogPrice(catalog, type)
                    .perHour()
                    .ifPresent(price -> all.add(new Price(type.name(), Selector.ANY, price)));
        }
        // A catalog that prices nothing here still says that prices were given, so that the types are reported as
        // unpriced.
        return new Prices(all, all.isEmpty() ? catalog : List.of());
    }

    /** Whether a row's name is what a spreadsheet calls a sum. */
    public static boolean isTotal(String name) {
        return name.matches(
                "(?iu)((grand|sub)[ -]?)?(totals?|sum|summe|gesamt(summe)?|totale|totaal|average)(:|[ (].*)?");
    }
}
