package dev.berth.engine.format.kuberay.refusal;

import static dev.berth.engine.kubernetes.KubeRayOperatorSettings.Release.V1_0;
import static dev.berth.engine.kubernetes.KubeRayOperatorSettings.Release.V1_3;
import static dev.berth.engine.kubernetes.KubeRayOperatorSettings.Release.V1_5;
import static dev.berth.engine.kubernetes.KubeRayOperatorSettings.Release.V1_7;
import static dev.berth.engine.wording.Words.code;

import dev.berth.engine.input.Quantity;
import dev.berth.engine.kubernetes.KubeRayOperatorSettings.Gate;
import java.util.List;

/** Checks the spec and the annotations of a RayService. */
final class RayServiceRefusals {
    private static final String INCREMENTAL = "NewClusterWithIncrementalUpgrade";

    private RayServiceRefusals() {}

    static void check(
            FieldAsOperatorSeesIt service, FieldAsOperatorSeesIt annotations, OperatorRefusalCollector refusals) {
        FieldAsOperatorSeesIt cluster = service.at("rayClusterConfig");
        refusals.when(
                V1_5,
                annotations.at("ray.io/initializing-timeout"),
                timeout -> timeout.hasText() && !isPositiveTime(timeout.text()),
                "`ray.io/initializing-timeout` must be a time above zero, such as `30m` or `\"600\"`. Correct it.");
        FieldAsOperatorSeesIt headService = cluster.at("headGroupSpec", "headService");
        refusals.when(
                V1_3,
                headService.at("metadata", "name"),
                FieldAsOperatorSeesIt::hasText,
                "it sets `headService.metadata.name`, but KubeRay generates that name for each cluster. Remove the name.",
                List.of(FieldAsOperatorSeesIt::removal));
        refusals.when(
                V1_5,
                service.at("rayClusterDeletionDelaySeconds"),
                delay -> delay.numberOr(0) < 0,
                "`rayClusterDeletionDelaySeconds` is negative. Make it 0 or more.");
        FieldAsOperatorSeesIt type = service.at("upgradeStrategy", "type");
        refusals.when(
                V1_3,
                type,
                unused -> type.isSet()
                        && !List.of("NewCluster", INCREMENTAL, "None").contains(type.text()),
                "`upgradeStrategy.type` must be `NewCluster`, `" + INCREMENTAL + "` or `None`. Choose one.");
        refusals.whileOn(Gate.INCREMENTAL_UPGRADE, () -> {
            if (type.is(INCREMENTAL)) {
                incremental(type, service.at("upgradeStrategy", "clusterUpgradeOptions"), cluster, refusals);
            }
        });
        refusals.check(() -> misnamedServeConfig(service, refusals));
        ClusterSpecRefusals.checkOwned("RayService", cluster, annotations, refusals);
    }

    /** Without this check, a service whose applications stand under a wrong key would pass as a cluster with no work. */
    private static void misnamedServeConfig(FieldAsOperatorSeesIt service, OperatorRefusalCollector refusals) {
        if (service.at("serveConfigV2").isSet()) {
            return;
        }
        service.place().entries().stream()
                .filter(entry ->
                        entry.key().matches("(?i:serve\\w+)") && !entry.key().matches("serveService|serveConfig(V2)?"))
                .forEach(entry -> refusals.add(
                        V1_0,
                        entry,
                        "its schema has no field " + code(entry.key())
                                + ", so no application is deployed. Write the Serve config under `serveConfigV2`.",
                        List.of()));
    }

    private static boolean isPositiveTime(String text) {
        return (GoDurationValidator.isValid(text) || text.matches("\\+?\\d+"))
                && !text.startsWith("-")
                && text.matches(".*[1-9].*");
    }

    private static void incremental(
            FieldAsOperatorSeesIt type,
            FieldAsOperatorSeesIt options,
            FieldAsOperatorSeesIt cluster,
            OperatorRefusalCollector refusals) {
        refusals.when(
                V1_5,
                type,
                unused -> !cluster.at("enableInTreeAutoscaling").isTrue(),
                "an incremental upgrade needs `enableInTreeAutoscaling`. Turn it on.");
        if (!options.isSet()) {
            refusals.add(
                    V1_5, type.place(), "an incremental upgrade needs `clusterUpgradeOptions`. Add them.", List.of());
            return;
        }
        FieldAsOperatorSeesIt surge = options.at("maxSurgePercent");
        FieldAsOperatorSeesIt step = options.at("stepSizePercent");
        refusals.when(
                V1_5,
                surge,
                unused -> !isPercent(surge.numberOr(100)),
                "`maxSurgePercent` must be from 0 to 100. Correct it.");
        refusals.when(
                V1_5,
                step,
                unused -> !isPercent(step.numberOr(-1)),
                "an incremental upgrade needs a `stepSizePercent` from 0 to 100. Set one.");
        refusals.when(
                V1_5,
                options.at("intervalSeconds"),
                interval -> interval.numberOr(0) <= 0,
                "an incremental upgrade needs `intervalSeconds` of 1 or more. Set them.");
        refusals.when(
                V1_5,
                options.at("gatewayClassName"),
                name -> !name.hasText(),
                "an incremental upgrade needs a `gatewayClassName`. Name one.");
        refusals.addedIn17(() -> refusals.when(
                V1_7,
                step,
                unused -> isPercent(step.numberOr(-1))
                        && isPercent(surge.numberOr(100))
                        && step.numberOr(0) > surge.numberOr(100),
                "`stepSizePercent` is above `maxSurgePercent`. Lower it.",
                List.of(unused -> step.replacement(Quantity.plain(surge.numberOr(100))))));
    }

    private static boolean isPercent(double number) {
        return number >= 0 && number <= 100;
    }
}
