package dev.berth.views.picture;

import dev.berth.engine.label.Selector;
import dev.berth.views.state.selection.Selection;
import org.jspecify.annotations.Nullable;

/** An immutable copy of the {@link Selection}, for painting off the FX thread. */
public record SelectionSnapshot(
        @Nullable String workload,
        @Nullable String node,
        @Nullable String slice,
        @Nullable Selector highlightedSelector) {
    static final SelectionSnapshot NOTHING = new SelectionSnapshot(null, null, null, null);

    static SelectionSnapshot of(Selection selection) {
        return new SelectionSnapshot(
                selection.workload(),
                selection.node(),
                selection.slice(),
                selection.highlightedSelector().get());
    }

    boolean isEmpty() {
        return workload == null && node == null && slice == null;
    }
}
