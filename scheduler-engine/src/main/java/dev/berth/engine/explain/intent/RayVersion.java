package dev.berth.engine.explain.intent;

import static dev.berth.engine.wording.Words.code;

import dev.berth.engine.compatibility.FeatureUses;
import dev.berth.engine.compatibility.RelevantFeatures;
import dev.berth.engine.explain.evidence.FindingPhrases;
import dev.berth.engine.finding.Finding;
import dev.berth.engine.finding.RuleId;
import dev.berth.engine.origin.Field;
import dev.berth.engine.origin.Origin;
import dev.berth.engine.release.RayFeature;
import dev.berth.engine.release.RayRelease;
import dev.berth.engine.wording.Words;
import dev.berth.engine.workload.Scenario;
import dev.berth.engine.workload.Workload;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;

/** What the cluster's release refuses or ignores of a workload, and the rules for it that were read rather than recorded. */
final class RayVersion {
    private RayVersion() {}

    static List<Finding> find(Scenario scenario, Workload workload) {
        RayRelease rules = scenario.rules();
        String name = code(workload.name());
        List<Finding> findings = new ArrayList<>();
        if (FeatureUses.mixesRackGpus(rules, workload)) {
            findings.add(RuleId.RAY_VERSION
                    .error(
                            workload.origin().place(Field.BUNDLE_LABEL_SELECTOR),
                            FindingPhrases.cannotRun(workload) + "by its documentation, " + rules
                                    + " refuses a group in which only some bundles select GB200 or GB300. Select the same accelerator type on all.")
                    .about(RayFeature.GPU_DOMAINS.name()));
        }
        Set<RayFeature> features = RelevantFeatures.on(scenario, workload);
        for (RayFeature feature : features) {
            if (!rules.has(feature) && feature.before() != RayFeature.Before.DIFFERS) {
                findings.add(RuleId.RAY_VERSION
                        .error(
                                place(workload, feature),
                                lack(rules, feature, name) + " Upgrade to " + feature.first()
                                        + " or later, or do without.")
                        .about(feature.name()));
            }
        }
        if (features.containsAll(List.of(RayFeature.TRAIN_REQUESTS, RayFeature.TRAIN_SELECTORS))
                && rules.has(RayFeature.TRAIN_REQUESTS)
                && !rules.has(RayFeature.TRAIN_REQUEST_SELECTORS)) {
            findings.add(RuleId.RAY_VERSION
                    .warning(
                            place(workload, RayFeature.TRAIN_SELECTORS),
                            "By its documentation, " + rules + " also asks the autoscaler for the workers of " + name
                                    + " without their selector, which can launch the wrong type. Upgrade to "
                                    + RayFeature.TRAIN_REQUEST_SELECTORS.first() + ".")
                    .about(RayFeature.TRAIN_REQUEST_SELECTORS.name()));
            features.remove(RayFeature.TRAIN_REQUESTS);
        }
        List<RayFeature> read = features.stream()
                .filter(feature -> rules.has(feature) && !RayRelease.RECORDED.has(feature))
                .toList();
        if (!read.isEmpty()) {
            findings.add(RuleId.RAY_VERSION.warning(
                    workload.place(),
                    "On " + rules + ", the plan for " + name + " rests on " + Words.list(read, read.size())
                            + ". That comes from Ray's documentation, not from a recording: try it on the cluster."));
        }
        return findings;
    }

    private static String lack(RayRelease rules, RayFeature feature, String name) {
        return switch (feature.before()) {
            case REFUSED -> name + " cannot run: " + rules + " refuses " + feature + ".";
            case DROPPED ->
                rules + " refuses " + feature + " in Python, and silently drops them from a config file, so " + name
                        + " is planned without.";
            case IGNORED, DIFFERS ->
                rules + " silently ignores " + feature + ", which " + name
                        + " relies on. The plan shows what it does instead.";
        };
    }

    private static Origin place(Workload workload, RayFeature feature) {
        return switch (feature) {
            case FALLBACKS -> workload.origin().place(Field.FALLBACK_STRATEGY);
            case ELASTIC_TRAIN -> workload.origin().place(Field.COUNT);
            case SERVE_GANGS, GANGS_FROM_ZERO, TOPOLOGY_STRATEGY -> workload.place();
            default -> workload.origin().place(Field.LABEL_SELECTOR, Field.BUNDLE_LABEL_SELECTOR);
        };
    }
}
