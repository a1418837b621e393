package dev.berth.views;

import static org.assertj.core.api.Assertions.assertThat;

import dev.berth.views.fleet.FleetLayout;
import dev.berth.views.groups.GroupModel;
import dev.berth.views.model.Result;
import dev.berth.views.topology.SliceModel;
import dev.berth.views.widget.Column;
import java.util.List;
import javafx.geometry.Rectangle2D;
import org.junit.jupiter.api.Test;

class PictureModelsTest {
    private static final String BIG_SLICE =
            "cluster: {node_types: {t: {resources: {TPU: 4}, tpu: {version: v5p, topology: 8x8x8}, hosts_per_replica: 128, min_workers: 128, max_workers: 128}}}\nworkloads: [{name: w, kind: tpu_slice, accelerator_version: v5p, topology: 8x8x8, resources_per_bundle: {CPU: 0}}]";

    @Test
    void noTwoTilesOverlapAtAnySize() {
        List<FleetLayout.Section> sections =
                FleetLayout.sections(Bench.example("tour").result().cards(), "");
        for (int size = 0; size < FleetLayout.SIZES.size(); size++) {
            List<Rectangle2D> boxes = FleetLayout.of(sections, size, 420).tiles().stream()
                    .map(FleetLayout.Tile::box)
                    .toList();
            assertThat(boxes)
                    .hasSize(25)
                    .allMatch(box -> box.getMaxX() <= 420
                            && boxes.stream().filter(box::intersects).count() == 1);
        }
    }

    @Test
    void hostsTileTheirSliceAndItsAxesWrap() {
        Result result = Bench.of(BIG_SLICE).result();
        SliceModel model = SliceModel.of(result, result.slices().get(0));
        assertThat(model.hosts().stream()
                        .map(host -> List.of(host.x(), host.y(), host.z()))
                        .distinct())
                .hasSize(128)
                .contains(List.of(6, 6, 7));
        assertThat(model.wraps(2)).isTrue();
        assertThat(model.caption()).isEqualTo("v5p 8x8x8 · 512 chips on 128 hosts · held whole by w");
        assertThat(GroupModel.of(result).get(0).links())
                .containsExactly(new GroupModel.Link("128 × 4 TPU", "128 nodes", "t-0", true, true));
    }

    @Test
    void aMissingHostIsAHole() {
        Result result = Bench.of(
                        "cluster: {nodes: [{id: a, resources: {TPU: 4}, available: {TPU: 1}, labels: {ray.io/tpu-slice-name: s, ray.io/tpu-topology: 2x4, ray.io/tpu-worker-id: 1}}]}")
                .result();
        SliceModel model = SliceModel.of(result, result.slices().get(0));
        assertThat(model.hosts().get(0).card()).isNull();
        assertThat(model.caption()).endsWith("1 missing · other work holds 3");
    }

    @Test
    void aSpreadsheetTakesEveryCellForText() {
        List<Column<String>> columns = List.of(new Column<>("Name", 1, name -> name));
        assertThat(Column.csv(columns, List.of("=SUM(A1)", "+1", "\t@x", "-2", "a,\"b\"", "a;=b")))
                .isEqualTo("Name\r\n'=SUM(A1)\r\n'+1\r\n\"'\t@x\"\r\n'-2\r\n\"a,\"\"b\"\"\"\r\n\"a;=b\"\r\n");
        assertThat(Column.tabbed(columns, List.of("a\t=b", "=c"))).isEqualTo("a =b\n'=c");
    }
}
