package dev.berth.engine.explain;

import static org.assertj.core.api.Assertions.assertThat;

import dev.berth.engine.Scenarios;
import dev.berth.engine.collect.Lists;
import dev.berth.engine.edit.TextEdit;
import dev.berth.engine.finding.Finding;
import dev.berth.engine.finding.Remedy;
import dev.berth.engine.finding.RuleId;
import dev.berth.engine.finding.Severity;
import java.util.List;

/** A scenario that one rule should report, for that rule's test. */
public final class RuleExample {
    private static final String TWO_NODES = """
  cluster:
    nodes:
      - {id: a, resources: {CPU: 8}, labels: {zone: east}}
      - {id: b, resources: {CPU: 4, GPU: 2}, labels: {zone: west, disk: ssd}}
  ---
  """;

    private final RuleId rule;
    private final String text;

    private RuleExample(RuleId rule, String text) {
        this.rule = rule;
        this.text = text;
    }

    /** A text that starts with workloads runs on two nodes: {@code a} in the east, and {@code b} with GPUs in the west. */
    public static RuleExample of(RuleId rule, String text) {
        return new RuleExample(
                rule, text.startsWith("workloads") || text.startsWith("applications") ? TWO_NODES + text : text);
    }

    private List<Finding> findingsIn(String scenario) {
        return Lists.filter(Scenarios.analyse(scenario).findings(), finding -> finding.rule() == rule);
    }

    public RuleExample reports(Severity severity, String partOfMessage) {
        assertThat(findingsIn(text)).anySatisfy(finding -> {
            assertThat(finding.severity()).isEqualTo(severity);
            assertThat(finding.message()).contains(partOfMessage);
        });
        return this;
    }

    /** Checks that the rule offers this remedy, and no longer matches once it is applied. */
    public RuleExample isCuredBy(String title) {
        List<Remedy> remedies = findingsIn(text).stream()
                .flatMap(finding -> finding.remedies().stream())
                .toList();
        assertThat(remedies).extracting(Remedy::title).contains(title);
        Remedy remedy =
                Lists.first(remedies, each -> each.title().equals(title)).orElseThrow();
        assertThat(findingsIn(TextEdit.apply(Scenarios.sources(text).get(0), remedy.edits())
                        .text()))
                .isEmpty();
        return this;
    }

    /** Checks that the rule does not match a scenario that differs in one place. */
    public RuleExample isSilentWith(String original, String replacement) {
        assertThat(text).contains(original);
        assertThat(findingsIn(text.replace(original, replacement))).isEmpty();
        return this;
    }
}
