package dev.berth.views.fleet;

import static org.assertj.core.api.Assertions.assertThat;

import dev.berth.engine.collect.Lists;
import dev.berth.views.Bench;
import dev.berth.views.picture.Colouring;
import dev.berth.views.state.planning.ShownPlan;
import dev.berth.views.widget.Palette;
import java.util.List;
import javafx.geometry.Rectangle2D;
import org.jspecify.annotations.Nullable;
import org.junit.jupiter.api.Test;

class FleetLayoutTest {
    private static FleetModel model(ShownPlan result, @Nullable ShownPlan before) {
        return FleetModel.of(result, before, "", "", Colouring.By.WORKLOAD, Palette.of(true));
    }

    private static ShownPlan plan(String nodes, int actors) {
        return Bench.of("cluster: {nodes: [%s]}\nworkloads: [{name: w, kind: actor, count: %d, resources: {GPU: 1}}]"
                        .formatted(nodes, actors))
                .result();
    }

    @Test
    void noTwoTilesOverlapAtAnySize() {
        FleetModel tour = model(Bench.example("tour").result(), null);
        for (double width : List.of(420.0, 1900.0)) {
            for (TileZoom zoom : TileZoom.STEPS) {
                List<Rectangle2D> boxes =
                        Lists.map(new FleetLayout(tour, zoom, width, () -> false).tiles(), FleetLayout.Tile::box);
                assertThat(boxes)
                        .hasSize(25)
                        .allMatch(box -> box.getMaxX() * zoom.scale() <= width
                                && boxes.stream().filter(box::intersects).count() == 1);
            }
        }
    }

    @Test
    void aFleetFillsTheRoomThatItIsGiven() {
        FleetModel tour = model(Bench.example("tour").result(), null);
        for (double height : List.of(300.0, 560.0, 980.0)) {
            FleetLayout layout =
                    new FleetLayout(tour, FleetLayout.fitting(tour, 1.8 * height, height), 1.8 * height, () -> false);
            assertThat(layout.height() * layout.scale()).isBetween(0.7 * height, height);
        }
    }

    @Test
    void whatChangedSinceTheLastPlanIsMarked() {
        String nodes = "{id: a, resources: {GPU: 2}}, {id: b, resources: {CPU: 2}}, {id: %s, resources: {CPU: 2}}";
        ShownPlan before = plan(nodes.formatted("c"), 1);
        assertThat(model(plan(nodes.formatted("c"), 1), before).changed()).isEmpty();
        FleetModel after = model(plan(nodes.formatted("d"), 2), before);
        assertThat(after.changed()).containsExactlyInAnyOrder("a", "d");
        assertThat(after.gone()).isEqualTo(1);
        assertThat(model(Bench.example("tour").result(), before).changed())
                .as("another cluster")
                .isEmpty();
    }
}
