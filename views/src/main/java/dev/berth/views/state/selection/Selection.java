package dev.berth.views.state.selection;

import dev.berth.engine.cluster.RayNode;
import dev.berth.engine.finding.Finding;
import dev.berth.engine.label.Selector;
import java.util.Arrays;
import javafx.beans.property.IntegerProperty;
import javafx.beans.property.ObjectProperty;
import javafx.beans.property.ReadOnlyIntegerProperty;
import javafx.beans.property.SimpleIntegerProperty;
import javafx.beans.property.SimpleObjectProperty;
import javafx.beans.property.SimpleStringProperty;
import javafx.beans.property.StringProperty;
import org.jspecify.annotations.Nullable;

/** What is picked, in whichever view. Things are known by name, so a pick outlasts a new plan. */
public final class Selection {
    private final StringProperty workload = new SimpleStringProperty();
    private final StringProperty node = new SimpleStringProperty();
    private final StringProperty slice = new SimpleStringProperty();
    private final ObjectProperty<@Nullable Finding> finding = new SimpleObjectProperty<>();
    private final ObjectProperty<@Nullable Selector> highlightedSelector = new SimpleObjectProperty<>();
    private final IntegerProperty changeCount = new SimpleIntegerProperty();

    /** Changes once for each pick, after all of it is in place. */
    public ReadOnlyIntegerProperty changeCount() {
        return changeCount;
    }

    public @Nullable String workload() {
        return workload.get();
    }

    public @Nullable String node() {
        return node.get();
    }

    public @Nullable String slice() {
        return slice.get();
    }

    /** A picked finding that belongs to no workload. */
    public @Nullable Finding finding() {
        return finding.get();
    }

    /** The selector whose matches are lit. */
    public ObjectProperty<@Nullable Selector> highlightedSelector() {
        return highlightedSelector;
    }

    public void selectWorkload(String name) {
        select(name, null, null, null);
    }

    public void selectNode(RayNode selected) {
        select(null, selected.id(), selected.slice(), null);
    }

    public void selectSlice(String name) {
        select(null, null, name, null);
    }

    public void selectFinding(Finding selected) {
        select(selected.workload(), null, null, selected.workload() == null ? selected : null);
    }

    public void clear() {
        select(null, null, null, null);
    }

    private void select(
            @Nullable String newWorkload,
            @Nullable String newNode,
            @Nullable String newSlice,
            @Nullable Finding newFinding) {
        if (Arrays.asList(workload(), node(), slice(), finding())
                .equals(Arrays.asList(newWorkload, newNode, newSlice, newFinding))) {
            return;
        }
        workload.set(newWorkload);
        node.set(newNode);
        slice.set(newSlice);
        finding.set(newFinding);
        changeCount.set(changeCount.get() + 1);
    }
}
