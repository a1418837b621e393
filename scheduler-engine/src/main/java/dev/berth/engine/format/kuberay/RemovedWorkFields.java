package dev.berth.engine.format.kuberay;

import static dev.berth.engine.wording.Words.code;

import dev.berth.engine.cluster.UnknownFields;
import dev.berth.engine.finding.Finding;
import dev.berth.engine.finding.RuleId;
import dev.berth.engine.format.document.DocumentValue;
import dev.berth.engine.format.kind.ProgramReader;
import dev.berth.engine.format.kind.WorkloadKinds;
import dev.berth.engine.workload.ServeDeployment;
import dev.berth.engine.workload.Workload;
import java.util.List;
import java.util.Optional;
import java.util.Set;

/**
 * The fields that described work before KubeRay 1.1. An older operator obeys them and a newer one does not, so the work
 * that they describe is unknown.
 */
final class RemovedWorkFields {
    private RemovedWorkFields() {}

    /** Returns a workload that stands for the application in a RayService's {@code serveConfig}, if it has one. */
    static Optional<Workload> application(DocumentValue spec) {
        return spec.find("serveConfig")
                .map(config -> WorkloadKinds.SERVE
                        .fromConfig(
                                ServeDeployment.withDefaults("default", "default"),
                                new UnknownFields(Set.of(UnknownFields.DEPLOYMENTS)),
                                config)
                        .withRemarks(List.of(remark(config, "serveConfigV2"))));
    }

    /** Returns a job as unread if it has a {@code runtimeEnv}, which decides where its code is and what it sees. */
    static Optional<Workload> job(Workload job, DocumentValue spec) {
        return spec.find("runtimeEnv")
                .map(environment -> ProgramReader.UNREAD
                        .job(job, environment, null)
                        .get(0)
                        .withRemarks(List.of(remark(environment, "runtimeEnvYAML"))));
    }

    private static Finding remark(DocumentValue field, String successor) {
        String why = code(field.key()) + " was removed in KubeRay 1.1, and Berth does not read it";
        return RuleId.OPTIONS_IN_CODE
                .warning(field, why + ". Write it as " + code(successor) + ".")
                .about(why);
    }
}
