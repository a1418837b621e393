package dev.berth.engine.format.kind;

import static dev.berth.engine.wording.Words.code;

import dev.berth.engine.finding.Finding;
import dev.berth.engine.finding.RuleId;
import dev.berth.engine.format.document.DocumentValue;
import dev.berth.engine.format.document.YamlDialect;
import dev.berth.engine.origin.Origin;
import dev.berth.engine.origin.SourceChange;
import dev.berth.engine.workload.Workload;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.Set;
import java.util.stream.Stream;

/** Unquoted values that Ray or Kubernetes refuses, or reads as something else. */
public final class YamlTyping {
    private YamlTyping() {}

    /** Serve turns a selector's numbers and booleans into text, though not a fallback's. */
    static List<Finding> inSelectors(Workload workload) {
        List<Finding> findings = new ArrayList<>();
        for (Origin origin :
                workload.clauses().stream().map(workload::placeOf).distinct().toList()) {
            if (origin instanceof DocumentValue at && at.reading().type() != YamlDialect.Type.TEXT) {
                boolean refused = !Set.of(YamlDialect.Type.BOOLEAN, YamlDialect.Type.NUMBER)
                                .contains(at.reading().type())
                        || Stream.iterate(at, Objects::nonNull, DocumentValue::parent)
                                .anyMatch(each -> each.key().equals("fallback_strategy"));
                if (refused || !at.reading().text().equals(at.text())) {
                    findings.add(finding(
                            "",
                            at,
                            "Ray",
                            refused
                                    ? "and the deployment fails"
                                    : "and selects " + code(at.reading().text())));
                }
            }
        }
        return findings;
    }

    /** Those of the values that are no text, where the schema of their file wants it. */
    public static List<Finding> wantText(String owner, Stream<DocumentValue> values) {
        return values.filter(at -> at.isScalar() && at.reading().type() != YamlDialect.Type.TEXT)
                .map(at -> finding(
                        owner,
                        at,
                        at.dialect() == YamlDialect.GO ? "Kubernetes" : "The launcher",
                        "and refuses the file, since it wants text there"))
                .toList();
    }

    private static Finding finding(String owner, DocumentValue at, String reader, String effect) {
        return RuleId.YAML_TYPING
                .error(
                        at,
                        reader + " reads the unquoted " + code(at.text()) + " of " + code(at.key()) + " as "
                                + at.reading().type().phrase + ", " + effect + ". Quote it.")
                .about(owner + "/" + at.key() + "=" + at.text())
                .curedBy("Quote " + at.text(), new SourceChange.Replace(at, at.text()));
    }
}
