package dev.berth.engine.placement;

import static dev.berth.engine.placement.Fleets.fleet;
import static dev.berth.engine.placement.Fleets.nodes;
import static dev.berth.engine.placement.Fleets.resources;
import static dev.berth.engine.placement.Fleets.take;
import static org.assertj.core.api.Assertions.assertThat;

import dev.berth.engine.cluster.RayNode;
import dev.berth.engine.cluster.Resources;
import dev.berth.engine.label.Selector;
import dev.berth.engine.workload.Bundle;
import dev.berth.engine.workload.Demand;
import dev.berth.engine.workload.Demand.Policy;
import java.util.ArrayList;
import java.util.Collections;
import java.util.Comparator;
import java.util.List;
import java.util.Random;
import java.util.Set;
import java.util.TreeSet;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class TaskAndActorPlacerTest {
    private static final String CPUS = "resources: {CPU: 4}";
    private static final String GPUS = "resources: {CPU: 4, GPU: 2}";

    private final PlacementTrace trace = new PlacementTrace();
    private final List<Integer> fallbacks = new ArrayList<>();

    private static Demand.TasksOrActors actors(Policy policy, Resources each, String... zones) {
        List<Selector> selectors =
                Stream.of(zones).map(zone -> Selector.of("zone", zone)).toList();
        return new Demand.TasksOrActors(
                each, zones.length == 0 ? List.of(Selector.ANY) : selectors, 1, policy, false, false, false);
    }

    private static Demand.TasksOrActors actors(String amounts, String... zones) {
        return actors(Policy.HYBRID, resources(amounts), zones);
    }

    private List<Integer> place(TaskAndActorPlacer placer, Demand.TasksOrActors demand, int count) {
        List<Integer> nodes = new ArrayList<>();
        placer.place(demand, count, trace, (node, fallback) -> {
            nodes.add(node);
            fallbacks.add(fallback);
        });
        return nodes;
    }

    private List<Integer> place(Fleet fleet, Demand.TasksOrActors demand, int count) {
        return place(placer(fleet, TieBreaker.FIRST), demand, count);
    }

    private static TaskAndActorPlacer placer(Fleet fleet, int seed) {
        return new TaskAndActorPlacer(fleet, new TieBreaker(seed));
    }

    /** Returns every node that some random seed gives to the first unit. */
    private Set<Integer> nodesByChance(List<RayNode> nodes, Demand.TasksOrActors demand) {
        Set<Integer> chosen = new TreeSet<>();
        for (int seed = TieBreaker.LAST + 1; seed < 60; seed++) {
            chosen.addAll(place(placer(new Fleet(nodes, Set.of()), seed), demand, 1));
        }
        return chosen;
    }

    @Test
    void fillsANodeToHalfAndThenTakesTheLeastLoaded() {
        assertThat(place(fleet(CPUS, CPUS), actors("CPU=1"), 8)).containsExactly(0, 0, 1, 1, 0, 1, 0, 1);
        assertThat(trace.unplacedBundle()).isNull();
    }

    @Test
    void recordsTheFirstChoiceItsRunnerUpAndWhatWasLeftOver() {
        Fleet fleet = fleet(CPUS + ", available: {CPU: 1}", CPUS + ", available: {CPU: 2}");
        assertThat(place(fleet, actors("CPU=1"), 4)).containsExactly(1, 0, 1);
        PlacementTrace copy = new PlacementTrace();
        copy.copyFrom(trace);
        assertThat(copy.firstChoice()).isEqualTo(new NodeChoice(NodeChoice.Basis.LEAST_LOADED, 1, 0.5, 0, 0.75));
        assertThat(copy.unplacedBundle()).isEqualTo(new Bundle(resources("CPU=1"), Selector.ANY));
    }

    @Test
    void keepsGpuNodesForWorkThatAsksForGpus() {
        assertThat(place(fleet(GPUS, CPUS), actors("CPU=2"), 3)).containsExactly(1, 1, 0);
    }

    @Test
    void theHeadWinsATieWhateverTheSeed() {
        List<String> fields = new ArrayList<>(Collections.nCopies(15, CPUS));
        fields.set(0, CPUS + ", head: true");
        assertThat(nodesByChance(nodes(fields.toArray(String[]::new)), actors("CPU=1")))
                .containsExactly(0);
        assertThat(place(fleet(CPUS, CPUS + ", head: true"), actors("CPU=1"), 3))
                .containsExactly(1, 1, 0);
    }

    @Test
    void chanceDrawsFromTheLeastLoadedFifth() {
        String[] everFuller = IntStream.range(0, 15)
                .mapToObj(node -> "resources: {CPU: 40}, available: {CPU: " + (20 - node) + "}")
                .toArray(String[]::new);
        assertThat(nodesByChance(nodes(everFuller), actors("CPU=1"))).containsExactly(0, 1, 2);
    }

    @Test
    void chanceDoesNotDrawAGpuNodeWhileAnotherHasRoom() {
        List<String> fields = new ArrayList<>(Collections.nCopies(15, GPUS));
        fields.set(3, CPUS);
        fields.set(7, CPUS);
        assertThat(nodesByChance(nodes(fields.toArray(String[]::new)), actors("CPU=1")))
                .containsExactly(3, 7);
        Fleet fleet = fleet(fields.toArray(String[]::new));
        assertThat(place(placer(fleet, TieBreaker.LAST + 1), actors("CPU=1"), 8))
                .hasSize(8)
                .containsOnly(3, 7);
    }

    /** The search skips most nodes of a large fleet, so compare it with one that looks at all of them. */
    @ParameterizedTest
    @ValueSource(ints = {TieBreaker.FIRST, TieBreaker.LAST})
    void agreesWithAFullScanOnALargeFleet(int seed) {
        Random random = new Random(seed);
        List<RayNode> nodes = nodes(
                Stream.generate(() -> "resources: {CPU: 64, GPU: " + random.nextInt(5) / 4 + "}, available: {CPU: "
                                + (random.nextBoolean() ? 29 + random.nextInt(4) : random.nextInt(65)) + "}")
                        .limit(400)
                        .toArray(String[]::new));
        Fleet searched = new Fleet(nodes, Set.of());
        Fleet scanned = new Fleet(nodes, Set.of());
        TaskAndActorPlacer placer = placer(searched, seed);
        TieBreaker ties = new TieBreaker(seed);
        for (int count : new int[] {1, 3, 200, 2, 150, 1, 900}) {
            String request = "CPU=" + (8 + random.nextInt(12));
            FixedPointAmounts amounts = scanned.amounts(resources(request));
            List<Integer> expected = new ArrayList<>();
            for (int unit = 0; unit < count; unit++) {
                IntStream.range(0, nodes.size())
                        .filter(node -> scanned.capacity(node).fits(amounts))
                        .boxed()
                        .min(Comparator.<Integer, Boolean>comparing(
                                        node -> scanned.capacity(node).hasGpu())
                                .thenComparingDouble(scanned::load)
                                .thenComparingInt(ties::rank))
                        .ifPresent(node -> {
                            scanned.take(node, amounts);
                            expected.add(node);
                        });
            }
            assertThat(place(placer, actors(request), count)).isNotEmpty().isEqualTo(expected);
        }
    }

    @Test
    void aFullNodeIsTriedAgainAfterWorkEndsOrATrialIsUndone() {
        Fleet fleet = fleet(CPUS);
        int mark = fleet.beginTrial();
        assertThat(place(fleet, actors("CPU=4"), 2)).containsExactly(0);
        fleet.undoTrial(mark);
        assertThat(place(fleet, actors("CPU=4"), 2)).containsExactly(0);
        assertThat(place(fleet, actors("CPU=4"), 1)).isEmpty();
        fleet.release(0, resources("CPU=4"));
        assertThat(place(fleet, actors("CPU=4"), 1)).containsExactly(0);
    }

    @Test
    void aFallbackTakesWhatTheEarlierSelectorsHaveNoRoomFor() {
        Fleet fleet = fleet(CPUS + ", labels: {zone: west}", CPUS + ", labels: {zone: east}");
        assertThat(place(fleet, actors("CPU=2", "east", "mars", "west"), 5)).containsExactly(1, 1, 0, 0);
        assertThat(fallbacks).containsExactly(0, 0, 2, 2);
    }

    @Test
    void aUnitThatDevicesRefuseWaitsThereAndTriesNoFallbackUntilWorkEnds() {
        Fleet fleet = fleet(
                GPUS + ", labels: {zone: east}", GPUS + ", labels: {zone: east}", GPUS + ", labels: {zone: west}");
        take(fleet, 0, "GPU=0.6", "GPU=0.6");
        Demand.TasksOrActors demand = actors("GPU=0.7", "east", "west");
        assertThat(place(fleet, demand, 4)).containsExactly(1, 1);
        assertThat(trace.refusal()).isEqualTo(new NodeRejection.Fragmented("n0", "GPU", 0.7, 0, List.of(0.4, 0.4)));
        assertThat(place(fleet, demand, 2)).isEmpty();
        assertThat(trace.refusal().node()).isEqualTo("n0");
        fleet.release(0, resources("GPU=0.6"));
        assertThat(place(fleet, demand, 1)).containsExactly(0);
    }

    @Test
    void aWaitingUnitDoesNotMoveToANodeThatJoinsLater() {
        List<RayNode> nodes = nodes(GPUS, GPUS);
        Fleet fleet = new Fleet(nodes.subList(0, 1), Set.of());
        take(fleet, 0, "GPU=0.6", "GPU=0.6");
        assertThat(place(fleet, actors("GPU=0.7"), 2)).isEmpty();
        fleet.add(nodes.get(1));
        assertThat(place(fleet, actors("GPU=0.7"), 2)).containsExactly(1);
    }

    @Test
    void spreadGoesRoundTheNodesWithRoomAndCarriesOnWhereItStopped() {
        TaskAndActorPlacer placer = placer(fleet(CPUS, "resources: {CPU: 1}", CPUS), TieBreaker.FIRST);
        Demand.TasksOrActors demand = actors(Policy.SPREAD, resources("CPU=1"));
        assertThat(place(placer, demand, 4)).containsExactly(0, 1, 2, 0);
        assertThat(place(placer, demand, 9)).containsExactly(2, 0, 2, 0, 2);
        assertThat(place(placer(fleet(CPUS, CPUS, CPUS), TieBreaker.LAST), demand, 2))
                .containsExactly(2, 0);
        assertThat(nodesByChance(nodes(CPUS, CPUS, CPUS), demand)).containsExactly(0, 1, 2);
    }

    @Test
    void workForTheHeadGoesElsewhereOnlyIfTheHeadDoesNotMatch() {
        Fleet fleet = fleet(CPUS + ", labels: {zone: east}", CPUS + ", head: true");
        assertThat(place(fleet, actors(Policy.HEAD, Resources.NONE), 2)).containsExactly(1, 1);
        assertThat(trace.firstChoice().basis()).isEqualTo(NodeChoice.Basis.HEAD);
        assertThat(place(fleet, actors(Policy.HEAD, Resources.NONE, "east"), 1)).containsExactly(0);
        assertThat(place(fleet, actors(Policy.HEAD, Resources.NONE, "mars"), 1)).isEmpty();
        assertThat(place(fleet, actors(Policy.ANY_NODE, Resources.NONE), 1)).containsExactly(0);
        assertThat(place(
                        placer(fleet(CPUS + ", head: true", CPUS), TieBreaker.LAST),
                        actors(Policy.HEAD, Resources.NONE),
                        1))
                .containsExactly(0);
    }

    @Test
    void aPreferredNodeMustHaveTheRoomAndTheDevices() {
        Fleet fleet = fleet(GPUS);
        take(fleet, 0, "GPU=0.6", "GPU=0.6");
        TaskAndActorPlacer placer = placer(fleet, TieBreaker.FIRST);
        assertThat(placer.placeOn(0, actors("CPU=5"), trace)).isFalse();
        assertThat(placer.placeOn(0, actors("GPU=0.5"), trace)).isFalse();
        assertThat(trace.firstChoice()).isNull();
        assertThat(placer.placeOn(0, actors("CPU=3"), trace)).isTrue();
        assertThat(trace.firstChoice().basis()).isEqualTo(NodeChoice.Basis.BEST_FIT);
        assertThat(fleet.free(0, "CPU")).isEqualTo(1);
    }
}
