package dev.berth.engine.format.scenario;

import static dev.berth.engine.wording.Words.quote;

import dev.berth.engine.format.document.DocumentValue;
import dev.berth.engine.input.InputException;
import dev.berth.engine.release.RayRelease;
import java.util.List;
import java.util.Optional;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Which release of Ray the inputs are for. It must be known before they are read, since it decides how they are. */
public final class RayReleaseDetector {
    /** One of Ray's own images with a release for a tag, or any image whose tag names Ray. Another tag is its owner's numbering. */
    private static final Pattern IMAGE = Pattern.compile(
            "(?:(?:.*/)?ray(?:-ml|-llm)?:|[^@]*:(?:[^:/@]*[-_.])?ray[-_]?)v?(\\d\\.\\d{1,3}\\.\\d+)(?:\\D.*)?");

    private static final List<List<String>> SPECS = List.of(
            List.of("spec"),
            List.of("spec", "rayClusterConfig"),
            List.of("spec", "rayClusterSpec"),
            List.of("spec", "jobTemplate", "rayClusterSpec"));

    private RayReleaseDetector() {}

    /** That of the live cluster or a snapshot, else of the head's image, else of {@code rayVersion}, else the recorded one. */
    public static RayRelease of(@Nullable LiveScenario live, List<DocumentValue> documents) {
        Stream<String> running = Stream.ofNullable(
                live == null ? null : live.scenario().cluster().rayVersion());
        Stream<String> stated =
                documents.stream().flatMap(document -> scalar(document, List.of("cluster", "ray_version")).stream());
        return Stream.of(running, stated, documents.stream().flatMap(RayReleaseDetector::configured))
                .flatMap(versions -> versions)
                .flatMap(version -> RayRelease.of(version).stream())
                .findFirst()
                .orElse(RayRelease.RECORDED);
    }

    /** The value of {@code --ray-version}. */
    public static RayRelease named(String version) {
        return RayRelease.of(version)
                .orElseThrow(() -> new InputException(
                        "--ray-version", "Expected a release of Ray such as 2.58, not " + quote(version) + "."));
    }

    /** The version that a RayCluster's spec runs. */
    public static Optional<String> ofSpec(DocumentValue spec) {
        return at(spec, List.of("headGroupSpec", "template", "spec", "containers"))
                .filter(DocumentValue::isList)
                .flatMap(containers -> containers.items().stream().findFirst())
                .flatMap(container -> ofImage(container, List.of("image")))
                .or(() -> scalar(spec, List.of("rayVersion")));
    }

    /** The version that a launcher file runs. */
    public static Optional<String> ofLauncher(DocumentValue file) {
        return ofImage(file, List.of("docker", "head_image")).or(() -> ofImage(file, List.of("docker", "image")));
    }

    private static Stream<String> configured(DocumentValue document) {
        Stream<String> listed = at(document, List.of("items")).filter(DocumentValue::isList).stream()
                .flatMap(list -> list.items().stream())
                .flatMap(RayReleaseDetector::configured);
        Stream<String> own =
                SPECS.stream().flatMap(path -> at(document, path).flatMap(RayReleaseDetector::ofSpec).stream());
        return Stream.of(listed, own, ofLauncher(document).stream()).flatMap(versions -> versions);
    }

    private static Optional<String> ofImage(DocumentValue owner, List<String> path) {
        return scalar(owner, path).map(IMAGE::matcher).filter(Matcher::matches).map(image -> image.group(1));
    }

    private static Optional<String> scalar(DocumentValue owner, List<String> path) {
        return at(owner, path).filter(DocumentValue::isScalar).map(DocumentValue::text);
    }

    /** Refuses nothing: what is malformed is for the format's own reader to report. */
    private static Optional<DocumentValue> at(DocumentValue owner, List<String> path) {
        Optional<DocumentValue> found = Optional.of(owner);
        for (String key : path) {
            found = found.filter(DocumentValue::isMapping).flatMap(mapping -> mapping.find(key));
        }
        return found;
    }
}
