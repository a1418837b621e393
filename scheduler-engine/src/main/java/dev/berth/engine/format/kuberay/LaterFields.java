package dev.berth.engine.format.kuberay;

import static dev.berth.engine.source.Words.code;

import dev.berth.engine.cluster.Unknowns;
import dev.berth.engine.finding.Finding;
import dev.berth.engine.finding.Rule;
import dev.berth.engine.finding.Severity;
import dev.berth.engine.format.tree.Value;
import dev.berth.engine.source.Lists;
import dev.berth.engine.tpu.Feature;
import dev.berth.engine.tpu.RayRules;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** The parts of a manifest that only releases after the recorded one read. */
final class LaterFields {
    private static final String PRIORITY = "priority";

    private LaterFields() {}

    /** A group's priority, as far as it reaches the autoscaler. */
    static int priority(Value group, RayRules rules) {
        return rules.has(Feature.KUBERAY_PRIORITY) ? written(group) : 0;
    }

    private static int written(Value group) {
        return group.wholeAt(PRIORITY, Integer.MIN_VALUE, Integer.MAX_VALUE, 0);
    }

    /** The release before the first sure one may read priorities too. */
    private static boolean mayRank(RayRules rules) {
        return rules.number() == Feature.KUBERAY_PRIORITY.first().number() - 1;
    }

    private static List<Value> ranked(Value spec) {
        return Lists.filter(spec.itemsAt("workerGroupSpecs"), group -> written(group) != 0);
    }

    static Unknowns unknowns(Value spec, @Nullable Value resizing, RayRules rules) {
        Set<String> unknown = new HashSet<>();
        if (mayRank(rules) && !ranked(spec).isEmpty()) {
            unknown.add(Unknowns.PRIORITY);
        }
        if (resizing != null && rules.has(Feature.POD_RESIZING)) {
            unknown.add(Unknowns.POD_SIZES);
        }
        return new Unknowns(unknown);
    }

    /** @param namesV2 whether the manifest asks for autoscaler v2 in so many words */
    static List<Finding> remarks(Value spec, @Nullable Value resizing, boolean namesV2, RayRules rules) {
        List<Finding> remarks = new ArrayList<>();
        for (Value group : ranked(spec)) {
            Value at = group.require(PRIORITY);
            String name = group.require("groupName").text();
            if (!namesV2
                    || RayRules.of(spec.textAt("rayVersion"))
                            .filter(claimed -> claimed.has(Feature.PRIORITY))
                            .isEmpty()) {
                remarks.add(Rule.OPERATOR_REJECTS
                        .error(
                                at,
                                "KubeRay stops reconciling the whole cluster over " + code(name)
                                        + ": its `priority` needs a `rayVersion` of at least 2.56.0, and autoscaler v2 to be named. Set both, or remove it.")
                        .about(name + "/" + PRIORITY));
            }
            if (!rules.has(Feature.KUBERAY_PRIORITY)) {
                remarks.add(Rule.RAY_VERSION
                        .finding(
                                mayRank(rules) ? Severity.WARNING : Severity.ERROR,
                                at,
                                "By its documentation, " + rules
                                        + (mayRank(rules) ? " may ignore" : " silently ignores") + " the `priority` of "
                                        + code(name) + ", so this plan is without it. Upgrade to "
                                        + Feature.KUBERAY_PRIORITY.first() + ".")
                        .about(name + "/" + PRIORITY));
            }
        }
        if (resizing != null) {
            remarks.add((rules.has(Feature.POD_RESIZING)
                            ? Rule.RAY_VERSION.warning(
                                    resizing,
                                    "By its documentation, " + rules
                                            + " grows pods in place before it launches any. Berth plans them at the size that they start with.")
                            : Rule.RAY_VERSION.error(
                                    resizing,
                                    rules + " silently ignores `ray.io/ippr`, so no pod grows. Upgrade to "
                                            + Feature.POD_RESIZING.first() + " or later, or remove it."))
                    .about(Feature.POD_RESIZING.name()));
        }
        return remarks;
    }
}
