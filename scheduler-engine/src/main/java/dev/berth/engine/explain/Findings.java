package dev.berth.engine.explain;

import dev.berth.engine.cluster.Cluster;
import dev.berth.engine.cluster.NodeType;
import dev.berth.engine.cluster.RayNode;
import dev.berth.engine.cluster.Slice;
import dev.berth.engine.cluster.Unknowns;
import dev.berth.engine.plan.Outcome;
import dev.berth.engine.plan.Plan;
import dev.berth.engine.plan.Unseen;
import dev.berth.engine.workload.Demand;
import dev.berth.engine.workload.Scenario;
import dev.berth.engine.workload.Workload;
import java.util.ArrayList;
import java.util.Collection;
import java.util.Comparator;
import java.util.HashSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.function.Function;
import java.util.stream.Stream;

/** Runs the rules. */
public final class Findings {
    private Findings() {}

    /** The findings that need no placement. */
    public static List<Finding> check(Scenario scenario) {
        Catalog catalog = Catalog.of(scenario);
        List<Finding> findings =
                ofCluster(scenario, Slice.among(scenario.cluster().nodes()), List.of());
        Function<Demand, Optional<Unseen>> unseen = Unseen.in(scenario.cluster());
        for (Workload workload : scenario.workloads()) {
            List<Finding> own = asWritten(catalog, workload, false, true);
            if (!scenario.cluster().isEmpty() && !Causes.isMisread(workload)) {
                Suspended.find(scenario.cluster(), workload)
                        .or(() -> TpuHostSize.find(catalog, workload)
                                .or(() -> Causes.obstacle(catalog, workload))
                                .map(cause -> Causes.outOfSight(
                                                scenario.cluster(),
                                                workload,
                                                unseen.apply(workload.demand()).orElse(null))
                                        .orElse(hedged(scenario, cause))))
                        .ifPresent(own::add);
            }
            own.forEach(finding -> add(findings, workload, finding));
        }
        return sorted(findings);
    }

    static List<Finding> of(Evidence evidence) {
        Plan plan = evidence.plan;
        List<Finding> findings = ofCluster(
                plan.scenario(),
                evidence.slices().values(),
                plan.terminations().stream()
                        .map(each -> plan.fleet().node(plan.fleet().number(each.node())))
                        .toList());
        AcceleratorWaste waste = new AcceleratorWaste(evidence);
        for (Outcome outcome : plan.outcomes()) {
            plan.options().checkCancelled();
            List<Finding> own = asWritten(
                    evidence.catalog,
                    outcome.workload(),
                    outcome.strandsActor(),
                    outcome.status().runs());
            if (outcome.status().runs()) {
                UndeclaredLabel.find(evidence, outcome).ifPresent(own::add);
            } else {
                Causes.find(evidence, outcome).forEach(cause -> own.add(hedged(plan.scenario(), cause)));
            }
            Stream.of(
                            SliceSplit.find(evidence, outcome),
                            RolloutOutage.find(outcome),
                            waste.find(outcome),
                            FallbackUsed.find(evidence, outcome))
                    .forEach(found -> found.ifPresent(own::add));
            own.forEach(finding -> add(findings, outcome.workload(), finding));
        }
        return findings;
    }

    static void add(List<Finding> findings, Workload workload, Finding finding) {
        if (!workload.ignore().contains(finding.rule().id())) {
            findings.add(finding.of(workload));
        }
    }

    static List<Finding> sorted(List<Finding> findings) {
        return findings.stream().sorted(Comparator.comparing(Finding::severity)).toList();
    }

    /** Unknown is not impossible. */
    private static Finding hedged(Scenario scenario, Finding cause) {
        return cause.adding(
                scenario.cluster().unknown().has(Unknowns.NODE_TYPES)
                        ? "Scale-up is unknown: add the cluster's manifest to learn what could launch."
                        : "");
    }

    private static List<Finding> asWritten(Catalog catalog, Workload workload, boolean stranded, boolean runs) {
        Scenario scenario = catalog.scenario();
        List<Finding> findings = new ArrayList<>();
        SelectorSpace.find(workload).forEach(findings::add);
        MisspeltKey.find(workload).forEach(findings::add);
        YamlTyping.find(workload).forEach(findings::add);
        if (!scenario.cluster().isEmpty()) {
            NegationUnknownKey.find(catalog, workload).forEach(findings::add);
        }
        Stream.of(
                        ActorSelectorIgnored.find(workload, stranded),
                        RequestReplaced.find(scenario, workload, runs),
                        NotInRay.find(workload),
                        OptionsInCode.find(workload),
                        DeprecatedStrategy.find(workload),
                        RayVersion.find(scenario.cluster(), workload))
                .forEach(found -> found.ifPresent(findings::add));
        return findings;
    }

    private static List<Finding> ofCluster(Scenario scenario, Collection<Slice> slices, List<RayNode> terminated) {
        Cluster cluster = scenario.cluster();
        List<Finding> findings = new ArrayList<>();
        Set<String> misshapen = new HashSet<>();
        for (NodeType type : cluster.types()) {
            TopologyHosts.find(type).ifPresent(finding -> {
                findings.add(finding);
                misshapen.add(type.name());
            });
            Stream.of(
                            ResourceCase.find(type),
                            TpuHeadName.find(cluster, type).stream(),
                            UnknownResources.find(type).stream())
                    .forEach(found -> found.forEach(findings::add));
        }
        List<Slice> wellDeclared = slices.stream()
                .filter(slice -> !misshapen.contains(slice.hosts().get(0).type()))
                .toList();
        Stream.of(
                        OperatorRejects.find(cluster),
                        YamlTyping.find(cluster),
                        Suspended.find(cluster, null)
                                .filter(idle -> scenario.workloads().isEmpty())
                                .stream(),
                        AutoscalerConfig.find(scenario),
                        MisspeltKey.find(cluster),
                        BrokenSlice.find(cluster, wellDeclared, terminated),
                        LaunchStuck.find(cluster).stream(),
                        IncompleteSnapshot.find(cluster))
                .forEach(found -> found.forEach(findings::add));
        return findings;
    }
}
