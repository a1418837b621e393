package dev.berth.engine.explain.cause;

import dev.berth.engine.cluster.RayNode;
import dev.berth.engine.cluster.Resources;
import dev.berth.engine.collect.Lists;
import dev.berth.engine.explain.evidence.FindingPhrases;
import dev.berth.engine.explain.evidence.SelectorMatchCandidates;
import dev.berth.engine.explain.rule.Rule;
import dev.berth.engine.explain.rule.UnsatisfiableRequest;
import dev.berth.engine.finding.Finding;
import dev.berth.engine.finding.FindingBuilder;
import dev.berth.engine.finding.RuleId;
import dev.berth.engine.finding.Severity;
import dev.berth.engine.label.Labels;
import dev.berth.engine.origin.Origin;
import dev.berth.engine.origin.ScenarioFieldName;
import dev.berth.engine.origin.SourceChange;
import dev.berth.engine.wording.SpellingSuggestions;
import dev.berth.engine.wording.Words;
import dev.berth.engine.workload.Bundle;
import dev.berth.engine.workload.Demand;
import dev.berth.engine.workload.PlacementStrategy;
import dev.berth.engine.workload.Workload;
import java.util.Collections;
import java.util.Comparator;
import java.util.List;
import java.util.Locale;
import java.util.Optional;
import java.util.Set;

/** Reports a task, actor or bundle that no matching node or node type could hold, even when empty. */
final class TooBigRule extends Rule<UnsatisfiableRequest> {

    TooBigRule() {
        super(RuleId.TOO_BIG, Severity.ERROR);
    }

    @Override
    public List<Finding> match(UnsatisfiableRequest subject) {
        SelectorMatchCandidates catalog = subject.catalog();
        Workload workload = subject.workload();
        Bundle need = subject.need();
        Resources asked = need.resources().withoutImplicit();
        RayNode closest = catalog.matching(need.selector())
                .max(Comparator.comparingDouble(node -> coverage(node, asked)))
                .orElse(null);
        if (closest == null) {
            return List.of();
        }
        List<String> surelyShort = Lists.filter(
                asked.amounts().keySet(), name -> share(closest, asked, name) < 1 && !isUnknown(closest, name));
        String resource = Collections.min(
                surelyShort.isEmpty() ? asked.amounts().keySet() : surelyShort,
                Comparator.comparingDouble(name -> share(closest, asked, name)));
        boolean summed = workload.demand() instanceof Demand.PlacementGroups placementGroups
                && placementGroups.primary().strategy() == PlacementStrategy.STRICT_PACK
                && placementGroups.primary().bundles().size() > 1;
        Origin place = placeOf(workload, resource);
        FindingBuilder finding = report(
                        place,
                        summed
                                ? "Its STRICT_PACK bundles fit no single node"
                                : "No node is large enough for one "
                                        + workload.spec().unit())
                .text(FindingPhrases.cannotRun(workload))
                .text(summed ? "its STRICT_PACK bundles together need " : unitsThatNeed(workload, resource) + " needs ")
                .fact("Needs", Resources.describe(resource, asked.get(resource)) + " on one node");
        if (catalog.matching(need.selector()).allMatch(node -> node.resources().get(resource) == 0)) {
            Set<String> known = catalog.resourceNames();
            finding.text(", and ")
                    .fact("Found on", "no node or node type")
                    .matching(need.selector())
                    .text(" has any.")
                    .advice(adviceForAbsent(workload, resource, known));
            likelyMeant(resource, known)
                    .filter(meant -> place.key().equals(resource))
                    .ifPresent(meant -> finding.remedy(
                            "Rename " + resource + " to " + meant, new SourceChange.Rename(place, meant)));
            return List.of(finding.build());
        }
        double has = closest.resources().get(resource);
        finding.text(". The closest")
                .matching(need.selector())
                .text(" is ")
                .fact("Closest", catalog.nameOf(closest))
                .text(", with ")
                .fact(
                        "It has",
                        Resources.format(resource, has) + ": " + Resources.format(resource, asked.get(resource) - has)
                                + " short")
                .text(".")
                .advice(summed ? "Use PACK, or add a larger node type." : "Ask for less, or add a larger node type.");
        if (summed) {
            workload.origin()
                    .field(ScenarioFieldName.STRATEGY)
                    .ifPresent(strategy -> finding.remedy("Use PACK", new SourceChange.Replace(strategy, "PACK")));
        }
        return List.of(finding.build());
    }

    private static boolean isUnknown(RayNode node, String resource) {
        return node.unknown().hasResource(resource)
                || (resource.startsWith(Resources.ACCELERATOR_PREFIX)
                        && node.unknown().hasLabel(Labels.ACCELERATOR_TYPE));
    }

    private static double coverage(RayNode node, Resources asked) {
        return asked.amounts().keySet().stream()
                .mapToDouble(name -> share(node, asked, name))
                .sum();
    }

    private static double share(RayNode node, Resources asked, String name) {
        return Math.min(1, node.resources().get(name) / asked.get(name));
    }

    private static String adviceForAbsent(Workload workload, String name, Set<String> known) {
        if (name.equals(Resources.CPU)
                && workload.demand() instanceof Demand.TasksOrActors singles
                && singles.needsCpuNode()) {
            return "An actor that names no resource still starts only where there is a CPU; `num_cpus: 0` removes that requirement.";
        }
        return likelyMeant(name, known)
                .map(near -> (name.contains("/")
                        ? "Ray calls it " + Words.code(near) + "."
                        : "Did you mean " + Words.code(near) + "?"))
                .orElse("Add a node type that has it, or do without.");
    }

    /**
     * Returns the resource that a misspelt name likely means. Returns empty for CPU, GPU and TPU, which are a letter
     * apart but are not typos for each other.
     */
    private static Optional<String> likelyMeant(String name, Set<String> known) {
        if (known.contains(name)
                || Resources.PROCESSORS.contains(name)
                || name.startsWith(Resources.ACCELERATOR_PREFIX)) {
            return Optional.empty();
        }
        String bare = name.substring(name.lastIndexOf('/') + 1).toUpperCase(Locale.ROOT);
        return Resources.PROCESSORS.contains(bare) ? Optional.of(bare) : SpellingSuggestions.nearest(name, known);
    }

    private static Origin placeOf(Workload workload, String resource) {
        ScenarioFieldName argument = switch (resource) {
            case Resources.CPU -> ScenarioFieldName.NUM_CPUS;
            case Resources.GPU -> ScenarioFieldName.NUM_GPUS;
            default -> ScenarioFieldName.BUNDLES;
        };
        return workload.origin()
                .entryOrBest(ScenarioFieldName.RESOURCES, resource, argument, ScenarioFieldName.BUNDLES);
    }

    private static String unitsThatNeed(Workload workload, String resource) {
        boolean differ = workload.demand() instanceof Demand.PlacementGroups groups
                && groups.primary().bundles().stream()
                                .map(bundle -> bundle.resources().get(resource))
                                .distinct()
                                .count()
                        > 1;
        return differ ? "one of its bundles" : "each " + workload.spec().unit();
    }
}
