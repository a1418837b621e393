package dev.berth.engine.explain.intent;

import static dev.berth.engine.wording.Words.code;

import dev.berth.engine.cluster.UnknownFields;
import dev.berth.engine.finding.Finding;
import dev.berth.engine.finding.RuleId;
import dev.berth.engine.workload.Job;
import dev.berth.engine.workload.Workload;
import java.util.Optional;

/** A job or a Serve config that leaves things to code. */
public final class OptionsInCode {
    private OptionsInCode() {}

    public static Optional<Finding> find(Workload workload) {
        if (workload.remarks().stream().anyMatch(remark -> remark.rule() == RuleId.OPTIONS_IN_CODE)) {
            // Its reader has said what it could not evaluate, and where.
            return Optional.empty();
        }
        if (workload.unknown().has(UnknownFields.CODE) && !workload.unknown().has(UnknownFields.ACTOR_OPTIONS)) {
            return Optional.of(
                    RuleId.OPTIONS_IN_CODE.warning(
                            workload.place(),
                            workload.spec() instanceof Job
                                    ? "Only the entrypoint of " + code(workload.name())
                                            + " is planned: the tasks, actors and groups that it starts are in code that Berth has not read. Open its script, or say with `--code` where it is."
                                    : "The application of " + code(workload.name())
                                            + " is in code that Berth has not read, which may hold more deployments and options than the config lists. Say with `--code` where it is, or plan against the live cluster."));
        }
        if (workload.unknown().has(UnknownFields.DEPLOYMENTS)) {
            return Optional.of(
                    RuleId.OPTIONS_IN_CODE.warning(
                            workload.place(),
                            "The application " + code(workload.name())
                                    + " lists no deployments, so they are in code that Berth cannot see. It is planned as one replica of 1 CPU, which proves little. Say with `--code` where it is, or plan against the live cluster."));
        }
        return workload.unknown().has(UnknownFields.ACTOR_OPTIONS)
                ? Optional.of(
                        RuleId.OPTIONS_IN_CODE.warning(
                                workload.place(),
                                code(workload.name())
                                        + " has no `ray_actor_options` here, so its resources and selector are in code that Berth cannot see. It is planned with Serve's defaults. Say with `--code` where it is, or plan against the live cluster."))
                : Optional.empty();
    }
}
