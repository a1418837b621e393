package dev.berth.app.console;

import java.nio.file.Files;
import java.nio.file.Path;
import javafx.scene.input.KeyCode;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.condition.EnabledIfSystemProperty;

/** Run by {@code .ci/scheduler}, once a real kube-scheduler has left a pod of the RayCluster {@code pending} without a machine. No Ray runs. */
@Tag("live")
@EnabledIfSystemProperty(named = "berth.live.manifest", matches = ".+")
class RealSchedulerConsoleTest extends ConsoleRobot {
    @Test
    void explainsThePendingPodAndSavesItsFix() {
        System.setProperty("berth.patience", "90");
        Path manifest = Path.of(System.getProperty("berth.live.manifest"));
        cli.environment.put("KUBECONFIG", System.getenv("KUBECONFIG"));
        start(manifest.toString());
        keys(KeyCode.SHORTCUT, KeyCode.K);
        pickFirst("#connect-contexts");
        pickFirst("#connect-rayclusters");
        clickOn("#connect");
        sees("#machines", "Pending: 2 pods of gpu");
        interact(() -> workbench.selection.selectPods("gpu"));
        sees("#inspector", "team=ml:NoSchedule", "untolerated taint");
        press(Hand.MOUSE, ".apply-fix");
        sees("#inspector", "2 of 2 scheduled");
        keys(KeyCode.SHORTCUT, KeyCode.S);
        await("the saved fix", () -> Files.readString(manifest).contains("tolerations"));
    }

    private void pickFirst(String query) {
        await(query, () -> !lookup(query).queryComboBox().getItems().isEmpty());
        interact(() -> lookup(query).queryComboBox().getSelectionModel().selectFirst());
    }
}
