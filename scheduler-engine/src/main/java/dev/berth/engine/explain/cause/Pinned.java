package dev.berth.engine.explain.cause;

import static dev.berth.engine.wording.Words.code;
import static dev.berth.engine.wording.Words.codes;

import dev.berth.engine.cluster.RayNode;
import dev.berth.engine.cluster.Resources;
import dev.berth.engine.collect.Lists;
import dev.berth.engine.explain.evidence.FindingPhrases;
import dev.berth.engine.explain.evidence.NodeCatalog;
import dev.berth.engine.explain.evidence.PlanEvidence;
import dev.berth.engine.finding.Finding;
import dev.berth.engine.finding.FindingSummary;
import dev.berth.engine.finding.RuleId;
import dev.berth.engine.label.Clause;
import dev.berth.engine.label.Labels;
import dev.berth.engine.label.Selector;
import dev.berth.engine.origin.Field;
import dev.berth.engine.origin.Origin;
import dev.berth.engine.placement.Fleet;
import dev.berth.engine.plan.WorkloadOutcome;
import dev.berth.engine.tpu.SliceShape;
import dev.berth.engine.wording.Words;
import dev.berth.engine.workload.Bundle;
import dev.berth.engine.workload.Demand;
import dev.berth.engine.workload.Workload;
import java.util.Collections;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.function.Predicate;
import java.util.stream.IntStream;

/** Work that is tied to one node or slice, by a resource that only it has or by its name. */
final class Pinned {
    private static final String ADDRESS = "node:";

    private Pinned() {}

    /** A pin to an address that no node has. */
    static Optional<Finding> toNothing(NodeCatalog catalog, Workload workload, Bundle need) {
        return need.resources().visible().amounts().keySet().stream()
                .filter(name -> name.startsWith(ADDRESS) && !catalog.anyHolds(only(name)))
                .findFirst()
                .map(pin -> {
                    List<String> pins = Lists.filter(catalog.resourceNames(), name -> name.startsWith(ADDRESS));
                    String carrier =
                            carrier(workload, bundle -> bundle.resources().names(pin));
                    return RuleId.PINNED
                            .error(
                                    place(workload, pin),
                                    FindingPhrases.cannotRun(workload) + carrier + " is pinned to " + code(pin)
                                            + ", which no node has. Ray names a node by its IP address"
                                            + (pins.isEmpty()
                                                    ? ", and the inputs give none"
                                                    : ": the pins are " + codes(pins, 4))
                                            + ".")
                            .summarisedAs(FindingSummary.of("It is pinned to an address that no node has")
                                    .fact("Pin", code(pin) + ", on " + carrier)
                                    .facts(
                                            "Addresses",
                                            pins.isEmpty()
                                                    ? List.of("the inputs give none")
                                                    : Lists.map(pins, Words::code))
                                    .advising("Ray names a node by its IP address."))
                            .adding("Select by label, or drop the pin.");
                });
    }

    /** A pin to an address whose node is too small, where another would do. */
    static Optional<Finding> toTooSmall(NodeCatalog catalog, Workload workload, Bundle need) {
        Resources rest = need.resources()
                .filter((name, amount) -> !name.startsWith(ADDRESS) || name.startsWith(Resources.HIDDEN_PREFIX));
        String pin = Lists.first(need.resources().amounts().keySet(), name -> !rest.names(name))
                .orElse(null);
        List<String> larger = catalog.matching(need.selector())
                .filter(node -> node.resources().covers(rest.visible()))
                .map(catalog::nameOf)
                .distinct()
                .toList();
        if (pin == null
                || rest.isEmpty()
                || larger.isEmpty()
                || need.resources().get(pin) > 1) {
            return Optional.empty();
        }
        List<String> held = Lists.map(catalog.nodes().nodes(catalog.nodes().feasible(only(pin))), RayNode::shortName);
        String carrier = carrier(workload, bundle -> bundle.resources().names(pin));
        return Optional.of(RuleId.PINNED
                .error(
                        place(workload, pin),
                        FindingPhrases.cannotRun(workload) + carrier + " is pinned by " + code(pin) + " to "
                                + codes(held, 3)
                                + ", which cannot hold " + rest + FindingPhrases.matching(need.selector())
                                + ". That rules out " + Words.list(larger, 3) + ", which can.")
                .summarisedAs(FindingSummary.of("A pin rules out the nodes that are large enough")
                        .fact("Pin", code(pin) + ", on " + carrier)
                        .fact("Pinned to", codes(held, 3))
                        .fact("Needs", rest)
                        .codes("Matching", need.selector().clauses())
                        .facts("Would fit on", larger))
                .adding("Drop the pin, or pin a node that is large enough."));
    }

    /** A pin that keeps the unit which found no place off nodes that have room for it. */
    static Optional<Finding> find(PlanEvidence evidence, WorkloadOutcome outcome) {
        Bundle need = outcome.trace().stuck();
        Workload workload = outcome.workload();
        if (need == null || workload.demand() instanceof Demand.Slices) {
            return Optional.empty();
        }
        Fleet fleet = evidence.fleet();
        Set<String> resources = need.resources()
                .visible()
                .filter((name, amount) -> isPin(evidence, name))
                .amounts()
                .keySet();
        List<Clause> clauses = Lists.filter(
                need.selector().clauses(), clause -> clause.key().equals(Labels.SLICE_NAME) && !clause.negated());
        if (resources.isEmpty() && clauses.isEmpty()) {
            return Optional.empty();
        }
        Bundle unpinned = new Bundle(
                need.resources().filter((name, amount) -> !resources.contains(name)),
                new Selector(Lists.filter(need.selector().clauses(), clause -> !clauses.contains(clause))));
        List<String> free = fleet.feasible(unpinned).stream()
                .filter(node -> !fleet.feasible(need).get(node)
                        && fleet.check(node, unpinned).isEmpty())
                .mapToObj(node -> fleet.node(node).shortName())
                .toList();
        // With nothing else asked for, the resource is the need itself.
        if (free.isEmpty() || unpinned.resources().isEmpty()) {
            return Optional.empty();
        }
        String pin = resources.isEmpty()
                ? clauses.get(0).toString()
                : resources.iterator().next();
        List<String> held = Lists.map(
                fleet.nodes(resources.isEmpty() ? fleet.matching(clauses.get(0)) : fleet.feasible(only(pin))),
                RayNode::shortName);
        String carrier = carrier(
                workload,
                bundle -> bundle.resources().names(pin)
                        || !Collections.disjoint(bundle.selector().clauses(), clauses));
        return Optional.of(RuleId.PINNED
                .error(
                        resources.isEmpty() ? workload.placeOf(clauses.get(0)) : place(workload, pin),
                        code(workload.name()) + " has no place: " + carrier + " is pinned by " + code(pin) + " to "
                                + codes(held, 3) + ". That rules out " + codes(free, 3) + ", where there is room.")
                .summarisedAs(FindingSummary.of("A pin rules out nodes that have room")
                        .fact("Pin", code(pin) + ", on " + carrier)
                        .fact("Pinned to", codes(held, 3))
                        .fact("Room on", codes(free, 3)))
                .adding("Drop the pin, or pin what is free."));
    }

    private static boolean isPin(PlanEvidence evidence, String name) {
        if (name.startsWith(ADDRESS)) {
            return true;
        }
        if (Resources.DEVICES.contains(name)
                || Set.of(Resources.CPU, Resources.MEMORY, Resources.OBJECT_STORE)
                        .contains(name)
                || name.startsWith(Resources.ACCELERATOR_PREFIX)
                || SliceShape.isHeadResource(name)
                || evidence.catalog.launchesFor(only(name))) {
            return false;
        }
        List<RayNode> holders = evidence.fleet().nodes(evidence.fleet().feasible(only(name)));
        return holders.size() == 1
                || (!holders.isEmpty()
                        && holders.stream()
                                .allMatch(node -> node.resources().get(Resources.TPU) > 0
                                        && node.resources().get(name) == 1
                                        && Objects.equals(
                                                node.slice(), holders.get(0).slice())));
    }

    private static Bundle only(String resource) {
        return new Bundle(Resources.of(resource, Resources.ACCELERATOR_SHARE), Selector.ANY);
    }

    private static String carrier(Workload workload, Predicate<Bundle> carries) {
        if (workload.demand() instanceof Demand.Gangs gangs) {
            List<Bundle> bundles = gangs.primary().bundles();
            List<Integer> pinned = IntStream.range(0, bundles.size())
                    .filter(at -> carries.test(bundles.get(at)))
                    .boxed()
                    .toList();
            if (!pinned.isEmpty() && pinned.size() < bundles.size()) {
                return (pinned.size() == 1 ? "bundle " : "each of bundles ") + Words.list(pinned, 4);
            }
        }
        return "each " + workload.spec().unit();
    }

    private static Origin place(Workload workload, String pin) {
        return workload.origin()
                .field(Field.RESOURCES, pin)
                .orElse(workload.origin().place(Field.BUNDLES));
    }
}
