package dev.berth.views.picture;

import dev.berth.views.state.selection.Selection;
import javafx.geometry.Rectangle2D;

/** A part of a {@link Drawing} that the user can hover over, reach by keyboard and select. */
public interface SelectableRegion {
    /** Returns an id that is unique in the drawing, and that stays the same in the next plan's drawing. */
    String key();

    Rectangle2D box();

    /** Describes the region, for its hover text and for a screen reader. */
    String description();

    void select(Selection selection);

    boolean isSelected(SelectionSnapshot selected);
}
