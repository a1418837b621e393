package dev.berth.engine.dryrun;

import dev.berth.engine.autoscale.ScalingDecision;
import dev.berth.engine.collect.Lists;
import dev.berth.engine.explain.OverBudgetRule;
import dev.berth.engine.explain.PlanAnalysis;
import dev.berth.engine.explain.RuleRunner;
import dev.berth.engine.explain.UnknownReasons;
import dev.berth.engine.finding.Finding;
import dev.berth.engine.format.ScenarioReader;
import dev.berth.engine.format.document.FileResolver;
import dev.berth.engine.format.render.RenderedManifest;
import dev.berth.engine.input.FileType;
import dev.berth.engine.input.InputErrorCollector;
import dev.berth.engine.input.InputException;
import dev.berth.engine.plan.Plan;
import dev.berth.engine.plan.PlanDiff;
import dev.berth.engine.plan.WhatIf;
import dev.berth.engine.planner.Planner;
import dev.berth.engine.planner.UnknownVerdicts;
import dev.berth.engine.text.Location;
import dev.berth.engine.text.SourceText;
import dev.berth.engine.workload.KnownNeeds;
import dev.berth.engine.workload.Scenario;
import dev.berth.engine.workload.Workload;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Function;
import java.util.function.UnaryOperator;
import java.util.stream.Stream;

/**
 * Inputs, read, and every question that can be asked of them. It is deterministic, and has no clock, file, socket or thread of its own.
 *
 * @param sources every text that went in, rendered ones and the files behind them included
 * @param followed the files of the programs that the inputs led to
 * @param edited the texts that were read in place of files, by {@link FileResolver#identity}
 */
public record DryRun(
        DryRunInputs inputs,
        List<SourceText> sources,
        List<SourceText> followed,
        List<RenderedManifest> renderings,
        Scenario scenario,
        Map<String, String> edited) {

    /** Throws {@link InputException} for inputs that it refuses. */
    public static DryRun read(DryRunInputs inputs) {
        return read(inputs, Optional::of);
    }

    /** Reads with each workload changed, or left out, before drafts take the place of running work. */
    public static DryRun read(DryRunInputs inputs, Function<Workload, Optional<Workload>> adjust) {
        return read(inputs, Map.of(), adjust);
    }

    /** Reads with these texts in place of the files of their identities. */
    public static DryRun read(DryRunInputs inputs, Map<String, String> edited) {
        return read(inputs, edited, Optional::of);
    }

    private static DryRun read(
            DryRunInputs inputs, Map<String, String> edited, Function<Workload, Optional<Workload>> adjust) {
        UnaryOperator<SourceText> latest = file -> {
            String text = edited.isEmpty() ? null : edited.get(inputs.resolver().identity(file.name()));
            return text == null ? file : new SourceText(file.name(), text);
        };
        List<RenderedManifest> renderings = Lists.map(inputs.renderers(), renderer -> renderer.render(latest));
        List<SourceText> given = inputs.with(Stream.concat(
                                renderings.stream().map(RenderedManifest::text),
                                inputs.files().stream().map(latest))
                        .toList())
                .sources();
        Map<String, SourceText> followed = new LinkedHashMap<>();
        try {
            Scenario scenario = scenario(inputs, given, followed, latest, adjust);
            Map<String, SourceText> behind = new LinkedHashMap<>();
            renderings.forEach(each -> each.kept().forEach(file -> behind.put(file.name(), file)));
            behind.putAll(followed);
            given.forEach(file -> behind.remove(file.name()));
            List<SourceText> all =
                    Stream.concat(given.stream(), behind.values().stream()).toList();
            return new DryRun(inputs, all, List.copyOf(followed.values()), renderings, scenario, edited);
        } catch (InputException refused) {
            for (RenderedManifest rendering : renderings) {
                if (refused.all().stream()
                        .anyMatch(each ->
                                each.location().file().equals(rendering.text().name()))) {
                    InputErrorCollector.each(refused.all(), each -> {
                        throw rendering.traced(each);
                    });
                }
            }
            throw refused;
        }
    }

    /** The files of programs that the inputs lead to are put in {@code followed}. */
    private static Scenario scenario(
            DryRunInputs inputs,
            List<SourceText> given,
            Map<String, SourceText> followed,
            UnaryOperator<SourceText> latest,
            Function<Workload, Optional<Workload>> adjust) {
        FileResolver files = inputs.resolver()
                .mapping(file -> FileType.PYTHON.matches(file.name())
                        ? followed.computeIfAbsent(file.name(), name -> latest.apply(file))
                        : file);
        return ScenarioReader.read(inputs.live(), given, files, inputs.release(), inputs.programs(), adjust);
    }

    /** The placements and launches alone. */
    public Plan plan(WhatIf whatIf) {
        Scenario grown = whatIf.grow(scenario);
        Plan guessed = Planner.plan(grown, whatIf);
        // Who asks for no program to be read, as a push does, asks only about what the files themselves start.
        return inputs.programs() == null ? guessed : UnknownVerdicts.mark(grown, guessed);
    }

    /** The same, where Ray breaks its ties another way. */
    public Plan plan(WhatIf whatIf, int seed) {
        return Planner.plan(whatIf.grow(scenario), whatIf, seed);
    }

    /** A plan with its findings and doubts. */
    public PlanAnalysis analyse(WhatIf whatIf) {
        return analyse(plan(whatIf));
    }

    public PlanAnalysis analyse(Plan plan) {
        PlanAnalysis found = PlanAnalysis.of(plan.whatIf().grow(scenario), plan);
        return found.withFindings(Stream.concat(found.findings().stream(), ManifestDrift.of(inputs, scenario).stream())
                .map(this::traced));
    }

    private Finding traced(Finding found) {
        Finding finding = found;
        for (RenderedManifest rendering : renderings) {
            finding = rendering.traced(finding);
        }
        return finding;
    }

    /** For a place in a rendered text, the line that the user keeps, if there is one. */
    public Location kept(Location place) {
        return renderings.stream()
                .flatMap(each -> each.source(place).stream())
                .findFirst()
                .orElse(place);
    }

    /** What a plan's what-if changes; empty if it has none. */
    public Optional<PlanDiff> changes(Plan plan) {
        return plan.whatIf().baseline().map(baseline -> PlanDiff.between(plan(baseline), plan));
    }

    /** The findings that need no placement. */
    public List<Finding> check() {
        return Lists.map(RuleRunner.check(scenario), this::traced);
    }

    /** By workload, what is missing about those whose needs were not all read. It takes no placement. */
    public Map<String, String> unreadNeeds() {
        Map<String, String> missing = new LinkedHashMap<>();
        for (Workload workload : scenario.workloads()) {
            if (!KnownNeeds.decisiveGaps(workload).isEmpty()) {
                missing.put(workload.name(), UnknownReasons.ofGaps(workload));
            }
        }
        return missing;
    }

    public ScalingDecision autoscale() {
        return Planner.autoscale(scenario, WhatIf.NONE);
    }

    /** Reads again, with these texts in place of those of their names. Earlier edits of other files stay. */
    public DryRun with(List<SourceText> texts) {
        Map<String, String> all = new LinkedHashMap<>(edited);
        Map<String, SourceText> present = new HashMap<>();
        sources.forEach(source -> present.put(source.name(), source));
        for (SourceText text : texts) {
            if (!text.equals(present.get(text.name()))) {
                all.put(inputs.resolver().identity(text.name()), text.text());
            }
        }
        return read(inputs, all);
    }

    /** Adds the finding {@code over-budget} if the plan costs more by the hour, or may, since some node types have no price. */
    public PlanAnalysis checkedAgainstBudget(PlanAnalysis analysis, double hourlyBudget) {
        Stream<Finding> over =
                new OverBudgetRule(hourlyBudget).match(analysis).stream().map(this::traced);
        return analysis.withFindings(Stream.concat(over, analysis.findings().stream()));
    }
}
