package dev.berth.app.console;

import static org.assertj.core.api.Assertions.assertThat;

import dev.berth.engine.format.kind.SchemaKey;
import dev.berth.engine.format.kind.SchemaValueShape;
import dev.berth.engine.format.kind.WorkloadKindCodec;
import dev.berth.engine.format.kind.WorkloadKinds;
import java.util.List;
import java.util.Objects;
import java.util.stream.Stream;
import javafx.scene.Node;
import javafx.scene.control.ButtonBase;
import javafx.scene.control.Labeled;
import javafx.scene.control.MenuButton;
import javafx.scene.control.TextField;
import javafx.scene.input.KeyCode;
import org.junit.jupiter.api.Test;

class BuilderTest extends ConsoleRobot {
    private void startWithBuilder() {
        start(cli.example("tour") + "/cluster.yaml");
        act(Hand.KEYBOARD, "File", "New Workload");
        sees(".match-count", "nodes");
    }

    @Test
    void everyKeyHasAControlAndEveryControlAName() {
        startWithBuilder();
        for (WorkloadKindCodec<?> kind : WorkloadKinds.ALL) {
            interact(() -> fire((MenuButton) lookup("#builder-kind").query(), kind.id()));
            interact(() -> lookup("Add fallback").<ButtonBase>tryQuery().ifPresent(ButtonBase::fire));
            while (onFx(() -> lookup(".add-setting").tryQuery().isPresent())) {
                interact(() -> fire((MenuButton) lookup(".add-setting").query(), ""));
            }
            interact(() -> {
                assertThat(paths("builder", kind.keys()))
                        .as(kind.id())
                        .allMatch(id -> lookup("#" + id).tryQuery().isPresent());
                assertThat(lookup("#builder").query().lookupAll("*"))
                        .filteredOn(node -> node instanceof TextField || node instanceof ButtonBase)
                        .allMatch(node -> !nameOf(node).isBlank());
            });
        }
    }

    /** A resources entry also covers num_cpus, num_gpus and memory, and a bundles entry covers their selectors. */
    private static Stream<String> paths(String above, List<SchemaKey> keys) {
        boolean hasResources = keys.stream().anyMatch(key -> SchemaValueShape.of(key) == SchemaValueShape.RESOURCES);
        return keys.stream()
                .filter(key -> SchemaValueShape.of(key) != SchemaValueShape.SELECTORS
                        && !(hasResources && key.name().matches(".*(num_[cg]pus|memory)")))
                .flatMap(key -> Stream.concat(
                        Stream.of(above + "-" + key.name()), paths(above + "-" + key.name(), key.parts())));
    }

    private static void fire(MenuButton menu, String start) {
        menu.getOnShowing().handle(null);
        menu.getItems().stream()
                .filter(item -> item.getText().startsWith(start))
                .findFirst()
                .orElseThrow()
                .fire();
    }

    @Test
    void tabGoesFromKeyToOperatorToValues() {
        startWithBuilder();
        press(Hand.KEYBOARD, ".add-clause");
        write("pool").type(KeyCode.TAB, KeyCode.SPACE, KeyCode.TAB).write("cpu");
        assertThat(editor().getText()).contains("    label_selector:\n      pool: \"!cpu\"\n");
    }

    private static String nameOf(Node node) {
        return node instanceof Labeled labeled
                ? Objects.toString(node.getAccessibleText(), labeled.getText())
                : Objects.toString(node.getAccessibleHelp(), "");
    }

    @Test
    void aSettingThatIsAddedTakesTheFocusAndIsWritten() {
        startWithBuilder();
        interact(() -> fire((MenuButton) lookup("#builder-more").query(), "Accelerator type"));
        write("H100");
        assertThat(editor().getText()).contains("    accelerator_type: H100\n");
    }
}
