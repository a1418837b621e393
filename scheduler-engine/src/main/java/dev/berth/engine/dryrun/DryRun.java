package dev.berth.engine.dryrun;

import dev.berth.engine.autoscale.Decision;
import dev.berth.engine.explain.Analysis;
import dev.berth.engine.explain.Findings;
import dev.berth.engine.finding.Finding;
import dev.berth.engine.fix.Fixer;
import dev.berth.engine.format.ScenarioReader;
import dev.berth.engine.format.python.Programs;
import dev.berth.engine.format.tree.FileResolver;
import dev.berth.engine.plan.Plan;
import dev.berth.engine.plan.PlanDiff;
import dev.berth.engine.plan.Planner;
import dev.berth.engine.plan.WhatIf;
import dev.berth.engine.source.SourceText;
import dev.berth.engine.workload.Scenario;
import dev.berth.engine.workload.Workload;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.Function;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** Inputs, read, and every question that can be asked of them. It is deterministic, and has no clock, thread, file or socket. */
public record DryRun(Inputs inputs, List<SourceText> sources, Scenario scenario) {
    /** Throws {@link InputException} for inputs that it refuses. */
    public static DryRun read(Inputs inputs) {
        return read(inputs, Optional::of);
    }

    /** Reads with each workload changed, or left out, before drafts take the place of running work. */
    public static DryRun read(Inputs inputs, Function<Workload, Optional<Workload>> adjust) {
        List<SourceText> given = inputs.sources();
        Map<String, SourceText> followed = new LinkedHashMap<>();
        Scenario scenario = scenario(inputs, given, followed, adjust);
        return new DryRun(
                inputs,
                Stream.concat(given.stream(), followed.values().stream()).toList(),
                scenario);
    }

    /** A program's file is taken from {@code followed} if it is there, and put there if it is not. */
    private static Scenario scenario(
            Inputs inputs,
            List<SourceText> given,
            Map<String, SourceText> followed,
            Function<Workload, Optional<Workload>> adjust) {
        FileResolver files = inputs.resolver()
                .mapping(file ->
                        Programs.isPython(file.name()) ? followed.computeIfAbsent(file.name(), name -> file) : file);
        return ScenarioReader.read(inputs.live(), given, files, inputs.release(), inputs.code(), adjust);
    }

    /** The files of programs that the inputs led to. They come last among the sources. */
    public List<SourceText> followed() {
        return sources.subList(inputs.sources().size(), sources.size());
    }

    /** The placements and launches alone. */
    public Plan plan(WhatIf whatIf) {
        return Planner.plan(whatIf.grow(scenario), whatIf);
    }

    /** The same, where Ray breaks its ties another way. */
    public Plan plan(WhatIf whatIf, int seed) {
        return Planner.plan(whatIf.grow(scenario), whatIf, seed);
    }

    /** A plan with its findings and doubts. */
    public Analysis analyse(WhatIf whatIf) {
        return Analysis.of(scenario, whatIf);
    }

    /** What a plan's what-if changes; empty if it has none. */
    public Optional<PlanDiff> changes(Plan plan) {
        return plan.options().baseline().map(baseline -> PlanDiff.between(plan(baseline), plan));
    }

    /** The findings that need no placement. */
    public List<Finding> check() {
        return Findings.check(scenario);
    }

    public Decision autoscale() {
        return Planner.autoscale(scenario, WhatIf.NONE);
    }

    public Fixer fixer(Analysis analysis, int effort) {
        int given = inputs.sources().size();
        Set<String> editable = Stream.concat(inputs.files().stream(), followed().stream())
                .map(SourceText::name)
                .collect(Collectors.toSet());
        return new Fixer(
                sources,
                edited -> {
                    Map<String, SourceText> programs = new HashMap<>();
                    edited.subList(given, edited.size()).forEach(file -> programs.put(file.name(), file));
                    return scenario(inputs, edited.subList(0, given), programs, Optional::of);
                },
                editable::contains,
                analysis,
                effort);
    }
}
