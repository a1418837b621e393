package dev.berth.engine.placement;

import static dev.berth.engine.placement.Fleets.fleet;
import static dev.berth.engine.placement.Fleets.resources;
import static dev.berth.engine.placement.Fleets.take;
import static org.assertj.core.api.Assertions.assertThat;

import dev.berth.engine.cluster.Resources;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class NodeCapacityTest {
    private final Fleet fleet = fleet("resources: {CPU: 8, GPU: 3, ssd: 2}");

    private FixedPointAmounts amounts(String text) {
        return fleet.amounts(resources(text));
    }

    @Test
    void aFractionComesFromTheFullestDeviceThatHoldsIt() {
        take(fleet, 0, "GPU=0.6", "GPU=0.7", "GPU=0.5");
        assertThat(fleet.partlyFree(0, "GPU")).containsExactly(0.4, 0.3, 0.5);
        take(fleet, 0, "GPU=0.2");
        assertThat(fleet.partlyFree(0, "GPU")).containsExactly(0.4, 0.1, 0.5);
        take(fleet, 0, "GPU=0.4");
        assertThat(fleet.partlyFree(0, "GPU")).containsExactly(0.1, 0.5);
        assertThat(fleet.free(0, "GPU")).isEqualTo(0.6);
    }

    @Test
    void partlyUsedDevicesDoNotAddUp() {
        take(fleet, 0, "GPU=0.6", "GPU=0.6", "GPU=0.6");
        NodeCapacity capacity = fleet.capacity(0);
        assertThat(capacity.fits(amounts("GPU=1"))).isTrue();
        assertThat(capacity.tryTake(amounts("GPU=1"))).isFalse();
        assertThat(capacity.tryTake(amounts("CPU=1 GPU=0.5"))).isFalse();
        assertThat(capacity.tryTake(amounts("CPU=9"))).isFalse();
        assertThat(fleet.free(0, "CPU")).isEqualTo(8);
        assertThat(capacity.tryTake(amounts("GPU=0.4"))).isTrue();
        assertThat(fleet.free(0, "GPU")).isEqualTo(0.8);
    }

    @Test
    void onlyDevicesAreSplit() {
        take(fleet, 0, "CPU=0.5 ssd=0.6", "ssd=0.6", "ssd=0.6");
        assertThat(fleet.partlyFree(0, "CPU")).isEmpty();
        fleet.release(0, resources("CPU=0.5 ssd=0.6"));
        assertThat(fleet.partlyFree(0, "ssd")).isEmpty();
        assertThat(fleet.free(0, "ssd")).isEqualTo(0.8);
    }

    @Test
    void aReleasedFractionMakesItsDeviceWholeAgain() {
        take(fleet, 0, "GPU=0.6", "GPU=0.7", "GPU=1");
        fleet.release(0, resources("GPU=0.6"));
        assertThat(fleet.partlyFree(0, "GPU")).containsExactly(0.3);
        fleet.release(0, resources("GPU=1"));
        assertThat(fleet.partlyFree(0, "GPU")).containsExactly(0.3);
        take(fleet, 0, "GPU=2");
    }

    @Test
    void aFractionOfAFullDeviceIsReleasedToThatDevice() {
        take(fleet, 0, "GPU=0.5", "GPU=0.5", "GPU=0.25");
        fleet.release(0, resources("GPU=0.5"));
        assertThat(fleet.partlyFree(0, "GPU")).containsExactly(0.75, 0.5);
    }

    @Test
    void aFreeFractionInTheInputIsOnOneDevice() {
        Fleet used = fleet(
                "resources: {CPU: 4, GPU: 4}, available: {CPU: 1.5, GPU: 2.5}",
                "resources: {GPU: 4}, available: {GPU: 2}");
        assertThat(used.partlyFree(0, "GPU")).containsExactly(0.5);
        assertThat(used.partlyFree(0, "CPU")).isEmpty();
        assertThat(used.partlyFree(1, "GPU")).isEmpty();
        assertThat(used.capacity(0).wholeDevices(ResourceIds.GPU)).isEqualTo(2);
    }

    @ParameterizedTest
    @CsvSource({"CPU=2, 9, 4", "CPU=8, 9, 1", "CPU=8.0001, 9, 0", "CPU=1 GPU=1, 9, 3", "CPU=1, 5, 5", "TPU=1, 9, 0"})
    void countsTheCopiesThatFit(String request, int limit, int times) {
        assertThat(fleet.capacity(0).timesFitting(amounts(request), limit)).isEqualTo(times);
    }

    @Test
    void everyNodeHasOneOfAnImplicitResource() {
        FixedPointAmounts half = amounts(Resources.IMPLICIT_PREFIX + "app=0.5");
        NodeCapacity capacity = fleet.capacity(0);
        assertThat(capacity.timesFitting(half, 9)).isEqualTo(2);
        capacity.subtract(half, 1);
        assertThat(capacity.timesFitting(half, 9)).isEqualTo(1);
        int position = capacity.position(half.id(0));
        assertThat(capacity.size()).isEqualTo(4);
        assertThat(capacity.isImplicitAt(position)).isTrue();
        assertThat(capacity.isImplicitAt(capacity.position(ResourceIds.CPU))).isFalse();
        assertThat(List.of(capacity.totalAt(position), capacity.freeAt(position)))
                .containsExactly(10_000L, 5_000L);
    }

    @ParameterizedTest
    @CsvSource({"CPU=1, 0.25", "CPU=1 memory=6, 0.75", "object_store_memory=4, 0.5", "GPU=1 ssd=1, 0"})
    void theLoadIsTheMostUsedOfCpuAndTheTwoMemories(String used, double load) {
        NodeCapacity capacity = fleet.emptyCapacity(resources("CPU=4 memory=8 object_store_memory=8 GPU=1 ssd=1"));
        capacity.subtract(amounts(used), 1);
        assertThat(capacity.load()).isEqualTo(load);
    }

    @Test
    void capacitiesAreEqualOnlyWithTheSameResourcesTotalsAndFreeAmounts() {
        NodeCapacity four = fleet.emptyCapacity(resources("CPU=4"));
        NodeCapacity fourOfSix = fleet.emptyCapacity(resources("CPU=6"));
        fourOfSix.subtract(amounts("CPU=1"), 2);
        assertThat(four).isEqualTo(four.copy()).hasSameHashCodeAs(four.copy());
        assertThat(four).isNotEqualTo(fourOfSix).isNotEqualTo(fleet.emptyCapacity(resources("GPU=4")));
        assertThat(fourOfSix).isNotEqualTo(fourOfSix.emptied());
        assertThat(fourOfSix.emptied()).isEqualTo(fleet.emptyCapacity(resources("CPU=6")));
    }

    @Test
    void aSnapshotCountsDevicesAndIgnoresLaterChanges() {
        CapacitySnapshot snapshot = fleet.capacitySnapshot();
        take(fleet, 0, "CPU=8 GPU=3 ssd=2");
        assertThat(snapshot.timesFitting(0, resources("GPU=0.6"), 9)).isEqualTo(3);
        assertThat(snapshot.timesFitting(0, resources("GPU=0.6"), 2)).isEqualTo(2);
        assertThat(snapshot.timesFitting(0, resources("ssd=0.6"), 9)).isEqualTo(3);
        assertThat(snapshot.checkSize(0, resources("CPU=8 ssd=2"))).isEmpty();
        assertThat(snapshot.checkSize(0, resources("CPU=9"))).contains(new NodeRejection.TooSmall("CPU", 9, 8));
        assertThat(snapshot.checkSize(0, resources("CPU=1 ssd=3"))).contains(new NodeRejection.TooSmall("ssd", 3, 2));
    }

    @Test
    void aFractionIsReleasedToTheEmptiestDeviceThatCanTakeIt() {
        take(fleet, 0, "GPU=0.7", "GPU=0.4");
        fleet.release(0, resources("GPU=0.4"));
        assertThat(fleet.partlyFree(0, "GPU")).containsExactly(0.3);
    }
}
