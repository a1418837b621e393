package dev.berth.views.picture;

import dev.berth.views.state.selection.Selection;
import javafx.geometry.Rectangle2D;

/** A part of a drawing that can be pointed at, walked to and picked. */
public interface SelectableRegion {
    /** Tells it from the others, also in the next plan's drawing. */
    String key();

    Rectangle2D box();

    /** What it shows, in words. */
    String description();

    void select(Selection selection);

    boolean isSelected(SelectionSnapshot selected);
}
