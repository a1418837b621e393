package dev.berth.app.console;

import javafx.scene.input.KeyCode;
import org.junit.jupiter.api.Test;

class MachinesTest extends ConsoleRobot {
    @Test
    void pendingPodsAreDrawnExplainedAndFixed() {
        start(cli.example("pending-pods"));
        sees("#fleet-grouping", "By machine");
        sees("#machines", "Pending: 2 pods of l4 and 2 pods of h100");
        interact(() -> lookup("#machines").query().requestFocus());
        type(KeyCode.HOME);
        sees("#inspector", "Pods of l4", "team=serving:NoSchedule", "Machines for one more pod of l4", "taint");
        press(Hand.MOUSE, ".apply-fix");
        sees("#inspector", "2 of 2 scheduled");
        interact(() -> workbench.selection.selectMachine("h100-a"));
        sees("#inspector", "notebook-0", "8 of 8");
        clickOn("#fleet-grouping");
        choose(Hand.MOUSE, "By type");
        await("the nodes", () -> !fleet().tiles().isEmpty());
    }
}
