package dev.berth.app.push;

import static dev.berth.engine.wording.Words.code;

import com.fasterxml.jackson.databind.JsonNode;
import dev.berth.service.live.Connection;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** What a push would do, as it is being worked out. */
final class PushDraft {
    /** A change, with the workload whose placement predicts it. */
    record DraftedChange(ClusterChange change, @Nullable String workload, List<String> consequences) {}

    final List<DraftedChange> changes = new ArrayList<>();
    final List<PodLoss> podLosses = new ArrayList<>();
    final List<String> notes = new ArrayList<>();
    final List<String> objections = new ArrayList<>();
    final List<String> refusals = new ArrayList<>();

    static List<String> readOnlyRefusal(Connection connection) {
        return connection.readOnly()
                ? List.of("The connection " + code(connection.name()) + " is read-only.")
                : List.of();
    }

    /** A warning if a tool that syncs from Git manages the object. */
    static Optional<String> gitOpsWarning(JsonNode object) {
        JsonNode metadata = object.path("metadata");
        List<String> names = new ArrayList<>(metadata.path("managedFields").findValuesAsText("manager"));
        Stream.of("labels", "annotations")
                .forEach(key -> metadata.path(key).fieldNames().forEachRemaining(names::add));
        String marks = String.join(" ", names);
        boolean flux = marks.matches(".*(fluxcd\\.io|kustomize-controller|helm-controller).*");
        Optional<String> tool = Optional.ofNullable(marks.contains("argocd") ? "Argo CD" : flux ? "Flux" : null);
        return tool.map(name -> name + " manages this " + object.path("kind").asText()
                + ", and may revert the change. Commit it to Git instead.");
    }

    static Optional<JsonNode> ownerReference(JsonNode cluster, String... kinds) {
        return cluster.at("/metadata/ownerReferences")
                .valueStream()
                .filter(owner -> List.of(kinds).contains(owner.path("kind").asText()))
                .findFirst();
    }
}
