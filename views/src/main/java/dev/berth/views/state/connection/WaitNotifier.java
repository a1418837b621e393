package dev.berth.views.state.connection;

import dev.berth.service.failure.FailureMessages;
import dev.berth.service.live.WaitAlarm;
import dev.berth.views.services.ConsoleThreads;
import dev.berth.views.state.planning.BackgroundPlanner;
import java.time.Duration;
import java.util.List;
import java.util.function.Consumer;
import javafx.beans.property.IntegerProperty;
import javafx.beans.property.ObjectProperty;
import javafx.beans.property.ReadOnlyObjectProperty;
import javafx.beans.property.SimpleIntegerProperty;
import javafx.beans.property.SimpleObjectProperty;

/** Tells the user, once for each wait, when live work can never run or has waited too long. Edits and what-ifs play no part in it. */
public final class WaitNotifier {
    private final IntegerProperty patienceMinutes = new SimpleIntegerProperty();
    private final ObjectProperty<List<WaitAlarm.Alert>> latest = new SimpleObjectProperty<>(List.of());
    private WaitAlarm alarm = new WaitAlarm();

    public WaitNotifier(BackgroundPlanner planner, ConsoleThreads threads, Consumer<String> notice) {
        planner.snapshot().addListener((property, before, reading) -> {
            if (reading == null) {
                alarm = new WaitAlarm();
            } else if (patienceMinutes.get() > 0 && reading.rayRuns()) {
                WaitAlarm watching = alarm;
                Duration patience = Duration.ofMinutes(patienceMinutes.get());
                threads.runInBackground(
                        threads.files(),
                        () -> watching.check(reading, patience),
                        alerts -> {
                            if (watching.equals(alarm) && !alerts.isEmpty()) {
                                latest.set(alerts);
                            }
                        },
                        failed -> notice.accept(
                                "Waiting work is not being watched. " + FailureMessages.describe(failed)));
            }
        });
    }

    /** Returns how long work may wait before the user is told. With 0, they are told nothing. */
    public IntegerProperty patienceMinutes() {
        return patienceMinutes;
    }

    /** Returns the alerts of the last reading that had any. */
    public ReadOnlyObjectProperty<List<WaitAlarm.Alert>> latest() {
        return latest;
    }
}
