package dev.berth.app.console;

import static org.assertj.core.api.Assertions.assertThat;

import dev.berth.app.Repository;
import javafx.scene.Node;
import javafx.scene.control.TableView;
import javafx.scene.input.KeyCode;
import org.junit.jupiter.api.Test;

/** A day in a team's repository: a fallback in Python, the loss of a zone, and a colleague's change. */
class TeamJourneyTest extends ConsoleRobot {
    private Repository open() {
        Repository team = new Repository(cli.folder.resolve("team"))
                .with("repositories/team")
                .withChart()
                .withRayLabels()
                .commit();
        cli.environment.put("PATH", System.getenv("PATH"));
        start(team.root.toString());
        sees("#summary", "after scale-up");
        return team;
    }

    @Test
    void aCallGetsAFallbackOnlyOnceItsClauseIsWhole() {
        Repository team = open();
        interact(() -> workbench.selection.selectWorkload("Parser"));
        act(Hand.KEYBOARD, "View", "Builder");
        await("the form", () -> lookup("Add fallback").tryQuery().isPresent());
        clickOn("Add fallback");
        write("market");
        choose(Hand.MOUSE, "ray.io/market-type");
        sees("#builder-verdict", "Give each clause a label and a value");
        assertThat(lookup("#apply-call-edit").tryQuery()).isEmpty();

        pick(Hand.MOUSE, ".clause-values", "on-demand");
        sees("#call-edit", "after scale-up 24/24", "a fallback can only use nodes that are already running");
        interact(() -> workbench.selection.selectWorkload("TorchTrainer"));
        sees(".status-bar", "Your edit of Parser is not in the code yet");
        sees("#builder", "Ray Train has no fallbacks");
        interact(() -> workbench.selection.selectWorkload("Parser"));
        sees("#call-edit", "after scale-up 24/24");
        press(Hand.MOUSE, "#apply-call-edit");
        await(
                "the program",
                () -> workbench.documents.active().get().name().get().equals("etl.py"));
        sees("#save-all", "Save 1 changed file");
        clickOn("#save-all");
        await("the button to go", () -> !lookup("#save-all").query().isVisible());
        await("the saved file", () -> team.text("src/batch/etl.py").contains("fallback_strategy"));
        assertThat(team.text("src/batch/etl.py"))
                .contains(
                        "label_selector=SPOT,\n            fallback_strategy=[{\"label_selector\": {\"ray.io/market-type\": \"on-demand\"}}]");
    }

    @Test
    void anEditThatChangesAConstantOfAnotherFileSaysSo() {
        open();
        interact(() -> workbench.selection.selectWorkload("Parser"));
        act(Hand.KEYBOARD, "View", "Builder");
        await("the form", () -> lookup("Add fallback").tryQuery().isPresent());
        pick(Hand.MOUSE, ".clause-values", "on-demand");
        sees("#call-edit", "The value is set in placement.py");

        sees("#selector-count", "10 of 24 nodes");
        clickOn("#end-highlight");
        assertThat(onFx(() -> workbench.selection.highlightedSelector().get())).isNull();
    }

    @Test
    void theLossOfAZoneSaysWhatIsLeftAndWhatIsNotKnown() {
        open();
        clickOn("#tab-resilience").clickOn("#drill");
        sees("#resilience-table", "zone us-central1-c ?", "TorchTrainer and ranker", "4 of 6");
        clickOn("zone us-central1-c ?");
        sees(
                "#cures",
                "TorchTrainer cannot run",
                "ranker keeps only 4 of 6",
                "do not determine the zone of",
                "Cannot launch:",
                "gpu-h100");
        sees(".cure", "minReplicas", "gpu-l4", "for ranker", "takes work off gpu-h100");
        sees("#cures", "limit that helps TorchTrainer");
        sees("#what-if-chip", "What if: no us-central1-c");
        TableView<?> failures = lookup("#resilience-table").query();
        interact(() -> failures.scrollTo(failures.getItems().size() - 1));
        sees("#resilience-table", "none; ", " a host");
    }

    @Test
    void aColleaguesChangeIsReviewedInEachEnvironment() {
        open().run("git", "apply", "risky.patch");
        sees("#summary", "only in part");
        keys(KeyCode.SHORTCUT, KeyCode.D);
        sees(
                "#changes",
                "Parser keeps only 18 of 24",
                "costs 24% more",
                "gpu-h100 launches 3 → 4 hosts",
                "spare hosts will idle",
                "Only prod is compared");
        clickOn(from(lookup("#changes")).lookup("search").<Node>query());
        sees("#changes", "Only search is compared", "Embedder");
    }
}
