package dev.berth.engine.format.kuberay;

import static dev.berth.engine.wording.Words.code;

import dev.berth.engine.cluster.UnknownFields;
import dev.berth.engine.collect.Lists;
import dev.berth.engine.finding.Finding;
import dev.berth.engine.finding.RuleId;
import dev.berth.engine.finding.Severity;
import dev.berth.engine.format.document.DocumentValue;
import dev.berth.engine.release.RayFeature;
import dev.berth.engine.release.RayRelease;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** The parts of a manifest that only releases after the recorded one read. */
final class NewerReleaseFields {
    private static final String PRIORITY = "priority";

    private NewerReleaseFields() {}

    /** A group's priority, as far as it reaches the autoscaler. */
    static int priority(DocumentValue group, RayRelease rules) {
        return rules.has(RayFeature.KUBERAY_PRIORITY) ? written(group) : 0;
    }

    private static int written(DocumentValue group) {
        return group.wholeAt(PRIORITY, Integer.MIN_VALUE, Integer.MAX_VALUE, 0);
    }

    /** The release before the first sure one may read priorities too. */
    private static boolean mayRank(RayRelease rules) {
        return rules.number() == RayFeature.KUBERAY_PRIORITY.first().number() - 1;
    }

    private static List<DocumentValue> ranked(DocumentValue spec) {
        return Lists.filter(spec.itemsAt("workerGroupSpecs"), group -> written(group) != 0);
    }

    static UnknownFields unknowns(DocumentValue spec, @Nullable DocumentValue resizing, RayRelease rules) {
        Set<String> unknown = new HashSet<>();
        if (mayRank(rules) && !ranked(spec).isEmpty()) {
            unknown.add(UnknownFields.PRIORITY);
        }
        if (resizing != null && rules.has(RayFeature.POD_RESIZING)) {
            unknown.add(UnknownFields.POD_SIZES);
        }
        return new UnknownFields(unknown);
    }

    /** @param namesV2 whether the manifest asks for autoscaler v2 in so many words */
    static List<Finding> remarks(
            DocumentValue spec, @Nullable DocumentValue resizing, boolean namesV2, RayRelease rules) {
        List<Finding> remarks = new ArrayList<>();
        for (DocumentValue group : ranked(spec)) {
            DocumentValue at = group.require(PRIORITY);
            String name = group.require("groupName").text();
            if (!namesV2
                    || RayRelease.of(spec.textAt("rayVersion"))
                            .filter(claimed -> claimed.has(RayFeature.PRIORITY))
                            .isEmpty()) {
                remarks.add(RuleId.OPERATOR_REJECTS
                        .error(
                                at,
                                "KubeRay stops reconciling the whole cluster over " + code(name)
                                        + ": its `priority` needs a `rayVersion` of at least 2.56.0, and autoscaler v2 to be named. Set both, or remove it.")
                        .about(name + "/" + PRIORITY));
            }
            if (!rules.has(RayFeature.KUBERAY_PRIORITY)) {
                remarks.add(RuleId.RAY_VERSION
                        .finding(
                                mayRank(rules) ? Severity.WARNING : Severity.ERROR,
                                at,
                                "By its documentation, " + rules
                                        + (mayRank(rules) ? " may ignore" : " silently ignores") + " the `priority` of "
                                        + code(name) + ", so this plan is without it. Upgrade to "
                                        + RayFeature.KUBERAY_PRIORITY.first() + ".")
                        .about(name + "/" + PRIORITY));
            }
        }
        if (resizing != null) {
            remarks.add((rules.has(RayFeature.POD_RESIZING)
                            ? RuleId.RAY_VERSION.warning(
                                    resizing,
                                    "By its documentation, " + rules
                                            + " grows pods in place before it launches any. Berth plans them at the size that they start with.")
                            : RuleId.RAY_VERSION.error(
                                    resizing,
                                    rules + " silently ignores `ray.io/ippr`, so no pod grows. Upgrade to "
                                            + RayFeature.POD_RESIZING.first() + " or later, or remove it."))
                    .about(RayFeature.POD_RESIZING.name()));
        }
        return remarks;
    }
}
