package dev.berth.app.console;

import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;

import java.util.List;
import java.util.Objects;
import java.util.Set;
import java.util.TreeSet;
import java.util.concurrent.CompletableFuture;
import java.util.stream.Stream;
import javafx.scene.AccessibleAttribute;
import javafx.scene.Node;
import javafx.scene.Parent;
import javafx.scene.control.ButtonBase;
import javafx.scene.control.Label;
import javafx.scene.control.Labeled;
import javafx.scene.control.MenuBar;
import javafx.scene.control.MenuItem;
import javafx.scene.control.TextInputControl;
import javafx.scene.input.KeyCode;
import org.junit.jupiter.api.Test;

class AccessibilityTest extends ConsoleRobot {
    private final Set<String> nameless = new TreeSet<>();

    private List<MenuItem> items(String menu) {
        return onFx(() -> lookup(".menu-bar").queryAs(MenuBar.class).getMenus().stream()
                .filter(each -> each.getText().matches(menu))
                .flatMap(each -> each.getItems().stream())
                .filter(item -> item.getOnAction() != null)
                .toList());
    }

    @Test
    void everyControlOfEveryToolAndDialogHasAName() {
        start();
        List<MenuItem> tools = items("_View");
        assertThat(tools).hasSizeGreaterThan(17);
        for (String workload : List.of("rerank", "pretrain", "chat")) {
            interact(() -> workbench.selection.selectWorkload(workload));
            tools.stream().filter(item -> item.getAccelerator() != null).forEach(this::look);
        }
        for (MenuItem item : items(".*")) {
            if (Set.of("Replace…", "Connect…", "Find Action…", "Show Fixes…", "Take the Tour")
                    .contains(item.getText())) {
                look(item);
                type(KeyCode.ESCAPE);
            }
        }
        assertThat(nameless).isEmpty();
    }

    @Test
    void noTwoActionsShareTheirKeys() {
        start();
        assertThat(items(".*").stream().map(MenuItem::getAccelerator).filter(Objects::nonNull))
                .hasSizeGreaterThan(40)
                .doesNotHaveDuplicates();
    }

    private void look(MenuItem item) {
        interact(item::fire);
        // Some pages are worked out on the planner's thread.
        CompletableFuture.runAsync(() -> {}, workbench.services.threads().planner())
                .join();
        interact(() -> {
            stage.getScene().getRoot().applyCss();
            walk(stage.getScene().getRoot());
        });
    }

    private void walk(Node node) {
        if (!node.isVisible()) {
            return;
        }
        if ((node.isFocusTraversable() || node instanceof ButtonBase) && !isNamed(node)) {
            nameless.add(Stream.iterate(node, Objects::nonNull, Node::getParent)
                    .filter(each ->
                            each.equals(node) || each.getClass().getName().startsWith("dev.berth"))
                    .limit(3)
                    .map(each -> each.getClass().getSimpleName() + each.getStyleClass())
                    .collect(joining(" in ")));
        }
        if (node instanceof Parent parent) {
            parent.getChildrenUnmodifiable().forEach(this::walk);
        }
    }

    private static boolean isNamed(Node node) {
        return Stream.of(
                        node.getAccessibleText(),
                        node instanceof Labeled labeled ? labeled.getText() : null,
                        node instanceof TextInputControl field ? field.getPromptText() : null,
                        node instanceof TextInputControl ? node.getAccessibleHelp() : null,
                        node.queryAccessibleAttribute(AccessibleAttribute.LABELED_BY) instanceof Label label
                                ? label.getText()
                                : null)
                .anyMatch(name -> name != null && !name.isBlank());
    }
}
