package dev.berth.app.console;

import static org.assertj.core.api.Assertions.assertThat;

import dev.berth.service.failure.InternalFaultLog;
import dev.berth.service.project.ProjectReader;
import dev.berth.views.services.ConsoleServices;
import java.lang.reflect.Proxy;
import java.util.concurrent.atomic.AtomicBoolean;
import javafx.scene.control.TextArea;
import javafx.scene.input.KeyCode;
import org.junit.jupiter.api.Test;

class ShowLogTest extends ConsoleRobot {
    private final AtomicBoolean planningFails = new AtomicBoolean();

    /** Every plan starts by asking the project reader for a view of the disk, so a fault there is a fault in planning. */
    @Override
    ConsoleServices decorate(ConsoleServices real) {
        ProjectReader failing = (ProjectReader) Proxy.newProxyInstance(
                getClass().getClassLoader(), new Class<?>[] {ProjectReader.class}, (proxy, method, arguments) -> {
                    if (planningFails.get() && method.getName().equals("view")) {
                        throw new IllegalStateException("token=s3cret");
                    }
                    return method.invoke(real.projects(), arguments);
                });
        return new ConsoleServices(
                real.disk(), real.store(), real.clusters(), failing, real.picker(), real.browser(), real.threads());
    }

    @Test
    void aFaultInPlanningIsCalledBerthsOwnAndIsInTheLog() {
        start(cli.example("tour"));
        InternalFaultLog.logTo(cli.folder.resolve("berth.log"));
        act(Hand.MOUSE, "Help", "Show Error Log");
        sees(".dialog", "The log is empty");
        type(KeyCode.ESCAPE);

        planningFails.set(true);
        clickOn("#dry-run");
        sees("#summary", "This is Berth's fault, not your input's", "berth.log");

        act(Hand.KEYBOARD, "Help", "Show Error Log");
        await("the log", () -> lookup("#log-text").tryQuery().isPresent());
        assertThat(onFx(() -> lookup("#log-text").<TextArea>query().getText()))
                .contains("java.lang.IllegalStateException", "BackgroundPlanner")
                .doesNotContain("s3cret");
        type(KeyCode.ESCAPE);

        planningFails.set(false);
        clickOn("#dry-run");
        await("a plan again", () -> workbench.planner.refusal().get() == null);
    }
}
