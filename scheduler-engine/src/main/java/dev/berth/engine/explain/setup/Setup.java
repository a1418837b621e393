package dev.berth.engine.explain.setup;

import dev.berth.engine.cluster.Cluster;
import dev.berth.engine.cluster.NodeType;
import dev.berth.engine.cluster.RayNode;
import dev.berth.engine.cluster.TpuSlice;
import dev.berth.engine.collect.Lists;
import dev.berth.engine.finding.Finding;
import dev.berth.engine.finding.Severity;
import dev.berth.engine.workload.Scenario;
import java.util.ArrayList;
import java.util.Collection;
import java.util.HashSet;
import java.util.List;
import java.util.Set;

/** Runs the rules for the cluster itself. */
public final class Setup {
    private Setup() {}

    public static List<Finding> of(Scenario scenario, Collection<TpuSlice> slices, List<RayNode> terminated) {
        Cluster cluster = scenario.cluster();
        List<Finding> findings = new ArrayList<>();
        Set<String> misshapen = new HashSet<>();
        for (NodeType type : cluster.types()) {
            TopologyHosts.find(type).ifPresent(finding -> {
                findings.add(finding);
                misshapen.add(type.name());
            });
            findings.addAll(LabelContradictsNode.find(scenario, type));
            ResourceCase.find(type).forEach(findings::add);
            TpuHeadName.find(cluster, type).ifPresent(findings::add);
            UnknownResources.find(type).ifPresent(findings::add);
        }
        findings.addAll(cluster.written().remarks());
        if (cluster.isSuspended() && scenario.workloads().isEmpty()) {
            findings.add(Suspended.finding(cluster, Severity.WARNING, "Nothing can run: "));
        }
        Priorities.find(scenario).ifPresent(findings::add);
        AutoscalerConfig.find(scenario).ifPresent(findings::add);
        List<TpuSlice> wellDeclared = Lists.filter(
                slices, slice -> !misshapen.contains(slice.hosts().get(0).type()));
        BrokenSlice.find(cluster, wellDeclared, terminated).forEach(findings::add);
        findings.addAll(ManifestDiffers.find(cluster));
        LaunchStuck.find(cluster).ifPresent(findings::add);
        findings.addAll(IncompleteSnapshot.find(cluster));
        return findings;
    }
}
