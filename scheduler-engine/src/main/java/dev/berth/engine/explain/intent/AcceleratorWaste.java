package dev.berth.engine.explain.intent;

import static dev.berth.engine.wording.Words.code;
import static dev.berth.engine.wording.Words.codes;

import dev.berth.engine.autoscale.ScalingDecision;
import dev.berth.engine.cluster.NodeType;
import dev.berth.engine.cluster.RayNode;
import dev.berth.engine.cluster.Resources;
import dev.berth.engine.cluster.UnknownFields;
import dev.berth.engine.explain.evidence.PlanEvidence;
import dev.berth.engine.explain.evidence.SelectorRemedies;
import dev.berth.engine.finding.Finding;
import dev.berth.engine.finding.FindingSummary;
import dev.berth.engine.finding.Remedy;
import dev.berth.engine.finding.RuleId;
import dev.berth.engine.label.Clause;
import dev.berth.engine.label.Labels;
import dev.berth.engine.label.Selector;
import dev.berth.engine.placement.Fleet;
import dev.berth.engine.plan.AutoscalerRound;
import dev.berth.engine.plan.WorkloadOutcome;
import dev.berth.engine.wording.Words;
import dev.berth.engine.workload.Bundle;
import dev.berth.engine.workload.Workload;
import java.util.BitSet;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/** Work that asks for no accelerator, and launches or holds a node that has some. */
final class AcceleratorWaste {
    private final PlanEvidence evidence;
    private final Map<String, ScalingDecision.Launch> launchedFor = new HashMap<>();
    private final BitSet plainNodes = new BitSet();
    private final Set<String> kinds;

    AcceleratorWaste(PlanEvidence evidence) {
        this.evidence = evidence;
        kinds = evidence.catalog.values(Labels.ACCELERATOR_TYPE).keySet();
        IntStream.range(0, evidence.fleet().size())
                .filter(node -> !evidence.fleet().node(node).resources().hasAccelerator())
                .forEach(plainNodes::set);
        for (AutoscalerRound round : evidence.plan.rounds()) {
            for (ScalingDecision.Launch launch : round.decision().reasons()) {
                NodeType type = evidence.cluster.type(launch.type()).orElseThrow();
                Stream<WorkloadOutcome> served =
                        launch.workloads().stream().flatMap(name -> evidence.plan.outcome(name).stream());
                if (round.started().containsKey(type.name())
                        && type.resources().hasAccelerator()
                        && served.allMatch(each -> isPlain(each.workload()))) {
                    launch.workloads().forEach(name -> launchedFor.putIfAbsent(name, launch));
                }
            }
        }
    }

    private static boolean isPlain(Workload workload) {
        return workload.demand()
                .allNeeds()
                .flatMap(need -> need.resources().amounts().keySet().stream())
                .noneMatch(name -> Resources.DEVICES.contains(name)
                        || name.startsWith(Resources.ACCELERATOR_PREFIX)
                        || name.startsWith("TPU-"));
    }

    Optional<Finding> find(WorkloadOutcome outcome) {
        Workload workload = outcome.workload();
        List<Bundle> needs = workload.demand().needs().get(0);
        if (workload.live()
                || needs.isEmpty()
                || !isPlain(workload)
                || isDeliberate(needs.get(0).selector())) {
            return Optional.empty();
        }
        ScalingDecision.Launch launch = launchedFor.get(workload.name());
        if (launch != null) {
            return Optional.of(finding(
                    workload,
                    "launches " + Words.count(launch.hosts(), "host") + " of " + code(launch.type()) + ", where "
                            + launch.why(),
                    FindingSummary.of("It launches accelerators that it does not ask for")
                            .fact("Launches", Words.count(launch.hosts(), "host") + " of " + code(launch.type()))
                            .fact("Because", launch.why())));
        }
        List<String> held = outcome.units()
                .distinctNodes()
                .filter(node -> !plainNodes.get(node))
                .mapToObj(evidence.fleet()::node)
                .filter(node -> !node.head())
                .map(RayNode::shortName)
                .toList();
        boolean avoidable = !held.isEmpty()
                && !workload.demand().held(0, 0).isEmpty()
                && !workload.unknown().has(UnknownFields.ACTOR_OPTIONS)
                && !workload.unknown().has(UnknownFields.DEPLOYMENTS)
                && plainTypes(needs.get(0)).findAny().isPresent();
        return avoidable
                ? Optional.of(finding(
                        workload,
                        "takes CPU on " + codes(held, 3)
                                + " from work that needs their accelerators, and keeps them from idling out",
                        FindingSummary.of("It holds accelerator nodes, and asks for no GPU or TPU")
                                .fact("Takes CPU on", codes(held, 3))
                                .fact("Effect", "less for work that needs them, and they never idle out")))
                : Optional.empty();
    }

    /** A selector that only accelerator nodes match asks for them. */
    private boolean isDeliberate(Selector selector) {
        Fleet started = evidence.catalog.started();
        return !selector.isEmpty()
                && !evidence.fleet().matching(selector).intersects(plainNodes)
                && started.matching(selector).stream()
                        .allMatch(node -> started.node(node).resources().hasAccelerator());
    }

    private Stream<RayNode> plainTypes(Bundle need) {
        return Stream.of(evidence.catalog.started(), evidence.fleet())
                .flatMap(fleet -> fleet.feasible(need).stream().mapToObj(fleet::node))
                .filter(node -> !node.head() && !node.resources().hasAccelerator());
    }

    private Finding finding(Workload workload, String what, FindingSummary gist) {
        Finding finding = RuleId.ACCELERATOR_WASTE
                .warning(workload.place(), code(workload.name()) + " asks for no GPU or TPU, yet " + what + ".")
                .summarisedAs(gist)
                .adding("Add a selector that keeps it on CPU nodes.");

        if (!kinds.isEmpty()) {
            finding = finding.curedBy(select(workload, Labels.ACCELERATOR_TYPE, Clause.write(true, kinds)));
        }
        return finding.curedBy(plainTypes(workload.demand().needs().get(0).get(0))
                .limit(1)
                .flatMap(node -> Stream.ofNullable(node.labels().get(Labels.NODE_GROUP)))
                .map(group -> select(workload, Labels.NODE_GROUP, group))
                .toList());
    }

    private static Remedy select(Workload workload, String key, String text) {
        return SelectorRemedies.select("Select " + key + ": " + text, workload, Map.of(key, text));
    }
}
