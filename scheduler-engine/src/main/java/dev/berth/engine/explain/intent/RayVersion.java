package dev.berth.engine.explain.intent;

import static dev.berth.engine.source.Words.code;

import dev.berth.engine.explain.evidence.Phrases;
import dev.berth.engine.finding.Finding;
import dev.berth.engine.finding.Rule;
import dev.berth.engine.release.Bearing;
import dev.berth.engine.release.Uses;
import dev.berth.engine.source.Field;
import dev.berth.engine.source.Origin;
import dev.berth.engine.source.Words;
import dev.berth.engine.tpu.Feature;
import dev.berth.engine.tpu.RayRules;
import dev.berth.engine.workload.Scenario;
import dev.berth.engine.workload.Workload;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;

/** What the cluster's release refuses or ignores of a workload, and the rules for it that were read rather than recorded. */
final class RayVersion {
    private RayVersion() {}

    static List<Finding> find(Scenario scenario, Workload workload) {
        RayRules rules = scenario.rules();
        String name = code(workload.name());
        List<Finding> findings = new ArrayList<>();
        if (Uses.mixesRackGpus(rules, workload)) {
            findings.add(Rule.RAY_VERSION
                    .error(
                            workload.origin().place(Field.BUNDLE_LABEL_SELECTOR),
                            Phrases.cannotRun(workload) + "by its documentation, " + rules
                                    + " refuses a group in which only some bundles select GB200 or GB300. Select the same accelerator type on all.")
                    .about(Feature.GPU_DOMAINS.name()));
        }
        Set<Feature> features = Bearing.on(scenario, workload);
        for (Feature feature : features) {
            if (!rules.has(feature) && feature.before() != Feature.Before.DIFFERS) {
                findings.add(Rule.RAY_VERSION
                        .error(
                                place(workload, feature),
                                lack(rules, feature, name) + " Upgrade to " + feature.first()
                                        + " or later, or do without.")
                        .about(feature.name()));
            }
        }
        if (features.containsAll(List.of(Feature.TRAIN_REQUESTS, Feature.TRAIN_SELECTORS))
                && rules.has(Feature.TRAIN_REQUESTS)
                && !rules.has(Feature.TRAIN_REQUEST_SELECTORS)) {
            findings.add(Rule.RAY_VERSION
                    .warning(
                            place(workload, Feature.TRAIN_SELECTORS),
                            "By its documentation, " + rules + " also asks the autoscaler for the workers of " + name
                                    + " without their selector, which can launch the wrong type. Upgrade to "
                                    + Feature.TRAIN_REQUEST_SELECTORS.first() + ".")
                    .about(Feature.TRAIN_REQUEST_SELECTORS.name()));
            features.remove(Feature.TRAIN_REQUESTS);
        }
        List<Feature> read = features.stream()
                .filter(feature -> rules.has(feature) && !RayRules.RECORDED.has(feature))
                .toList();
        if (!read.isEmpty()) {
            findings.add(Rule.RAY_VERSION.warning(
                    workload.place(),
                    "On " + rules + ", the plan for " + name + " rests on " + Words.list(read, read.size())
                            + ". That comes from Ray's documentation, not from a recording: try it on the cluster."));
        }
        return findings;
    }

    private static String lack(RayRules rules, Feature feature, String name) {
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

    private static Origin place(Workload workload, Feature feature) {
        return switch (feature) {
            case FALLBACKS -> workload.origin().place(Field.FALLBACK_STRATEGY);
            case ELASTIC_TRAIN -> workload.origin().place(Field.COUNT);
            case SERVE_GANGS, GANGS_FROM_ZERO, TOPOLOGY_STRATEGY -> workload.place();
            default -> workload.origin().place(Field.LABEL_SELECTOR, Field.BUNDLE_LABEL_SELECTOR);
        };
    }
}
