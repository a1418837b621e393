package dev.berth.app.console;

import static org.assertj.core.api.Assertions.assertThat;

import dev.berth.app.FakeRay;
import java.io.IOException;
import org.junit.jupiter.api.Test;

class LiveConsoleTest extends LiveJourney {
    @Test
    void pushesAndUndoesThenOutlastsAnOutage() throws IOException {
        try (FakeRay ray = new FakeRay().start()) {
            pushAndUndo(ray.address(), "s3cret");
            ray.faults.put("GET", asked -> FakeRay.answer(502, "text/html", "<html>"));
            clickOn("#dry-run");
            sees("#age", "unreachable; last read");
            assertThat(onFx(() -> fleet().tiles())).hasSize(7);
            ray.faults.clear();
            await("recovery", () -> bench.live.trouble().get().isEmpty());
        }
    }
}
