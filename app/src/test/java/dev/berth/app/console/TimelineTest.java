package dev.berth.app.console;

import static org.assertj.core.api.Assertions.assertThat;

import dev.berth.app.FakeRay;
import dev.berth.app.history.MadeNight;
import dev.berth.service.live.ConnectionSettings;
import javafx.geometry.Bounds;
import javafx.scene.Node;
import javafx.scene.input.Clipboard;
import javafx.scene.input.KeyCode;
import org.junit.jupiter.api.Test;

class TimelineTest extends ConsoleRobot {
    @Test
    void theCursorMovesEveryViewAndAReplayTellsWhatWouldHaveGone() {
        start();
        act(Hand.KEYBOARD, "File", "Last night, recorded");
        sees(
                "#episode",
                "train-7/Trainer (research)",
                "no free room",
                "Trainer started after Evaluator of job eval-nightly ended");
        sees("#tree", "train-7 research", "Trainer waits 51 min");
        sees("#summary", "In the past: ");
        clickOn("#copy-wait");
        assertThat(onFx(() -> Clipboard.getSystemClipboard().getString()))
                .contains("train-7/Trainer (research)", "The cause, as Berth had put it by", "The wait was over by");
        assertThat(lookup("#push-button").query().isDisabled()).isTrue();
        keys(KeyCode.SHORTCUT, KeyCode.SHIFT, KeyCode.K);
        await("a refusal", () -> workbench.notice.get().contains("the past"));

        clickOn("#with-files");
        sees("#summary", "1 after scale-up");
        clickOn("#with-files").clickOn("#replay");
        sees(
                "#episode",
                "With cluster.yaml, 2 of 7 waits would have been avoided",
                "it waits only for nodes to launch",
                "Each recorded snapshot is planned by itself");

        Bounds lanes = bounds(lookup("#timeline").<Node>query()).query();
        drag(lanes.getCenterX(), lanes.getMaxY() - 30).dropTo(lanes.getMinX() + 5, lanes.getMaxY() - 30);
        sees("#summary", "2 placed");
        assertThat(workbench.timeline.cursor().get()).isEqualTo(MadeNight.DUSK);
        type(KeyCode.DOWN, 3);
        sees("#episode", "report-weekly/Reporter", "no node matches");
        await("its workload picked", () -> "Reporter".equals(workbench.selection.workload()));
        type(KeyCode.END);
        sees("#summary", "no workloads");
    }

    @Test
    void aConnectedConsoleRecords() {
        try (FakeRay ray = new FakeRay().start()) {
            start();
            interact(() -> workbench.liveConnection.connect(
                    new ConnectionSettings("demo", ray.address(), "", true, false, null, null, null, null), ""));
            sees("#episode", "no node matches");
            assertThat(cli.run("history", "--address", ray.address()).out()).contains("no-match");
            assertThat(cli.run("record", "--address", ray.address()).err())
                    .contains("a connected console, is writing this store");
        }
    }
}
