package dev.berth.engine.explain.cause;

import static dev.berth.engine.wording.Words.code;
import static dev.berth.engine.wording.Words.codes;
import static java.util.Objects.requireNonNull;

import dev.berth.engine.cluster.Cluster;
import dev.berth.engine.cluster.NodeType;
import dev.berth.engine.cluster.PodConstraints;
import dev.berth.engine.cluster.RayNode;
import dev.berth.engine.cluster.Resources;
import dev.berth.engine.collect.Lists;
import dev.berth.engine.explain.evidence.FindingPhrases;
import dev.berth.engine.explain.evidence.NodeCatalog;
import dev.berth.engine.explain.evidence.NodeTypeLimits;
import dev.berth.engine.explain.evidence.PlanEvidence;
import dev.berth.engine.finding.Finding;
import dev.berth.engine.finding.FindingSummary;
import dev.berth.engine.finding.Remedy;
import dev.berth.engine.finding.RuleId;
import dev.berth.engine.finding.Severity;
import dev.berth.engine.input.InputLimits;
import dev.berth.engine.label.Clause;
import dev.berth.engine.label.Labels;
import dev.berth.engine.label.Selector;
import dev.berth.engine.origin.Field;
import dev.berth.engine.origin.SourceChange;
import dev.berth.engine.placement.Fleet;
import dev.berth.engine.plan.WorkloadOutcome;
import dev.berth.engine.plan.WorkloadStatus;
import dev.berth.engine.wording.Words;
import dev.berth.engine.workload.Bundle;
import dev.berth.engine.workload.Demand;
import dev.berth.engine.workload.PlacementStrategy;
import dev.berth.engine.workload.Workload;
import java.util.Comparator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Stream;

/** Started nodes would take the work, and the autoscaler's view of their type does not show it. */
final class UndeclaredLabel {
    private UndeclaredLabel() {}

    static Optional<Finding> find(PlanEvidence evidence, WorkloadOutcome outcome) {
        if (!evidence.scales()) {
            return Optional.empty();
        }
        NodeCatalog catalog = evidence.catalog;
        boolean blind = evidence.cluster.scaling() == Cluster.Scaling.V1;
        for (Bundle need : outcome.workload().demand().needs().get(0)) {
            if (catalog.launchesFor(blind ? new Bundle(need.resources(), Selector.ANY) : need)) {
                continue;
            }
            Optional<RayNode> sample = catalog.started().nodes(catalog.started().feasible(need)).stream()
                    .filter(node -> catalog.typeOf(node).maxWorkers() > 0 && evidence.mayLaunch(catalog.typeOf(node)))
                    .min(Comparator.comparing(node -> !need.selector().matches(node.labels())));
            // One need that no declaration can meet makes the others moot.
            if (sample.isPresent()) {
                return finding(evidence, outcome, need, sample.get());
            }
        }
        return Optional.empty();
    }

    private static Optional<Finding> finding(
            PlanEvidence evidence, WorkloadOutcome outcome, Bundle need, RayNode sample) {
        NodeType type = evidence.catalog.typeOf(sample);
        List<Clause> clauses = Lists.filter(need.selector().clauses(), clause -> !clause.matches(type.labels()));
        List<String> resources = need.resources().visible().amounts().keySet().stream()
                .filter(name -> type.resources().get(name) < need.resources().get(name))
                .toList();
        boolean perHost = clauses.stream().anyMatch(clause -> Labels.PER_HOST.contains(clause.key()))
                || resources.stream()
                        .anyMatch(name -> !name.startsWith(Resources.ACCELERATOR_PREFIX)
                                && !type.started().resources().names(name));
        boolean runs = outcome.status().runs();
        if (runs && perHost) {
            return Optional.empty();
        }
        boolean known = need.selector().matches(sample.labels())
                && sample.resources().covers(need.resources().visible());
        String lead = runs
                ? code(outcome.name()) + " runs on today's nodes, but will never scale up: "
                : FindingPhrases.stuck(outcome);
        List<?> undeclared = Stream.concat(clauses.stream(), resources.stream()).toList();
        Finding finding = RuleId.UNDECLARED_LABEL
                .finding(
                        runs ? Severity.WARNING : Severity.ERROR,
                        type.origin().place(Field.LABELS),
                        lead + "started nodes of " + code(type.name()) + (known ? " have " : " may have ")
                                + codes(undeclared, 4)
                                + ", but the autoscaler knows only what the type declares, so it launches none.")
                .summarisedAs(FindingSummary.of(
                                runs
                                        ? "It runs now, but will never scale up"
                                        : "The autoscaler does not know that this type would serve")
                        .fact("Node type", code(type.name()))
                        .codes(known ? "Nodes have" : "Nodes may have", undeclared)
                        .fact("Declared", "no, so none launches"));
        if (perHost) {
            long hosts = hostsFor(evidence, outcome, type, need);
            NodeTypeLimits bounds = new NodeTypeLimits(type);
            return Optional.of(
                    finding.adding("That differs by host or slice, and must not be declared. Keep the nodes up with "
                                    + code(bounds.minKey() + ": " + bounds.figure(hosts)) + ".")
                            .curedBy(bounds.raise(Field.MIN_WORKERS, hosts)));
        }
        finding = finding.adding("Add it to the type's "
                + (resources.isEmpty() ? "`labels`" : clauses.isEmpty() ? "`resources`" : "`labels` and `resources`")
                + (known ? "." : ", if it is true of them."));
        if (!known) {
            return Optional.of(finding);
        }
        Map<String, String> labels = new LinkedHashMap<>();
        clauses.stream()
                .filter(clause -> sample.labels().containsKey(clause.key()))
                .forEach(clause ->
                        labels.put(clause.key(), requireNonNull(sample.labels().get(clause.key()))));
        return Optional.of(finding.curedBy(declare(type, labels, resources)));
    }

    /** A key of a group's {@code nodeSelector} or of its pod template's labels is Kubernetes' own, and no Ray label. */
    static Optional<Finding> inKubernetes(NodeCatalog catalog, Workload workload, Selector selector) {
        List<Clause> dead = catalog.dead(selector.clauses());
        for (NodeType type : dead.isEmpty()
                ? List.<NodeType>of()
                : catalog.scenario().cluster().types()) {
            PodConstraints pod = type.started().pod();
            Map<String, String> labels = new LinkedHashMap<>();
            dead.forEach(clause -> labels.compute(
                    clause.key(),
                    (key, old) -> (pod.nodeSelector().containsKey(key) ? pod.nodeSelector() : pod.labels()).get(key)));
            if (!labels.isEmpty() && new Selector(dead).matches(labels)) {
                boolean onPod = !pod.nodeSelector().keySet().containsAll(labels.keySet());
                String where = onPod
                        ? " is among the pod template's labels of " + code(type.name()) + ", which Ray does not read."
                        : " is in the `nodeSelector` of " + code(type.name())
                                + ", which picks Kubernetes nodes and makes no Ray label.";
                return Optional.of((onPod ? RuleId.POD_LABEL : RuleId.UNDECLARED_LABEL)
                        .error(
                                type.origin().place(Field.LABELS),
                                FindingPhrases.cannotRun(workload) + codes(dead, 3) + where)
                        .summarisedAs(FindingSummary.of("The label is Kubernetes' own, and Ray does not see it")
                                .codes("Wants", dead)
                                .fact(
                                        "Found in",
                                        (onPod ? "the pod template's labels of " : "the `nodeSelector` of ")
                                                + code(type.name())))
                        .adding("Add it to the group's `labels`.")
                        .curedBy(declare(type, labels, List.of())));
            }
        }
        return Optional.empty();
    }

    /** The hosts of a type that there would be, with new ones for the units that have no place. */
    static long hostsFor(PlanEvidence evidence, WorkloadOutcome outcome, NodeType type, Bundle need) {
        return evidence.fleet().workers(type.name()) + newHosts(evidence, outcome, type, need);
    }

    private static long newHosts(PlanEvidence evidence, WorkloadOutcome outcome, NodeType type, Bundle need) {
        Demand demand = outcome.workload().demand();
        if (demand instanceof Demand.Slices slices) {
            int missing = slices.slices()
                    - (outcome.status() == WorkloadStatus.WAITING
                            ? 0
                            : evidence.fleet().feasible(slices.head()).cardinality());
            return (long) Math.max(1, missing) * type.hostsPerReplica();
        }
        long units = demand instanceof Demand.ClusterResourceConstraint floor
                ? floor.counts().getOrDefault(need, 1)
                : outcome.units().size() - outcome.units().placed();
        Fleet fleet = evidence.fleet();
        boolean apart =
                demand instanceof Demand.Gangs gangs && gangs.primary().strategy() == PlacementStrategy.STRICT_SPREAD;
        int perHost = apart
                ? 1
                : Math.max(
                        1,
                        fleet.emptyCapacity(type.startedResources(0, 0))
                                .timesFitting(fleet.amounts(need.resources()), InputLimits.UNITS));
        if (demand instanceof Demand.Gangs) {
            // A group is placed whole or not at all, so the room that it would take on today's nodes still looks free.
            units -= fleet.feasible(need).stream()
                    .mapToLong(node -> fleet.capacity(node)
                            .timesFitting(fleet.amounts(need.resources()), apart ? 1 : InputLimits.UNITS))
                    .sum();
        }
        return Math.max(1, (units + perHost - 1) / perHost);
    }

    private static Remedy declare(NodeType type, Map<String, String> labels, List<String> resources) {
        Resources amounts = type.startedResources(0, 0).filter((name, amount) -> resources.contains(name));
        List<String> added = Stream.concat(
                        labels.entrySet().stream().map(label -> label.getKey() + ": " + label.getValue()),
                        resources.stream())
                .toList();
        Stream<SourceChange.Extend> changes = Stream.of(
                new SourceChange.Extend(type.origin(), Field.LABELS, labels),
                new SourceChange.Extend(type.origin(), Field.RESOURCES, amounts.toMap()));
        return new Remedy(
                "Declare " + Words.list(added, 3) + " on " + type.name(),
                changes.filter(change -> !change.entries().isEmpty()).toArray(SourceChange[]::new));
    }
}
