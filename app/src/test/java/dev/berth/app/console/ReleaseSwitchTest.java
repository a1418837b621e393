package dev.berth.app.console;

import static org.assertj.core.api.Assertions.assertThat;

import org.junit.jupiter.api.Test;

class ReleaseSwitchTest extends ConsoleRobot {
    private static final String GROUP = """
            cluster: {ray_version: 2.54.0, nodes: [{id: a, resources: {CPU: 1}, labels: {zone: east}}]}
            workloads: [{name: w, kind: actor, label_selector: {zone: west}, fallback_strategy: [{label_selector: {}}]}]
            """;

    @Test
    void anotherReleaseIsComparedWithTheInputsOwn() {
        String file = cli.file("a.yaml", GROUP);
        assertThat(cli.run("diff", "--ray-version", "2.50", "--json", file).out())
                .contains("ray-version");

        start(file);
        sees("#release", "Ray 2.54 rules");
        clickOn("#release");
        choose(Hand.KEYBOARD, "Try Ray 2.50");
        sees("#release", "Trying Ray 2.50");
        sees("#changes", "against the inputs' own release", "New: ");
    }
}
