package dev.berth.engine.placement;

import static dev.berth.engine.placement.Fleets.bundle;
import static dev.berth.engine.placement.Fleets.fleet;
import static dev.berth.engine.placement.Fleets.nodes;
import static dev.berth.engine.placement.Fleets.resources;
import static dev.berth.engine.placement.Fleets.take;
import static dev.berth.engine.workload.PlacementStrategy.PACK;
import static dev.berth.engine.workload.PlacementStrategy.SPREAD;
import static dev.berth.engine.workload.PlacementStrategy.STRICT_PACK;
import static dev.berth.engine.workload.PlacementStrategy.STRICT_SPREAD;
import static org.assertj.core.api.Assertions.assertThat;

import dev.berth.engine.cluster.RayNode;
import dev.berth.engine.workload.Bundle;
import dev.berth.engine.workload.PlacementGroupBundles;
import dev.berth.engine.workload.PlacementStrategy;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Set;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class PlacementGroupPlacerTest {
    private static final int NO_PREFERENCE = -1;

    private final PlacementTrace trace = new PlacementTrace();

    private static String cpus(int count) {
        return "resources: {CPU: " + count + "}";
    }

    private static String cpus(int count, String zone) {
        return cpus(count) + ", labels: {zone: " + zone + "}";
    }

    private static PlacementGroupBundles group(PlacementStrategy strategy, String... bundles) {
        return new PlacementGroupBundles(Stream.of(bundles).map(Fleets::bundle).toList(), strategy);
    }

    private static PlacementGroupPlacer placer(Fleet fleet, int seed) {
        return new PlacementGroupPlacer(fleet, new TieBreaker(seed));
    }

    /** Returns the node of each bundle, or no nodes if the group does not fit. */
    private List<Integer> place(PlacementGroupPlacer placer, PlacementGroupBundles group, int preferred) {
        return placer.place(group, preferred, trace).stream()
                .flatMapToInt(IntStream::of)
                .boxed()
                .toList();
    }

    private List<Integer> place(PlacementGroupPlacer placer, PlacementGroupBundles group) {
        return place(placer, group, NO_PREFERENCE);
    }

    private List<Integer> place(Fleet fleet, PlacementGroupBundles group) {
        return place(placer(fleet, TieBreaker.FIRST), group);
    }

    @Test
    void packFillsTheRoomiestNodeWithTheLargestBundlesFirst() {
        Fleet fleet = fleet(cpus(4), cpus(8), cpus(5));
        assertThat(place(fleet, group(PACK, "CPU=1", "CPU=4", "CPU=3", "CPU=4")))
                .containsExactly(2, 1, 2, 1);
        assertThat(trace.firstChoice()).isEqualTo(new NodeChoice(NodeChoice.Basis.ROOMIEST, 1, 0.5, 2, 0.2));
        assertThat(fleet.free(2, "CPU")).isEqualTo(1);
        assertThat(fleet.isOnTrial()).isFalse();
    }

    @Test
    void roomIsSummedOverTheRequestedResources() {
        Fleet fleet = fleet("resources: {CPU: 64, GPU: 1}", "resources: {CPU: 4, GPU: 4}");
        assertThat(place(fleet, group(PACK, "CPU=1 GPU=1"))).containsExactly(1);
    }

    @Test
    void packKeepsEachBundleToItsOwnSelector() {
        PlacementGroupBundles group = new PlacementGroupBundles(
                List.of(bundle("CPU=1", "west"), bundle("CPU=1", "east"), bundle("CPU=1", "west")), PACK);
        assertThat(place(fleet(cpus(8, "east"), cpus(8, "west")), group)).containsExactly(1, 0, 1);
    }

    @Test
    void packDoesNotBacktrackAndThenTakesNothing() {
        Fleet fleet = fleet(cpus(6), cpus(4));
        // 3 + 3 and 4 would fit, but the largest bundle takes the roomiest node.
        assertThat(place(fleet, group(PACK, "CPU=3", "CPU=3", "CPU=4"))).isEmpty();
        assertThat(trace.unplacedBundle()).isEqualTo(bundle("CPU=3"));
        assertThat(fleet.free(0, "CPU")).isEqualTo(6);
    }

    @ParameterizedTest
    @CsvSource({
        "GPU=1, ssd=2",
        "ssd=1, object_store_memory=2",
        "object_store_memory=1, memory=2",
        "memory=1, CPU=2",
        "nic=1, ssd=2"
    })
    void aBundleOfAScarcerResourceChoosesFirst(String first, String second) {
        String node = "resources: {CPU: 4, GPU: 4, nic: 4, ssd: 4, memory: 4, object_store_memory: 4}";
        assertThat(place(fleet(node, node), group(STRICT_SPREAD, second, first)))
                .containsExactly(1, 0);
    }

    @Test
    void equalSizesKeepTheirOrderOnlyUpToSixteenBundles() {
        assertThat(nodesOfTheFirstBundle(16)).containsExactly(0);
        assertThat(nodesOfTheFirstBundle(17)).hasSizeGreaterThan(1);
    }

    /** Places bundles of one size but two selectors under several seeds. The nodes get smaller, so no two tie. */
    private List<Integer> nodesOfTheFirstBundle(int bundles) {
        List<RayNode> nodes = nodes(
                IntStream.range(0, bundles).mapToObj(node -> cpus(40 - node)).toArray(String[]::new));
        PlacementGroupBundles group = new PlacementGroupBundles(
                IntStream.range(0, bundles)
                        .mapToObj(index -> bundle("CPU=1", "!z" + index % 2))
                        .toList(),
                STRICT_SPREAD);
        return IntStream.range(0, 6)
                .mapToObj(seed ->
                        place(placer(new Fleet(nodes, Set.of()), seed), group).get(0))
                .distinct()
                .toList();
    }

    @Test
    void spreadSharesTheRoomiestMatchingNodeOnlyWhenNoneIsUnused() {
        Fleet fleet = fleet(cpus(2, "east"), cpus(4, "east"), cpus(64, "west"));
        List<Bundle> bundles = new ArrayList<>(Collections.nCopies(5, bundle("CPU=1", "east")));
        bundles.add(bundle("CPU=2", "west"));
        assertThat(place(fleet, new PlacementGroupBundles(bundles, SPREAD))).containsExactly(1, 0, 1, 1, 0, 2);
        assertThat(place(fleet, new PlacementGroupBundles(bundles.subList(0, 2), SPREAD)))
                .isEmpty();
    }

    @Test
    void strictSpreadNeverShares() {
        Fleet fleet = fleet(cpus(8), cpus(8));
        assertThat(place(fleet, group(STRICT_SPREAD, "CPU=1", "CPU=1", "CPU=1")))
                .isEmpty();
        assertThat(place(fleet, group(STRICT_SPREAD, "CPU=1", "CPU=2"))).containsExactly(1, 0);
    }

    @Test
    void strictPackTakesThePreferredNodeOnlyIfItMatchesAndHasRoom() {
        PlacementGroupPlacer placer =
                placer(fleet(cpus(4, "east"), cpus(64, "east"), cpus(8, "west")), TieBreaker.FIRST);
        PlacementGroupBundles group =
                new PlacementGroupBundles(List.of(bundle("CPU=1", "east"), bundle("CPU=2")), STRICT_PACK);
        assertThat(place(placer, group, 0)).containsExactly(0, 0);
        assertThat(trace.firstChoice().basis()).isEqualTo(NodeChoice.Basis.BEST_FIT);
        assertThat(place(placer, group, 0)).containsExactly(1, 1);
        assertThat(place(placer, group, 2)).containsExactly(1, 1);
        assertThat(place(placer, group(STRICT_PACK, "CPU=30", "CPU=30"))).isEmpty();
        assertThat(trace.unplacedBundle()).isEqualTo(bundle("CPU=60"));
    }

    @Test
    void aGroupThatTheDevicesRefuseGivesBackWhatItTook() {
        Fleet fleet = fleet("resources: {GPU: 2}");
        assertThat(place(fleet, group(PACK, "GPU=0.6", "GPU=0.6", "GPU=0.6"))).isEmpty();
        assertThat(trace.refusal()).isEqualTo(new NodeRejection.Fragmented("n0", "GPU", 0.6, 0, List.of(0.4, 0.4)));
        assertThat(fleet.free(0, "GPU")).isEqualTo(2);
    }

    @Test
    void aGroupWithADomainStaysInOneAndAvoidsNodesWithoutTheLabel() {
        Fleet fleet = fleet(cpus(64), cpus(64, "''"), cpus(2, "east"), cpus(2, "west"), cpus(2, "west"));
        PlacementGroupBundles group = group(PACK, "CPU=2", "CPU=2").withDomain("zone");
        assertThat(place(fleet, group)).containsExactly(3, 4);
        assertThat(place(fleet, group)).isEmpty();
        assertThat(trace.unplacedBundle()).isEqualTo(bundle("CPU=2"));
    }

    @Test
    void chanceChoosesAmongDomainsThatFit() {
        List<RayNode> nodes = nodes(cpus(2, "east"), cpus(2, "west"));
        PlacementGroupBundles group = group(PACK, "CPU=2").withDomain("zone");
        assertThat(IntStream.range(0, 12)
                        .mapToObj(seed -> place(placer(new Fleet(nodes, Set.of()), seed), group)
                                .get(0)))
                .contains(0, 1);
    }

    @Test
    void theRankingFollowsWorkThatStartsAndEndsAndNodesThatJoinAndLeave() {
        List<RayNode> nodes = nodes(cpus(16), cpus(8), cpus(32));
        Fleet fleet = new Fleet(nodes.subList(0, 2), Set.of());
        PlacementGroupPlacer placer = placer(fleet, TieBreaker.FIRST);
        PlacementGroupBundles group = group(PACK, "CPU=1");
        assertThat(place(placer, group)).containsExactly(0);
        take(fleet, 0, "CPU=12");
        assertThat(place(placer, group)).containsExactly(1);
        fleet.release(0, resources("CPU=12"));
        assertThat(place(placer, group)).containsExactly(0);
        fleet.add(nodes.get(2));
        assertThat(place(placer, group)).containsExactly(2);
        fleet.remove(2);
        assertThat(place(placer, group)).containsExactly(0);
    }

    @Test
    void theRankingForgetsWhatAnUndoneTrialTook() {
        Fleet fleet = fleet(cpus(16), cpus(8));
        PlacementGroupPlacer placer = placer(fleet, TieBreaker.FIRST);
        int mark = fleet.beginTrial();
        take(fleet, 0, "CPU=16");
        assertThat(place(placer, group(PACK, "CPU=1"))).containsExactly(1);
        fleet.undoTrial(mark);
        assertThat(place(placer, group(PACK, "CPU=1"))).containsExactly(0);
    }
}
