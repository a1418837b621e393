package dev.berth.views.shell;

import dev.berth.views.widget.Controls;
import java.util.List;
import javafx.scene.Node;
import javafx.scene.layout.Pane;
import javafx.scene.shape.Rectangle;
import org.jspecify.annotations.Nullable;

/** Fills itself with one node. It is a layout root, so what changes inside lays out nothing outside; its parent sizes it. */
final class SingleNodePane extends Pane {
    private final Rectangle clip = new Rectangle();

    SingleNodePane(Node... content) {
        super(content);
        setManaged(false);
        setClip(clip);
    }

    void setContent(@Nullable Node content) {
        Controls.setChildren(this, content == null ? List.of() : List.of(content));
    }

    @Override
    protected void layoutChildren() {
        clip.setWidth(getWidth());
        clip.setHeight(getHeight());
        getChildren().forEach(child -> child.resizeRelocate(0, 0, getWidth(), getHeight()));
    }
}
