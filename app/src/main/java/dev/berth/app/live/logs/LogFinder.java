package dev.berth.app.live.logs;

import static java.util.Objects.requireNonNullElse;

import com.fasterxml.jackson.databind.JsonNode;
import dev.berth.app.live.dashboard.DashboardClient;
import dev.berth.app.live.http.Json;
import dev.berth.app.live.snapshot.LiveRowFinder;
import dev.berth.app.live.snapshot.WorkloadMetadataReader;
import dev.berth.engine.cluster.RayNode;
import dev.berth.engine.collect.Lists;
import dev.berth.engine.workload.ServeDeployment;
import dev.berth.engine.workload.Workload;
import dev.berth.service.live.LiveSubject;
import dev.berth.service.live.LogFile;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Stream;

/** Lists the logs that bear on a job, a workload or a node, in the terms of {@code ray/dashboard/modules/log/log_manager.py}. */
public record LogFinder(DashboardClient dashboard) {
    private static final int MOST_PROCESSES = 50;

    /** Returns the logs, the one that most likely tells what is going on first. */
    public List<LogFile> of(LiveSubject subject) {
        if (subject instanceof LiveSubject.Host host) {
            return ofNode(host.node());
        }
        List<LogFile> logs = new ArrayList<>();
        // A driver gets the output of its tasks and actors too. Ray keeps the output only of drivers that were
        // submitted.
        subject.jobId()
                .filter(job -> !WorkloadMetadataReader.isDriverName(job))
                .flatMap(this::ofJob)
                .ifPresent(logs::add);
        if (subject instanceof LiveSubject.Work work) {
            logs.addAll(
                    work.workload().spec() instanceof ServeDeployment deployment
                            ? ofDeployment(deployment)
                            : ofActors(work.workload()));
        }
        return logs;
    }

    /** The file is named as Ray's own dashboard names it, because the log API of Ray 2.54 fails on a {@code submission_id}. */
    private Optional<LogFile> ofJob(String job) {
        return dashboard
                .jobs()
                .valueStream()
                .filter(listed -> Json.has(listed, "submission_id", job) && listed.hasNonNull("driver_node_id"))
                .findFirst()
                .map(listed -> new LogFile(
                        "job " + job,
                        Map.of(
                                "node_id",
                                listed.path("driver_node_id").asText(),
                                "filename",
                                "job-driver-" + job + ".log")));
    }

    private static List<LogFile> ofNode(RayNode node) {
        List<String> names =
                node.head() ? List.of("raylet.out", "monitor.log", "gcs_server.out") : List.of("raylet.out");
        return Lists.map(
                names,
                name -> new LogFile(name + " of " + node.shortName(), Map.of("node_id", node.id(), "filename", name)));
    }

    private List<LogFile> ofActors(Workload workload) {
        return new LiveRowFinder(dashboard)
                .actorsOf(workload).stream()
                        .filter(actor -> Json.has(actor, "state", "ALIVE"))
                        .limit(MOST_PROCESSES)
                        .flatMap(actor -> Stream.of("out", "err")
                                .map(suffix -> new LogFile(
                                        actor.path("class_name").asText() + ", pid "
                                                + actor.path("pid").asText() + ", std" + suffix,
                                        Map.of(
                                                "actor_id",
                                                actor.path("actor_id").asText(),
                                                "suffix",
                                                suffix))))
                        .toList();
    }

    /** The controller's log says why a replica does not start, so it is the only one of a deployment that has none running. */
    private List<LogFile> ofDeployment(ServeDeployment deployment) {
        JsonNode serve = dashboard.serve();
        JsonNode replicas = serve.path("applications")
                .path(requireNonNullElse(deployment.application(), "default"))
                .path("deployments")
                .path(deployment.deployment())
                .path("replicas");
        return Stream.concat(
                        replicas.valueStream()
                                .limit(MOST_PROCESSES)
                                .flatMap(replica -> ofServeActor(
                                        "replica " + replica.path("replica_id").asText(), replica)),
                        ofServeActor("Serve's controller", serve.path("controller_info")))
                .toList();
    }

    private static Stream<LogFile> ofServeActor(String title, JsonNode actor) {
        if (!actor.hasNonNull("log_file_path") || !actor.hasNonNull("node_id")) {
            return Stream.empty();
        }
        // Serve gives the path from the logs' folder with a leading slash, which the log API would take for the root.
        String file = actor.path("log_file_path").asText().replaceFirst("^/", "");
        return Stream.of(
                new LogFile(title, Map.of("node_id", actor.path("node_id").asText(), "filename", file)));
    }
}
