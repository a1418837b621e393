package dev.berth.engine.explain;

import static org.assertj.core.api.Assertions.assertThat;

import dev.berth.engine.Scenarios;
import dev.berth.engine.cluster.Resources;
import dev.berth.engine.dryrun.DryRun;
import dev.berth.engine.dryrun.DryRunInputs;
import dev.berth.engine.finding.Finding;
import dev.berth.engine.finding.RuleId;
import dev.berth.engine.fix.Fix;
import dev.berth.engine.fix.Fixer;
import dev.berth.engine.format.document.FileResolver;
import dev.berth.engine.plan.WorkloadOutcome;
import dev.berth.engine.text.SourceText;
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
        PlanAnalysis analysis = Scenarios.analyse(text);
        for (WorkloadOutcome outcome : analysis.plan().outcomes()) {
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
            assertThat(finding.message()).doesNotContain("null", "Infinity", "NaN", Resources.IMPLICIT_PREFIX);
        }
    }

    @Property(seed = "7", tries = 100)
    void everyWorkloadCanBeExplained(@ForAll long seed) {
        PlanAnalysis analysis = Scenarios.analyse(Scenarios.any(seed));
        for (WorkloadOutcome outcome : analysis.plan().outcomes()) {
            for (WorkloadExplanation.Need need :
                    WorkloadExplanation.of(analysis, outcome).needs()) {
                assertThat(need.rows())
                        .allSatisfy(row -> assertThat(row.passes()).hasSameSizeAs(need.checks()));
            }
        }
    }

    @Test
    void everyOfferedFixRemovesItsFindingAndMakesNothingWorse() {
        Set<RuleId> cured = new TreeSet<>();
        for (int seed = 0; seed < 1000; seed++) {
            List<SourceText> sources = Scenarios.sources(Scenarios.any(seed));
            PlanAnalysis before = Scenarios.analyse(sources.get(0).text());
            Fixer fixer = new Fixer(DryRun.read(new DryRunInputs(sources, FileResolver.NONE)), before, Fixer.THOROUGH);
            for (Finding finding : before.findings()) {
                for (Fix fix : fixer.prove(finding)) {
                    PlanAnalysis fixed =
                            Scenarios.analyse(fix.applyTo(sources).get(0).text());
                    for (WorkloadOutcome then : before.plan().outcomes()) {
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
                        RuleId.NO_MATCH,
                        RuleId.CONFLICTING_CLAUSES,
                        RuleId.MAX_WORKERS,
                        RuleId.UNDECLARED_LABEL,
                        RuleId.SELECTOR_SPACE,
                        RuleId.NEGATION_UNKNOWN_KEY,
                        RuleId.PARTIAL_REPLICA,
                        RuleId.OPERATOR_REJECTS,
                        RuleId.AUTOSCALER_CONFIG,
                        RuleId.ACTOR_SELECTOR_IGNORED);
    }
}
