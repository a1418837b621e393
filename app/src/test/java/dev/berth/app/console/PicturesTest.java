package dev.berth.app.console;

import static org.assertj.core.api.Assertions.assertThat;

import dev.berth.views.widget.Palette;
import java.io.IOException;
import java.util.stream.IntStream;
import javafx.scene.Node;
import javafx.scene.control.ToggleButton;
import javafx.scene.image.WritableImage;
import javafx.scene.input.KeyCode;
import javafx.scene.paint.Color;
import javax.imageio.ImageIO;
import org.junit.jupiter.api.Test;

class PicturesTest extends ConsoleRobot {
    private void focus(String view, String picture) {
        act(Hand.KEYBOARD, "View", view);
        await(picture, () -> lookup(picture).tryQuery().isPresent());
        interact(() -> lookup(picture).<Node>query().requestFocus());
    }

    @Test
    void theFleetIsWalkedByKeyboardAndReadAloud() {
        start(cli.example("tour"));
        focus("Fleet", "#fleet");
        type(KeyCode.HOME);
        sees("#fleet", "slice tpu-v6e-0");
        type(KeyCode.RIGHT).type(KeyCode.RIGHT);
        sees("#fleet", "tpu-v6e-0-1 · running · 4 of 4 TPU", "pretrain");
        assertThat(onFx(workbench.selection::node)).isEqualTo("tpu-v6e-0-1");
        press(Hand.MOUSE, "#fleet-colours");
        choose(Hand.MOUSE, "Colour by cost");
        sees("#fleet", "10.00 an hour");
    }

    @Test
    void slicesAndThenTheirHostsAreWalked() {
        start(cli.example("tour"));
        focus("Topology", "#slices");
        type(KeyCode.END);
        sees("#topology-caption", "v5p 2x4x4");
        type(KeyCode.ENTER).type(KeyCode.HOME).type(KeyCode.DOWN).type(KeyCode.PAGE_UP);
        sees("#topology", "worker 3", "linked to 2, 1 and 5");
        type(KeyCode.SPACE);
        await("layers", () -> lookup("#pose-layers").<ToggleButton>query().isSelected());
    }

    @Test
    void aGroupIsWalkedFromItsBundlesToItsSlices() {
        start(cli.example("slice-split"));
        focus("Groups", "#groups");
        type(KeyCode.HOME);
        sees("#groups", "shard · SPLIT");
        type(KeyCode.RIGHT).type(KeyCode.RIGHT);
        sees("#groups", "shard · tpu-0");
        assertThat(onFx(workbench.selection::slice)).isEqualTo("tpu-0");
    }

    @Test
    void exportTakesTheLastUsedToolIfItHasAPictureAndElseTheCentralPicture() throws IOException {
        start(cli.example("tour"));
        act(Hand.KEYBOARD, "View", "Autoscaler");
        sees("#autoscaler-table", "launches");
        act(Hand.MOUSE, "File", "Export Picture");
        assertThat(ImageIO.read(cli.folder.resolve("autoscaler.png").toFile()).getWidth())
                .isGreaterThan(300);

        clickOn("#tab-nodes");
        act(Hand.MOUSE, "File", "Export Picture");
        assertThat(cli.folder.resolve("fleet.png")).exists();
        assertThat(cli.folder.resolve("nodes.png")).doesNotExist();
    }

    @Test
    void aLargeFleetIsLaidOutAndPaintedAside() {
        start(cli.file("a.yaml", """
                cluster: {node_types: {t: {resources: {GPU: 1}, min_workers: 900, max_workers: 900}}}
                workloads: [{name: w, kind: actor, count: 800, resources: {GPU: 1}}]
                """));
        Color colour =
                onFx(() -> Palette.of(workbench.darkTheme.get()).workloads().get(0));

        await("the workload's colour", () -> {
            WritableImage shot = lookup("#fleet").<Node>query().snapshot(null, null);
            return IntStream.range(20, 60)
                    .anyMatch(at -> shot.getPixelReader().getColor(at, at).equals(colour));
        });
        assertThat(onFx(() -> fleet().tiles())).hasSize(900);
    }
}
