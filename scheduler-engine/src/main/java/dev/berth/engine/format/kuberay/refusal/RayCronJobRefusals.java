package dev.berth.engine.format.kuberay.refusal;

import static dev.berth.engine.kubernetes.KubeRayOperator.Release.V1_6;
import static dev.berth.engine.kubernetes.KubeRayOperator.Release.V1_7;

import dev.berth.engine.kubernetes.KubeRayOperator.Gate;
import java.time.ZoneId;
import java.util.List;
import java.util.Set;

/** Checks a RayCronJob's schedule, and the job that it makes. */
final class RayCronJobRefusals {
    /** The names that Go's time zone database has and Java's leaves out. */
    private static final Set<String> ZONES_OF_GO_ALONE =
            Set.of("Local", "EST", "HST", "MST", "ROC", "GMT+0", "GMT-0", "Factory");

    private RayCronJobRefusals() {}

    static void check(ManifestField object, Refusals refusals) {
        ManifestField spec = object.at("spec");
        refusals.needs(Gate.CRON_JOB, V1_6, object.at("kind"), "a RayCronJob");
        refusals.check(() -> schedule(spec.at("schedule"), refusals));
        refusals.when(
                V1_7,
                spec.at("timeZone"),
                zone -> zone.isSet() && !isZone(zone.text()),
                "`timeZone` must be a name such as `Europe/Paris` or `UTC`. Mend or remove it.");
        // The operator checks the template as a job with no annotations.
        RayJobRefusals.check(spec.at("jobTemplate"), ManifestField.absent(object.place()), refusals);
    }

    private static void schedule(ManifestField schedule, Refusals refusals) {
        if (schedule.text().contains("TZ")) {
            refusals.addedIn17(() -> refusals.add(
                    V1_7, schedule.place(), "the `schedule` names a time zone. Move that to `timeZone`.", List.of()));
        } else {
            CronSchedule.problem(schedule.text())
                    .ifPresent(problem -> refusals.add(
                            V1_6, schedule.place(), "the `schedule` " + problem + ". Mend it.", List.of()));
        }
    }

    private static boolean isZone(String name) {
        return ZONES_OF_GO_ALONE.contains(name) || ZoneId.getAvailableZoneIds().contains(name);
    }
}
