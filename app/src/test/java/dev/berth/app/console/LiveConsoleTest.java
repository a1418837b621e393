package dev.berth.app.console;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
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

    @Test
    void anUndoThatWaitsCanBeStoppedAndADamagedJournalIsNotAnEmptyOne() throws IOException {
        try (FakeRay ray = new FakeRay().start()) {
            push(ray.address(), "s3cret");
            JsonNode unchanging = ray.routes.get("/api/v0/placement_groups").deepCopy();
            ray.faults.put("GET /api/v0/placement_groups", asked -> FakeRay.json(unchanging));
            clickOn("#undo-push");
            press(Hand.MOUSE, "#push-apply");
            sees("#push", "Waiting for: Placement group held");
            clickOn("#push-stop");
            sees("#push", "unlike the plan", "still there");
            clickOn("#push-close");

            cli.file("home/pushes/damaged.json", "{");
            interact(() -> bench.live.journalChanges().set(-1));
            sees("#journal-trouble", "This journal entry cannot be read");
        }
    }

    @Test
    void aHiddenUndoGoesOnAndLeavesANotice() throws IOException {
        try (FakeRay ray = new FakeRay().start()) {
            push(ray.address(), "s3cret");
            JsonNode unchanging = ray.routes.get("/api/v0/placement_groups").deepCopy();
            ray.faults.put("GET /api/v0/placement_groups", asked -> FakeRay.json(unchanging));
            clickOn("#undo-push");
            press(Hand.MOUSE, "#push-apply");
            sees("#push", "Waiting for");
            clickOn("#push-close");
            ray.faults.clear();
            await("the notice", () -> bench.notice.get().startsWith("Undo: Done, as planned"));
        }
    }
}
