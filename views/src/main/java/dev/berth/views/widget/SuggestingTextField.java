package dev.berth.views.widget;

import dev.berth.engine.collect.Lists;
import java.util.Collection;
import java.util.List;
import java.util.function.Supplier;
import javafx.scene.control.MenuButton;
import javafx.scene.control.MenuItem;
import javafx.scene.input.KeyCode;
import javafx.scene.input.KeyEvent;
import org.controlsfx.control.textfield.CustomTextField;

/**
 * A text field with a drop-down menu of suggestions, so that it can be filled in by mouse alone. The Down key opens the
 * menu.
 */
public final class SuggestingTextField extends CustomTextField {
    /** A suggestion: the label in the menu, and the text that choosing it puts into the field. */
    public record Suggestion(String label, String text) {}

    private static final int MAX_SUGGESTIONS = 40;

    public SuggestingTextField(String prompt, String text, Supplier<List<Suggestion>> suggestions) {
        setPromptText(prompt);
        // Give the name as help text, because a screen reader would read accessible text instead of the field's
        // content.
        setAccessibleHelp(prompt);
        setText(text);
        setPrefColumnCount(4);
        setMaxWidth(Double.MAX_VALUE);
        MenuButton menu = Controls.styled(Controls.menu("", () -> items(suggestions.get())), "picks");
        menu.setFocusTraversable(false);
        menu.accessibleTextProperty().bind(accessibleHelpProperty().map(name -> "Suggestions for " + name));
        setRight(menu);
        addEventFilter(KeyEvent.KEY_PRESSED, key -> {
            if (key.getCode() == KeyCode.DOWN && !menu.isShowing()) {
                menu.show();
                key.consume();
            }
        });
    }

    public static List<Suggestion> of(Collection<String> texts) {
        return texts.stream().map(text -> new Suggestion(text, text)).toList();
    }

    private List<MenuItem> items(List<Suggestion> suggestions) {
        return Lists.map(
                suggestions.subList(0, Math.min(suggestions.size(), MAX_SUGGESTIONS)),
                suggestion -> Controls.menuItem(suggestion.label, () -> {
                    setText(suggestion.text);
                    requestFocus();
                    end();
                }));
    }
}
