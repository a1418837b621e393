package dev.berth.app.bench;

import dev.berth.engine.autoscale.ScalingDecision;
import dev.berth.engine.explain.PlanAnalysis;
import dev.berth.engine.explain.evidence.SelectorMatch;
import dev.berth.engine.explain.evidence.SelectorMatchCandidates;
import dev.berth.engine.format.ScenarioReader;
import dev.berth.engine.format.document.FileResolver;
import dev.berth.engine.format.kind.SelectorAndLabelReader;
import dev.berth.engine.label.Selector;
import dev.berth.engine.plan.WhatIf;
import dev.berth.engine.planner.Planner;
import dev.berth.engine.text.SourceText;
import dev.berth.engine.workload.Scenario;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.concurrent.TimeUnit;
import org.openjdk.jmh.annotations.Benchmark;
import org.openjdk.jmh.annotations.BenchmarkMode;
import org.openjdk.jmh.annotations.Fork;
import org.openjdk.jmh.annotations.Measurement;
import org.openjdk.jmh.annotations.Mode;
import org.openjdk.jmh.annotations.OutputTimeUnit;
import org.openjdk.jmh.annotations.Param;
import org.openjdk.jmh.annotations.Scope;
import org.openjdk.jmh.annotations.Setup;
import org.openjdk.jmh.annotations.State;
import org.openjdk.jmh.annotations.Warmup;

/** The engine, warm, on a scenario file. {@code app/bench/run} makes the files and runs this. */
@State(Scope.Benchmark)
@BenchmarkMode(Mode.AverageTime)
@OutputTimeUnit(TimeUnit.MILLISECONDS)
@Fork(value = 1, jvmArgs = "-XX:+UseSerialGC")
@Warmup(iterations = 4, time = 2)
@Measurement(iterations = 5, time = 1)
public class EngineBenchmark {
    private static final Selector SELECTOR = SelectorAndLabelReader.selector(
            "ray.io/availability-zone=in(us-a,us-b),ray.io/market-type=!spot,ray.io/accelerator-type=H100");

    @Param("")
    public String file;

    private String text;
    private Scenario scenario;
    private SelectorMatchCandidates catalog;

    @Setup
    public void load() throws IOException {
        text = Files.readString(Path.of(file));
        scenario = read();
        catalog = SelectorMatchCandidates.of(scenario);
    }

    @Benchmark
    public Scenario read() {
        return ScenarioReader.read(List.of(new SourceText(file, text)), FileResolver.NONE);
    }

    @Benchmark
    public ScalingDecision autoscale() {
        return Planner.autoscale(scenario, WhatIf.NONE);
    }

    /** Reading, planning, every finding, and the search for ties. A large plan takes seconds, so it needs longer rounds. */
    @Benchmark
    @Warmup(iterations = 4, time = 6)
    @Measurement(iterations = 5, time = 5)
    public PlanAnalysis plan() {
        return PlanAnalysis.of(read(), WhatIf.NONE);
    }

    @Benchmark
    public SelectorMatch match() {
        return SelectorMatch.of(catalog, SELECTOR);
    }
}
