package dev.berth.engine.capacity;

import static org.assertj.core.api.Assertions.assertThat;

import dev.berth.engine.Scenarios;
import dev.berth.engine.dryrun.DryRun;
import dev.berth.engine.dryrun.DryRunInputs;
import dev.berth.engine.format.document.FileResolver;
import dev.berth.engine.label.Labels;
import java.util.List;
import org.junit.jupiter.api.Test;

class FailureDrillResultTest {
    private static FailureDrillResult.Failure lossOfEast(String labelsOfGpu) {
        DryRun run = read("""
                cluster:
                  nodes:
                    - {id: a, type: cpu, resources: {CPU: 4}, labels: {ray.io/availability-zone: east}}
                    - {id: b, type: gpu, resources: {CPU: 4, GPU: 1}, labels: %s}
                workloads: [{name: w, kind: actor, num_gpus: 1}]
                """.formatted(labelsOfGpu));
        return FailureDrillResult.of(run, List.of(Labels.ZONE), SearchProgress.NONE).failures().stream()
                .filter(failure -> failure.title().equals("zone east"))
                .findFirst()
                .orElseThrow();
    }

    @Test
    void workOnNodesOfNoStatedZoneIsNotCertainToSurviveOne() {
        FailureDrillResult.Failure failure = lossOfEast("{}");
        assertThat(failure.stops()).isEmpty();
        assertThat(failure.certain()).isFalse();
        assertThat(failure.describeUnknownZones()).contains("zone of `gpu`");
    }

    @Test
    void workInAnotherZoneIs() {
        FailureDrillResult.Failure failure = lossOfEast("{ray.io/availability-zone: west}");
        assertThat(failure.mayAlsoTake()).isEmpty();
        assertThat(failure.certain()).isTrue();
    }

    @Test
    void workThatRunsInPartIsReportedWhenItKeepsLess() {
        DryRun run = read("""
                cluster:
                  autoscaler: none
                  nodes:
                    - {id: a, resources: {GPU: 2}, labels: {zone: east}}
                    - {id: b, resources: {GPU: 1}, labels: {zone: west}}
                    - {id: c, resources: {CPU: 1}, labels: {zone: north}}
                workloads: [{name: w, kind: actor, num_cpus: 0, num_gpus: 1, count: 4}]
                """);
        assertThat(FailureDrillResult.of(run, List.of("zone"), SearchProgress.NONE)
                        .failures())
                .extracting(failure -> failure.title() + " " + failure.stops() + " " + failure.shrinks())
                .containsExactlyInAnyOrder("zone=east [] {w=1}", "zone=west [] {w=2}", "zone=north [] {}");
    }

    private static DryRun partlyRunning(String options) {
        return read("""
   cluster:
     max_workers: 2
     node_types:
       east: {resources: {GPU: 2}, labels: {zone: east}, max_workers: 1}
       west: {resources: {GPU: 2}, labels: {zone: west}, max_workers: 1}
   workloads: [{name: w, kind: actor, num_cpus: 0, num_gpus: 1, count: 5%s}]
   """.formatted(options));
    }

    private static FailureDrillResult.Failure firstFailure(DryRun run) {
        return FailureDrillResult.of(run, List.of("zone"), SearchProgress.NONE)
                .failures()
                .get(0);
    }

    @Test
    void workThatRunsInPartGetsACureThatKeepsThatPart() {
        DryRun run = partlyRunning("");
        assertThat(OutageFixFinder.of(run, firstFailure(run), SearchProgress.NONE))
                .singleElement()
                .satisfies(cure -> assertThat(cure.fix().title()).contains("max_workers of west to 2"));
    }

    @Test
    void roomElsewhereIsNoCureForWorkThatIsNeverRestarted() {
        DryRun run = partlyRunning(", max_restarts: 0");
        assertThat(firstFailure(run).shrinks()).containsEntry("w", 2);
        assertThat(OutageFixFinder.of(run, firstFailure(run), SearchProgress.NONE))
                .isEmpty();
    }

    @Test
    void takingTheRoomOfOtherWorkThatRunsInPartIsNoCure() {
        DryRun run = read("""
   cluster:
     autoscaler: none
     nodes:
       - {id: a, resources: {CPU: 2}, labels: {zone: east}}
       - {id: b, resources: {CPU: 2}, labels: {zone: west}}
   workloads:
     - {name: w, kind: actor, num_cpus: 1, count: 10, label_selector: {zone: east}}
     - {name: v, kind: actor, num_cpus: 1, count: 10, label_selector: {zone: west}}
   """);
        assertThat(firstFailure(run).shrinks()).containsEntry("w", 0);
        assertThat(OutageFixFinder.of(run, firstFailure(run), SearchProgress.NONE))
                .isEmpty();
    }

    private static DryRun read(String scenario) {
        return DryRun.read(new DryRunInputs(Scenarios.sources(scenario), FileResolver.NONE));
    }
}
