package dev.berth.engine.explain.cause;

import dev.berth.engine.cluster.RayNode;
import dev.berth.engine.cluster.Resources;
import dev.berth.engine.explain.evidence.FindingPhrases;
import dev.berth.engine.explain.evidence.NodeCatalog;
import dev.berth.engine.finding.Finding;
import dev.berth.engine.finding.FindingSummary;
import dev.berth.engine.finding.RuleId;
import dev.berth.engine.origin.Field;
import dev.berth.engine.origin.Origin;
import dev.berth.engine.origin.SourceChange;
import dev.berth.engine.wording.SpellingSuggestions;
import dev.berth.engine.wording.Words;
import dev.berth.engine.workload.Bundle;
import dev.berth.engine.workload.Demand;
import dev.berth.engine.workload.PlacementStrategy;
import dev.berth.engine.workload.Workload;
import java.util.Comparator;
import java.util.Locale;
import java.util.Optional;
import java.util.Set;

/** A bundle that no matching node could hold even when empty. */
final class TooBig {

    private TooBig() {}

    static Optional<Finding> find(NodeCatalog catalog, Workload workload, Bundle need) {
        if (catalog.anyHolds(need)) {
            return Optional.empty();
        }
        Resources asked = need.resources().visible();
        return catalog.matching(need.selector())
                .max(Comparator.comparingDouble(node -> coverage(node, asked)))
                .map(closest -> finding(catalog, workload, need, closest));
    }

    private static double coverage(RayNode node, Resources asked) {
        return asked.amounts().keySet().stream()
                .mapToDouble(name -> share(node, asked, name))
                .sum();
    }

    private static double share(RayNode node, Resources asked, String name) {
        return Math.min(1, node.resources().get(name) / asked.get(name));
    }

    private static Finding finding(NodeCatalog catalog, Workload workload, Bundle need, RayNode closest) {
        Resources asked = need.resources().visible();
        String name = asked.amounts().keySet().stream()
                .min(Comparator.comparingDouble(each -> share(closest, asked, each)))
                .orElseThrow();
        double has = closest.resources().get(name);
        boolean summed = workload.demand() instanceof Demand.Gangs gangs
                && gangs.primary().strategy() == PlacementStrategy.STRICT_PACK
                && gangs.primary().bundles().size() > 1;
        String who = summed
                ? "its STRICT_PACK bundles together need "
                : "each " + workload.spec().unit() + " needs ";
        String start =
                FindingPhrases.cannotRun(workload) + who + Resources.describe(name, asked.get(name)) + " on one node";
        Set<String> known = catalog.resourceNames();
        Origin at = placeOf(workload, name);
        FindingSummary gist = FindingSummary.of(
                        summed
                                ? "Its STRICT_PACK bundles fit no single node"
                                : "No node is large enough for one "
                                        + workload.spec().unit())
                .fact("Needs", Resources.describe(name, asked.get(name)) + " on one node")
                .codes("Matching", need.selector().clauses());
        if (catalog.matching(need.selector()).allMatch(node -> node.resources().get(name) == 0)) {
            Finding finding = RuleId.TOO_BIG
                    .error(
                            at,
                            start + ", and no node or node type" + FindingPhrases.matching(need.selector())
                                    + " has any.")
                    .summarisedAs(gist.fact("Found", "none, on any node or node type"))
                    .adding(absent(workload, name, known).strip());
            return meant(name, known)
                    .filter(near -> at.key().equals(name))
                    .map(near -> finding.curedBy("Rename " + name + " to " + near, new SourceChange.Rename(at, near)))
                    .orElse(finding);
        }
        Finding finding = RuleId.TOO_BIG
                .error(
                        at,
                        start + ". The closest" + FindingPhrases.matching(need.selector()) + " is "
                                + catalog.nameOf(closest)
                                + ", with " + Resources.format(name, has) + ": "
                                + Resources.format(name, asked.get(name) - has)
                                + " short.")
                .summarisedAs(gist.fact("Closest", catalog.nameOf(closest))
                        .fact(
                                "It has",
                                Resources.describe(name, has) + ", " + Resources.format(name, asked.get(name) - has)
                                        + " short"))
                .adding(summed ? "Use PACK, or add a larger node type." : "Ask for less, or add a larger node type.");
        return workload.origin()
                .field(Field.STRATEGY)
                .filter(strategy -> summed)
                .map(strategy -> finding.curedBy("Use PACK", new SourceChange.Replace(strategy, "PACK")))
                .orElse(finding);
    }

    private static String absent(Workload workload, String name, Set<String> known) {
        if (name.equals(Resources.CPU)
                && workload.demand() instanceof Demand.Singles singles
                && singles.needsCpuNode()) {
            return " An actor that names no resource still starts only where there is a CPU; `num_cpus: 0` lifts that.";
        }
        return meant(name, known)
                .map(near -> (name.contains("/")
                        ? " Ray calls it " + Words.code(near) + "."
                        : " Did you mean " + Words.code(near) + "?"))
                .orElse(" Add a node type that has it, or do without.");
    }

    /** CPU, GPU and TPU are a letter apart, and none is a slip for another. */
    private static Optional<String> meant(String name, Set<String> known) {
        if (known.contains(name)
                || Resources.PROCESSORS.contains(name)
                || name.startsWith(Resources.ACCELERATOR_PREFIX)) {
            return Optional.empty();
        }
        String bare = name.substring(name.lastIndexOf('/') + 1).toUpperCase(Locale.ROOT);
        return Resources.PROCESSORS.contains(bare) ? Optional.of(bare) : SpellingSuggestions.nearest(name, known);
    }

    private static Origin placeOf(Workload workload, String resource) {
        Field own = resource.equals(Resources.CPU)
                ? Field.NUM_CPUS
                : resource.equals(Resources.GPU) ? Field.NUM_GPUS : Field.BUNDLES;
        return workload.origin()
                .field(Field.RESOURCES, resource)
                .orElse(workload.origin().place(own, Field.BUNDLES));
    }
}
