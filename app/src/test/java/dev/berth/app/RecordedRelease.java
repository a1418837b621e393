package dev.berth.app;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.berth.app.live.http.Json;
import dev.berth.engine.collect.Lists;
import dev.berth.engine.release.RayRelease;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/**
 * What one release of Ray answered, from {@code releases/}. Each file there holds only the answers that differ from
 * those of the next release towards 2.54, whose answers the corpora hold.
 *
 * @param asked by corpus, {@code all} or the ids of the cases that this release was asked
 * @param changed by case, the answer where it is not the corpus's; a JSON null where the release has none
 */
record RecordedRelease(RayRelease release, JsonNode asked, Map<String, JsonNode> changed) {
    private static final Path FOLDER = Path.of("src/test/resources/releases");

    /** Returns every recorded release, the oldest first. */
    static List<RecordedRelease> all() throws IOException {
        TreeMap<Integer, List<JsonNode>> files = new TreeMap<>();
        try (Stream<Path> listed = Files.list(FOLDER)) {
            for (Path file :
                    listed.filter(each -> each.toString().endsWith(".jsonl")).toList()) {
                files.put(
                        RayRelease.of(file.getFileName().toString())
                                .orElseThrow()
                                .number(),
                        lines(file));
            }
        }
        List<RecordedRelease> releases = new ArrayList<>();
        int base = RayRelease.RECORDED.number();
        files.forEach((number, own) -> {
            Map<Integer, List<JsonNode>> fromBase = number >= base
                    ? files.subMap(base, true, number, true)
                    : files.subMap(number, true, base, true).descendingMap();
            Map<String, JsonNode> changed = new HashMap<>();
            fromBase.values().stream()
                    .flatMap(lines -> lines.stream().skip(1))
                    .forEach(line -> changed.put(line.path("id").asText(), line.path("expect")));
            releases.add(new RecordedRelease(new RayRelease(number), own.get(0).path("asked"), changed));
        });
        return releases;
    }

    List<String> corpora() {
        return asked.propertyStream().map(Map.Entry::getKey).toList();
    }

    /** Returns the cases of a corpus that this release answered, each with that answer as its {@code expect}. */
    List<JsonNode> cases(String corpus) throws IOException {
        List<JsonNode> all = new ArrayList<>(lines(FOLDER.resolveSibling("conformance/" + corpus + ".jsonl")));
        all.addAll(lines(FOLDER.resolve("cases/" + corpus + ".jsonl")));
        Set<String> sample =
                asked.path(corpus).valueStream().map(JsonNode::asText).collect(Collectors.toSet());
        List<JsonNode> answered = new ArrayList<>();
        for (JsonNode recorded : all) {
            String id = recorded.path("id").asText();
            JsonNode expected = changed.getOrDefault(id, recorded.path("expect"));
            if (expected.isObject() && (sample.isEmpty() || sample.contains(id))) {
                answered.add(((ObjectNode) recorded).set("expect", expected));
            }
        }
        return answered;
    }

    private static List<JsonNode> lines(Path file) throws IOException {
        return Files.exists(file)
                ? Lists.map(Files.readAllLines(file), line -> Json.parse(line).orElseThrow())
                : List.of();
    }

    @Override
    public String toString() {
        return release.toString();
    }
}
