package dev.berth.engine.format.kind;

import static dev.berth.engine.wording.Words.code;

import dev.berth.engine.finding.Finding;
import dev.berth.engine.finding.RuleId;
import dev.berth.engine.format.document.DocumentValue;
import dev.berth.engine.origin.SourceChange;
import dev.berth.engine.wording.SpellingSuggestions;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Stream;

/** Finds keys that look like a typo of a real one. Kubernetes and Serve drop unknown keys silently. */
public final class MisspeltKeyCheck {
    private MisspeltKeyCheck() {}

    /**
     * Reports the keys of a mapping that are close to a known key. {@code owner} names the mapping, to keep its
     * findings distinct from those of others.
     */
    public static List<Finding> among(DocumentValue mapping, List<String> known, String owner) {
        List<Finding> findings = new ArrayList<>();
        for (DocumentValue entry : mapping.entries()) {
            String near = known.contains(entry.key())
                    ? null
                    : SpellingSuggestions.nearest(entry.key(), known).orElse(null);
            if (near != null && !mapping.has(near)) {
                findings.add(RuleId.MISSPELT_KEY
                        .error(
                                entry,
                                code(entry.key())
                                        + " is not a valid key here, so it is dropped and has no effect. Did you mean "
                                        + code(near) + "?")
                        .about(owner + "/" + entry.key())
                        .curedBy("Rename it to " + near, new SourceChange.Rename(entry, near)));
            }
        }
        return findings;
    }

    /** Reports the keys of a mapping that belong under another, which is usually a slip of indentation. */
    public static List<Finding> misplaced(DocumentValue mapping, List<String> keys, String home, String owner) {
        return mapping.entries().stream()
                .filter(entry -> keys.contains(entry.key())
                        && (entry.isMapping()
                                ? !entry.entries().isEmpty()
                                : entry.isList() && !entry.items().isEmpty()))
                .map(entry -> RuleId.MISSPELT_KEY
                        .warning(
                                entry,
                                code(entry.key())
                                        + " is not a valid key here, so it is dropped and has no effect. Move it under "
                                        + home + ".")
                        .about(owner + "/" + entry.key()))
                .toList();
    }

    static Stream<Finding> inIgnore(DocumentValue workload) {
        return workload.itemsAt("ignore").stream()
                .filter(item -> !RuleId.ids().contains(item.text()))
                .map(item -> RuleId.MISSPELT_KEY
                        .warning(
                                item,
                                code(item.text()) + " is not a rule id, so ignoring it does nothing."
                                        + SpellingSuggestions.suggestion(item.text(), RuleId.ids()))
                        .about(item.text()));
    }
}
