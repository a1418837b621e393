package dev.berth.engine.explain;

import static org.assertj.core.api.Assertions.assertThat;

import dev.berth.engine.Scenarios;
import dev.berth.engine.cluster.Resources;
import dev.berth.engine.dryrun.DryRun;
import dev.berth.engine.dryrun.Inputs;
import dev.berth.engine.finding.Finding;
import dev.berth.engine.finding.Rule;
import dev.berth.engine.fix.Fix;
import dev.berth.engine.fix.Fixer;
import dev.berth.engine.format.tree.FileResolver;
import dev.berth.engine.plan.Outcome;
import dev.berth.engine.source.SourceText;
import java.util.List;
import java.util.Set;
import java.util.TreeSet;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import org.junit.jupiter.api.Test;

class FindingPropertiesTest {
    @Property(seed = "6", tries = 1000)
    void whatDoesNotRunHasAnErrorWithAPlace(@ForAll long seed) {
        String text = Scenarios.any(seed);
        Analysis analysis = Scenarios.analyse(text);
        for (Outcome outcome : analysis.plan().outcomes()) {
            assertThat(!outcome.status().fails()
                            || !outcome.workload().ignore().isEmpty()
                            || analysis.findingsOf(outcome.name()).stream().anyMatch(Finding::isError))
                    .as(outcome.name() + " in\n" + text)
                    .isTrue();
        }
        for (Finding finding : analysis.findings()) {
            assertThat(finding.location().file()).isEqualTo("file0.yaml");
            assertThat(text.substring(
                            finding.location().start(), finding.location().end()))
                    .isNotBlank();
            assertThat(finding.message()).doesNotContain("null", "Infinity", "NaN", Resources.HIDDEN_PREFIX);
        }
    }

    @Property(seed = "7", tries = 100)
    void everyWorkloadCanBeExplained(@ForAll long seed) {
        Analysis analysis = Scenarios.analyse(Scenarios.any(seed));
        for (Outcome outcome : analysis.plan().outcomes()) {
            for (Explanation.Need need : Explanation.of(analysis, outcome).needs()) {
                assertThat(need.rows())
                        .allSatisfy(row -> assertThat(row.passes()).hasSameSizeAs(need.checks()));
            }
        }
    }

    @Test
    void everyOfferedFixRemovesItsFindingAndMakesNothingWorse() {
        Set<Rule> cured = new TreeSet<>();
        for (int seed = 0; seed < 1000; seed++) {
            List<SourceText> sources = Scenarios.sources(Scenarios.any(seed));
            Analysis before = Scenarios.analyse(sources.get(0).text());
            Fixer fixer = new Fixer(DryRun.read(new Inputs(sources, FileResolver.NONE)), before, Fixer.THOROUGH);
            for (Finding finding : before.findings()) {
                for (Fix fix : fixer.prove(finding)) {
                    Analysis fixed =
                            Scenarios.analyse(fix.applyTo(sources).get(0).text());
                    for (Outcome then : before.plan().outcomes()) {
                        assertThat(fixed.plan()
                                        .outcome(then.name())
                                        .orElseThrow()
                                        .status())
                                .as(then.name() + " after " + fix.title() + " in\n"
                                        + sources.get(0).text())
                                .isLessThanOrEqualTo(then.status());
                    }
                    List<Finding> after = fixed.findings();
                    assertThat(after).extracting(Finding::identity).doesNotContain(finding.identity());
                    assertThat(before.findings().stream().map(Finding::identity))
                            .containsAll(after.stream()
                                    .filter(Finding::isError)
                                    .map(Finding::identity)
                                    .toList());
                    cured.add(finding.rule());
                }
            }
        }
        assertThat(cured)
                .contains(
                        Rule.NO_MATCH,
                        Rule.CONFLICTING_CLAUSES,
                        Rule.MAX_WORKERS,
                        Rule.UNDECLARED_LABEL,
                        Rule.SELECTOR_SPACE,
                        Rule.NEGATION_UNKNOWN_KEY,
                        Rule.PARTIAL_REPLICA,
                        Rule.OPERATOR_REJECTS,
                        Rule.AUTOSCALER_CONFIG,
                        Rule.ACTOR_SELECTOR_IGNORED);
    }
}
