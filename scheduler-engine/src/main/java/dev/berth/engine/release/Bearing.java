package dev.berth.engine.release;

import dev.berth.engine.cluster.Cluster;
import dev.berth.engine.cluster.NodeType;
import dev.berth.engine.cluster.Resources;
import dev.berth.engine.label.Clause;
import dev.berth.engine.source.Field;
import dev.berth.engine.source.Lists;
import dev.berth.engine.tpu.Feature;
import dev.berth.engine.tpu.RayRules;
import dev.berth.engine.workload.Bundle;
import dev.berth.engine.workload.Demand;
import dev.berth.engine.workload.PlacementGroup;
import dev.berth.engine.workload.Scenario;
import dev.berth.engine.workload.Train;
import dev.berth.engine.workload.Workload;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import java.util.stream.Stream;

/** The features that bear on what becomes of a workload on its cluster: those that it uses, and those that act on it unasked. */
public final class Bearing {
    private Bearing() {}

    /** For a workload as released. */
    public static Set<Feature> on(Scenario scenario, Workload workload) {
        RayRules rules = scenario.rules();
        Cluster cluster = scenario.cluster();
        Set<Feature> features = Uses.of(rules, workload.spec());
        if (workload.demand() instanceof Demand.Gangs gangs
                && gangs.primary().domain() != null
                && Uses.selectsRackGpus(gangs.primary())
                && !(workload.spec() instanceof PlacementGroup group
                        && group.choices().get(0).domain() != null)) {
            features.add(rules.has(Feature.GPU_DOMAINS_STILL) ? Feature.GPU_DOMAINS_STILL : Feature.GPU_DOMAINS);
        }
        if (rules.has(Feature.LLM_ON_TPUS)
                && workload.name().startsWith("LLMServer:")
                && workload.bundles().stream().anyMatch(bundle -> bundle.names(Resources.TPU))) {
            features.add(Feature.LLM_ON_TPUS);
        }
        if (rules.equals(RayRules.RECORDED)
                || cluster.scaling() == Cluster.Scaling.NONE
                || cluster.types().stream().noneMatch(type -> type.maxWorkers() > 0)) {
            return features;
        }
        if (workload.spec() instanceof Train) {
            features.add(Feature.TRAIN_REQUESTS);
        }
        if (cluster.scaling() == Cluster.Scaling.V2 && !rules.has(Feature.GROUP_FIELDS)) {
            features.addAll(unseenByAutoscaler(cluster, workload));
        }
        return features;
    }

    /** Whether the release's autoscaler is blind to something that the workload needs launched. */
    public static boolean blindsAutoscaler(Scenario scenario, Workload workload) {
        return Stream.of(Feature.LAUNCH_FOR_SELECTORS, Feature.LAUNCH_FOR_BUNDLES, Feature.GROUP_FIELDS)
                .anyMatch(feature ->
                        !scenario.rules().has(feature) && on(scenario, workload).contains(feature));
    }

    private static List<Feature> unseenByAutoscaler(Cluster cluster, Workload workload) {
        List<Feature> unseen = new ArrayList<>();
        List<Bundle> needs = workload.demand().needs().get(0);
        if (needs.stream().anyMatch(need -> !need.selector().isEmpty())
                && !(workload.demand() instanceof Demand.Floor)) {
            unseen.add(
                    workload.demand() instanceof Demand.Singles
                            ? Feature.LAUNCH_FOR_SELECTORS
                            : Feature.LAUNCH_FOR_BUNDLES);
        }
        for (NodeType type : Lists.filter(
                cluster.types(), each -> each.manager() == NodeType.Manager.KUBERAY && each.maxWorkers() > 0)) {
            if (needs.stream()
                    .anyMatch(need -> need.selector().clauses().stream()
                                    .map(Clause::key)
                                    .anyMatch(key -> !type.labels().containsKey(key)
                                            && type.origin()
                                                    .field(Field.LABELS, key)
                                                    .isPresent())
                            || need.resources().amounts().keySet().stream()
                                    .anyMatch(name -> type.started().resources().names(name)
                                            && type.origin()
                                                    .field(Field.RESOURCES, name)
                                                    .isPresent()))) {
                unseen.add(Feature.GROUP_FIELDS);
            }
        }
        return unseen;
    }
}
