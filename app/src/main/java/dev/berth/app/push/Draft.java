package dev.berth.app.push;

import static java.util.stream.Collectors.joining;

import com.fasterxml.jackson.databind.JsonNode;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** What a push would do, as it is being worked out. */
final class Draft {
    /** A change, with the workload whose placement predicts it. */
    record Item(Change change, @Nullable String workload, List<String> consequences) {}

    final List<Item> items = new ArrayList<>();
    final List<PodLoss> losses = new ArrayList<>();
    final List<String> notes = new ArrayList<>();
    final List<String> objections = new ArrayList<>();
    final List<String> refusals = new ArrayList<>();

    /** A warning if a tool that syncs from Git manages the object. */
    static Optional<String> revertedBy(JsonNode object) {
        JsonNode metadata = object.path("metadata");
        String marks = Stream.concat(
                        Stream.of("labels", "annotations")
                                .flatMap(key ->
                                        metadata.path(key).propertyStream().map(Map.Entry::getKey)),
                        metadata.path("managedFields")
                                .valueStream()
                                .map(fields -> fields.path("manager").asText()))
                .collect(joining(" "));
        Optional<String> tool = marks.contains("argocd")
                ? Optional.of("Argo CD")
                : marks.matches(".*(fluxcd\\.io|kustomize-controller|helm-controller).*")
                        ? Optional.of("Flux")
                        : Optional.empty();
        return tool.map(name -> name + " manages this " + object.path("kind").asText()
                + ", and may revert the change. Commit it to Git instead.");
    }

    static Optional<JsonNode> owner(JsonNode cluster, String... kinds) {
        return cluster.at("/metadata/ownerReferences")
                .valueStream()
                .filter(owner -> List.of(kinds).contains(owner.path("kind").asText()))
                .findFirst();
    }
}
