package dev.berth.engine.api;

import dev.berth.engine.autoscale.Decision;
import dev.berth.engine.explain.Analysis;
import dev.berth.engine.explain.Finding;
import dev.berth.engine.explain.Findings;
import dev.berth.engine.fix.Fixer;
import dev.berth.engine.format.FileResolver;
import dev.berth.engine.format.LabelReader;
import dev.berth.engine.format.ScenarioReader;
import dev.berth.engine.label.Selector;
import dev.berth.engine.plan.Plan;
import dev.berth.engine.plan.PlanOptions;
import dev.berth.engine.source.InputException;
import dev.berth.engine.source.SourceText;
import dev.berth.engine.workload.Scenario;
import java.util.Arrays;
import java.util.Collections;
import java.util.List;
import java.util.Set;
import java.util.function.Supplier;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/** Dry runs of Ray's scheduler and autoscaler. An instance is immutable, opens no file or socket, and may be shared between threads. */
public final class Berth {
    private final List<SourceText> sources;
    private final Scenario scenario;
    private final PlanOptions options;

    private Berth(List<SourceText> sources, Scenario scenario, PlanOptions options) {
        this.sources = sources;
        this.scenario = scenario;
        this.options = options;
    }

    /**
     * Reads several inputs as one scenario.
     *
     * @throws InvalidInputException if one is refused, or names another file, such as a {@code labels_file}
     */
    public static Berth read(Input... inputs) {
        List<SourceText> sources = Arrays.stream(inputs)
                .map(input -> new SourceText(input.name(), input.text()))
                .toList();
        return new Berth(sources, refusing(() -> ScenarioReader.read(sources, FileResolver.NONE)), PlanOptions.DEFAULT);
    }

    /** Returns the same scenario, kept to its running nodes. */
    public Berth withoutAutoscaling() {
        return new Berth(
                sources,
                scenario,
                new PlanOptions(false, options.without(), options.unavailable(), options.cancelled()));
    }

    /**
     * Returns the same scenario without the nodes that match a selector, such as {@code zone=in(a,b),ray.io/market-type=spot}.
     *
     * @throws InvalidInputException if Ray would refuse the selector
     */
    public Berth withoutNodes(String selector) {
        List<Selector> without = Stream.concat(
                        options.without().stream(), Stream.of(refusing(() -> LabelReader.selector(selector))))
                .toList();
        return new Berth(
                sources,
                scenario,
                new PlanOptions(options.autoscale(), without, options.unavailable(), options.cancelled()));
    }

    /**
     * Returns the same scenario with a node type that cannot launch.
     *
     * @throws InvalidInputException if the scenario has no such type
     */
    public Berth withUnavailable(String nodeType) {
        Set<String> unavailable = Stream.concat(options.unavailable().stream(), Stream.of(nodeType))
                .collect(Collectors.toSet());
        return new Berth(
                sources,
                scenario,
                refusing(() -> new PlanOptions(options.autoscale(), options.without(), unavailable, options.cancelled())
                        .checkedAgainst(scenario.cluster(), "withUnavailable")));
    }

    /** Places the workloads, scales up for the rest, and explains what is left. */
    public Report plan() {
        Analysis analysis = refusing(() -> Analysis.of(scenario, options));
        Plan plan = analysis.plan();
        List<Report.WorkloadResult> workloads = plan.outcomes().stream()
                .map(outcome -> new Report.WorkloadResult(
                        outcome.name(),
                        outcome.status().id(),
                        analysis.doubtsOf(outcome.name()),
                        IntStream.range(0, outcome.units().size())
                                .mapToObj(unit -> new Report.Placement(
                                        plan.nodeId(outcome, unit),
                                        outcome.units().fallback(unit)))
                                .toList()))
                .toList();
        return new Report(
                workloads,
                Collections.unmodifiableMap(plan.launch()),
                plan.terminations().stream().map(Decision.Termination::node).toList(),
                diagnoses(analysis.findings()));
    }

    /** Returns the findings that need no placement. */
    public List<Report.Diagnosis> check() {
        return diagnoses(refusing(() -> Findings.check(scenario)));
    }

    /** Returns the inputs with every fix applied that a new plan proves. Comments and layout are kept. */
    public List<Input> fix() {
        return refusing(() -> new Fixer(
                                sources,
                                FileResolver.NONE,
                                name -> true,
                                Analysis.of(scenario, options),
                                Fixer.THOROUGH)
                        .repair())
                .sources()
                .stream()
                .map(source -> new Input(source.name(), source.text()))
                .toList();
    }

    private static List<Report.Diagnosis> diagnoses(List<Finding> findings) {
        return findings.stream()
                .map(each -> new Report.Diagnosis(
                        each.rule().id(),
                        each.severity().id(),
                        each.workload(),
                        each.message(),
                        each.location().file(),
                        each.location().line(),
                        each.location().column()))
                .toList();
    }

    private static <T> T refusing(Supplier<T> work) {
        try {
            return work.get();
        } catch (InputException refused) {
            throw new InvalidInputException(refused);
        }
    }
}
