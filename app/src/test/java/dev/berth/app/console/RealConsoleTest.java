package dev.berth.app.console;

import dev.berth.app.push.RealRay;
import java.io.IOException;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.condition.EnabledIfSystemProperty;

@Tag("live")
@EnabledIfSystemProperty(named = "berth.live.ray", matches = ".+")
class RealConsoleTest extends LiveJourney {
    @Test
    void pushesAndUndoes() throws IOException {
        System.setProperty("berth.patience", "120");
        new RealRay().awaitIdle();
        pushAndUndo(RealRay.ADDRESS, System.getenv().getOrDefault("RAY_AUTH_TOKEN", "needs-none"));
    }
}
