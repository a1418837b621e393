package dev.berth.views.widget;

import java.util.ArrayList;
import java.util.List;
import java.util.regex.Pattern;
import javafx.geometry.VPos;
import javafx.scene.Group;
import javafx.scene.Node;
import javafx.scene.text.Text;
import javafx.scene.text.TextFlow;

/** Sentences, with what stands in backticks set as code. A line never breaks inside a label's key or value. */
public final class Prose extends TextFlow {
    /** A longer word, such as a node's id, would be cut off in a narrow view, so it may break. */
    private static final int LONGEST_WHOLE = 30;

    private static final Pattern BETWEEN_WORDS = Pattern.compile("(?<=[ =,])");
    private static final Pattern BREAKS_INSIDE = Pattern.compile("[^\\w ,]");

    private String shown = "";

    public Prose(String... classes) {
        Ui.styled(this, "prose").getStyleClass().addAll(classes);
        setMinHeight(USE_PREF_SIZE);
    }

    public Prose show(String message) {
        if (!message.equals(shown)) {
            shown = message;
            List<Node> pieces = new ArrayList<>();
            String[] parts = message.split("`", -1);
            for (int at = 0; at < parts.length; at++) {
                if (at % 2 == 1) {
                    BETWEEN_WORDS.splitAsStream(parts[at]).map(Prose::code).forEach(pieces::add);
                } else if (!parts[at].isEmpty()) {
                    pieces.add(new Text(parts[at]));
                }
            }
            // Where only a figure changes, no node does, and nothing is styled again.
            if (pieces.size() == 1 && getChildren().size() == 1 && parts.length == 1 && getChildren().get(0) instanceof Text only && only.getStyleClass().isEmpty()) {
                only.setText(message);
            } else {
                getChildren().setAll(pieces);
            }
        }
        return this;
    }

    /** A flow breaks its texts at hyphens and slashes, and places any other node whole. */
    private static Node code(String word) {
        Text text = Ui.styled(new Text(word), "code");
        if (word.length() > LONGEST_WHOLE || !BREAKS_INSIDE.matcher(word).find()) {
            return text;
        }
        text.setTextOrigin(VPos.TOP);
        return new Group(text);
    }

    /** The width below which a label would be cut off. */
    double widestWord() {
        return getChildren().stream().filter(Group.class::isInstance).mapToDouble(word -> word.prefWidth(-1)).max().orElse(0);
    }
}
