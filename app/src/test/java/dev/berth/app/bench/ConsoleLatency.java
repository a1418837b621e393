package dev.berth.app.bench;

import static dev.berth.app.bench.RealWindow.onFx;

import dev.berth.views.state.planning.BackgroundPlanner;
import java.io.IOException;
import java.lang.management.ManagementFactory;
import java.lang.management.ThreadMXBean;
import java.nio.file.Path;
import java.util.List;
import java.util.concurrent.atomic.AtomicReference;
import java.util.concurrent.locks.LockSupport;
import java.util.function.Function;
import java.util.function.IntConsumer;
import java.util.stream.IntStream;
import java.util.stream.LongStream;
import javafx.application.Platform;
import javafx.scene.Node;
import javafx.scene.Scene;
import javafx.scene.input.KeyCode;
import javafx.scene.input.KeyEvent;
import javafx.scene.input.ScrollEvent;
import javafx.stage.Window;
import org.fxmisc.richtext.CodeArea;

/** How long the FX thread is kept from its next event after a keystroke or a pan, in a real window on a scenario file. */
public final class ConsoleLatency {
    private static final int WARM_UP = 30;
    private static final int MEASURED = 40;

    private static final AtomicReference<Wait> LONGEST_WAIT = new AtomicReference<>(Wait.NONE);
    private static final AtomicReference<Wait> LONGEST_BEFORE_PLAN = new AtomicReference<>(Wait.NONE);
    private static final ThreadMXBean THREADS = ManagementFactory.getThreadMXBean();

    private ConsoleLatency() {}

    public static void main(String[] arguments) throws IOException {
        BackgroundPlanner planning = RealWindow.open(Path.of(arguments[0])).planner;
        Scene scene = Window.getWindows().get(0).getScene();
        settle(planning);
        CodeArea area = RealWindow.awaited(() -> (CodeArea) scene.lookup(".code-area"));
        Node fleet = onFx(() -> scene.lookup("#fleet"));
        onFx(() -> {
            area.requestFocus();
            area.moveTo(area.getText().indexOf("count: 40") + "count: 4".length());
            area.requestFollowCaret();
            planning.shownPlan()
                    .addListener(
                            (property, before, after) -> LONGEST_BEFORE_PLAN.set(LONGEST_WAIT.getAndSet(Wait.NONE)));
            return area;
        });
        new Thread(ConsoleLatency::probe).start();
        List<Step> typing = measure(planning, step -> {
            area.selectRange(area.getCaretPosition() - 1, area.getCaretPosition());
            area.fireEvent(new KeyEvent(
                    KeyEvent.KEY_TYPED,
                    String.valueOf(3 + step % 2),
                    "",
                    KeyCode.UNDEFINED,
                    false,
                    false,
                    false,
                    false));
        });
        report("keystroke, while it is planned", typing, Step::beforePlan);
        report("drawing its plan", typing, Step::rest);
        report("keystroke, in all", typing, step -> step.beforePlan.longer(step.rest));
        System.out.println(
                "scene nodes: " + onFx(() -> scene.getRoot().lookupAll("*").size()));
        onFx(() -> {
            IntStream.range(0, 2)
                    .forEach(step -> fleet.fireEvent(
                            new KeyEvent(KeyEvent.KEY_PRESSED, "", "", KeyCode.PLUS, false, false, false, false)));
            return fleet;
        });
        List<Step> panning = measure(
                planning,
                step -> fleet.fireEvent(new ScrollEvent(
                        ScrollEvent.SCROLL,
                        0,
                        0,
                        0,
                        0,
                        false,
                        false,
                        false,
                        false,
                        false,
                        false,
                        0,
                        step % 20 < 10 ? -40 : 40,
                        0,
                        0,
                        ScrollEvent.HorizontalTextScrollUnits.NONE,
                        0,
                        ScrollEvent.VerticalTextScrollUnits.NONE,
                        0,
                        0,
                        null)));
        report("pan", panning, Step::rest);
        System.exit(0);
    }

    /** In nanoseconds: by the clock, and of the FX thread's own processor time, which other programs and the collector do not add to. */
    private record Wait(long clock, long processor) {
        static final Wait NONE = new Wait(0, 0);

        Wait longer(Wait other) {
            return new Wait(Math.max(clock, other.clock), Math.max(processor, other.processor));
        }
    }

    /** The longest waits after one action: until a new plan arrives, if one does, and from then on. */
    private record Step(Wait beforePlan, Wait rest) {}

    private static List<Step> measure(BackgroundPlanner planning, IntConsumer action) {
        return IntStream.range(0, WARM_UP + MEASURED)
                .mapToObj(step -> {
                    LONGEST_WAIT.set(Wait.NONE);
                    Platform.runLater(() -> action.accept(step));
                    settle(planning);
                    return new Step(LONGEST_BEFORE_PLAN.getAndSet(Wait.NONE), LONGEST_WAIT.get());
                })
                .toList()
                .subList(WARM_UP, WARM_UP + MEASURED);
    }

    private static void report(String name, List<Step> steps, Function<Step, Wait> wait) {
        System.out.printf(
                "%s: %s; of processor time, %s%n",
                name,
                spread(steps.stream().map(wait).mapToLong(Wait::clock)),
                spread(steps.stream().map(wait).mapToLong(Wait::processor)));
    }

    private static String spread(LongStream nanos) {
        long[] waits = nanos.sorted().toArray();
        return String.format("median %.1f ms, worst %.1f ms", waits[MEASURED / 2] / 1e6, waits[MEASURED - 1] / 1e6);
    }

    /** Asks the FX thread for nothing, every millisecond, and notes how long the answer takes. */
    private static void probe() {
        long used = onFx(THREADS::getCurrentThreadCpuTime);
        while (true) {
            long asked = System.nanoTime();
            Wait now = onFx(() -> new Wait(System.nanoTime(), THREADS.getCurrentThreadCpuTime()));
            LONGEST_WAIT.accumulateAndGet(new Wait(now.clock - asked, now.processor - used), Wait::longer);
            used = now.processor;
            LockSupport.parkNanos(1_000_000);
        }
    }

    private static void settle(BackgroundPlanner planning) {
        while (onFx(planning.busy()::get)) {
            LockSupport.parkNanos(20_000_000);
        }
        LockSupport.parkNanos(150_000_000);
    }
}
