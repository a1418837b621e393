package dev.berth.views.fleet;

import static org.assertj.core.api.Assertions.assertThat;

import dev.berth.engine.collect.Lists;
import dev.berth.views.InMemoryConsole;
import dev.berth.views.picture.ColourScheme;
import dev.berth.views.state.planning.ShownPlan;
import dev.berth.views.widget.Palette;
import java.util.List;
import javafx.geometry.Rectangle2D;
import org.jspecify.annotations.Nullable;
import org.junit.jupiter.api.Test;

class FleetLayoutTest {
    private static FleetSections model(ShownPlan shownPlan, @Nullable ShownPlan before) {
        return FleetSections.of(shownPlan, before, "", "", ColourScheme.Mode.WORKLOAD, Palette.of(true));
    }

    private static ShownPlan plan(String nodes, int actors) {
        return InMemoryConsole.of(
                        "cluster: {nodes: [%s]}\nworkloads: [{name: w, kind: actor, count: %d, resources: {GPU: 1}}]"
                                .formatted(nodes, actors))
                .result();
    }

    @Test
    void noTwoTilesOverlapAtAnySize() {
        FleetSections tour = model(InMemoryConsole.example("tour").result(), null);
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
        FleetSections tour = model(InMemoryConsole.example("tour").result(), null);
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
        assertThat(model(plan(nodes.formatted("c"), 1), before).changedNodeIds())
                .isEmpty();
        FleetSections after = model(plan(nodes.formatted("d"), 2), before);
        assertThat(after.changedNodeIds()).containsExactlyInAnyOrder("a", "d");
        assertThat(after.goneCount()).isEqualTo(1);
        assertThat(model(InMemoryConsole.example("tour").result(), before).changedNodeIds())
                .as("another cluster")
                .isEmpty();
    }
}
