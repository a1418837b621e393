package dev.berth.app.cli;

import dev.berth.engine.explain.Finding;
import dev.berth.engine.explain.Severity;
import dev.berth.engine.format.Fields;
import dev.berth.engine.source.InputException;
import dev.berth.engine.source.Location;
import java.io.File;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;

/** Findings as one SARIF 2.1.0 log. */
final class Sarif {
    private static final String INVALID = "invalid-input";

    private final Map<String, String> rules = new TreeMap<>();
    private final List<Map<String, Object>> results = new ArrayList<>();

    void add(Finding finding) {
        add(
                finding.rule().id(),
                finding.rule().summary(),
                finding.severity() == Severity.INFO
                        ? "note"
                        : finding.severity().id(),
                finding.message(),
                finding.location());
    }

    void add(InputException refusal) {
        add(
                INVALID,
                "The input is malformed, or Ray would refuse it.",
                "error",
                String.valueOf(refusal.getMessage()),
                refusal.location());
    }

    private void add(String rule, String summary, String level, String message, Location at) {
        rules.put(rule, summary);
        Map<String, Object> region = new Fields()
                .put("startLine", at.line())
                .put("startColumn", at.column())
                .put("endColumn", at.column() + Math.max(1, at.end() - at.start()))
                .map();
        Map<String, Object> place = new Fields()
                .put("artifactLocation", Map.of("uri", uri(at.file())))
                .put("region", region)
                .map();
        results.add(new Fields()
                .put("ruleId", rule)
                .put("level", level)
                .put("message", Map.of("text", message))
                .put("locations", List.of(Map.of("physicalLocation", place)))
                .map());
    }

    /** Relative to the working folder where it can be, which is how code scanning finds the file. */
    private static String uri(String file) {
        return file.matches("https?://.*")
                ? file
                : new File("")
                        .getAbsoluteFile()
                        .toURI()
                        .relativize(new File(file).toURI().normalize())
                        .toASCIIString();
    }

    Map<String, Object> log() {
        List<Map<String, Object>> described = rules.entrySet().stream()
                .map(rule -> new Fields()
                        .put("id", rule.getKey())
                        .put("shortDescription", Map.of("text", rule.getValue()))
                        .map())
                .toList();
        Map<String, Object> driver = new Fields()
                .put("name", "Berth")
                .put("version", BerthCommand.Version.number())
                .put("rules", described)
                .map();
        return new Fields()
                .put("$schema", "https://json.schemastore.org/sarif-2.1.0.json")
                .put("version", "2.1.0")
                .put(
                        "runs",
                        List.of(new Fields()
                                .put("tool", Map.of("driver", driver))
                                .put("columnKind", "utf16CodeUnits")
                                .put("results", results)
                                .map()))
                .map();
    }
}
